/* Which of the nodes that fit is best. */
#ifndef MUSTER_QUEUE_PLACEMENT_SCORE_H
#define MUSTER_QUEUE_PLACEMENT_SCORE_H

#include "queue/placement/filter.h"

enum {
    RACK_RANK_BITS = 24
};

/* What one more such pod would spoil on the node: 0 if nothing, and more for each GPU stranded. */
uint32_t node_harm(const struct fit_query *query, const struct node *node);

/*
 * Lower is better. In order: the least harm; the fullest node, so that whole ones stay free for big
 * pods; what the pod prefers; the lowest `rack_rank`; the least CPU left.
 */
uint64_t node_cost(const struct fit_query *query, const struct node *node, uint32_t rack_rank);

#endif
