#include "queue/placement/feasibility.h"

void feasibility_refresh(const struct fit_query *query)
{
    const struct node_set *nodes = &query->cluster->nodes;
    struct shape_feasibility *cache = &query->shape->feasibility;
    if (cache->epoch == nodes->epoch)
        return;
    while (cache->by_node.count < nodes->id_limit)
        ARRAY_PUSH(&cache->by_node, 0);
    ARRAY_EACH (node, &nodes->sorted) {
        if ((*node)->changed_at > cache->epoch)
            cache->by_node.items[(*node)->id] =
                (uint8_t)filters_refusal(query, *node, FILTER_FIXED);
    }
    cache->epoch = nodes->epoch;
}
