#include "queue/placement/feasibility.h"

void feasibility_refresh(const struct fit_query *query)
{
    const struct node_set *nodes = &query->cluster->nodes;
    struct shape_feasibility *cache = &query->shape->feasibility;
    uint64_t storage_epoch = query->cluster->storage.epoch;
    if (cache->storage_epoch != storage_epoch && pod_has_claims(&query->shape->spec->volumes))
        cache->epoch = 0;
    cache->storage_epoch = storage_epoch;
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
