/* The fixed filters' answers, cached per shape and redone only for the nodes that have changed. */
#ifndef MUSTER_QUEUE_PLACEMENT_FEASIBILITY_H
#define MUSTER_QUEUE_PLACEMENT_FEASIBILITY_H

#include "queue/placement/filter.h"

void feasibility_refresh(const struct fit_query *query);

/* After a refresh, for a node that exists: the fixed filter that refuses, or filter_count. */
static inline size_t feasibility_refusal(const struct shape *shape, const struct node *node)
{
    return shape->feasibility.by_node.items[node->id];
}

#endif
