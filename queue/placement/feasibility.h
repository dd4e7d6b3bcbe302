/*
 * The fixed filters' answers, redone only for the nodes that have changed, and the nodes that were
 * found full and have freed nothing since. So a search of a busy cluster looks at few nodes.
 */
#ifndef MUSTER_QUEUE_PLACEMENT_FEASIBILITY_H
#define MUSTER_QUEUE_PLACEMENT_FEASIBILITY_H

#include "queue/cluster/habitat.h"
#include "queue/placement/filter.h"

void feasibility_refresh(const struct fit_query *query);

/* After a refresh, for a node that exists: the fixed filter that refuses, or filter_count. */
static inline size_t feasibility_refusal(const struct shape *shape, const struct node *node)
{
    return shape->habitat->refusals.items[node->id];
}

/* A node that suits the shape, and how many such pods it has the resources for. */
struct opening {
    struct node *node;
    uint32_t room;

    size_t next_word;
    uint64_t rest; /* of the word before that */
};

/*
 * After a refresh, each node that has room, in no particular order. No room is given as more than
 * `most`. for (struct opening opening = {0}; openings_next(query, most, &opening);)
 */
bool openings_next(const struct fit_query *query, uint32_t most, struct opening *opening);

#endif
