/* Solves a gang on one set of nodes, by the cheapest means that settles it. */
#ifndef MUSTER_QUEUE_PLACEMENT_SOLVE_H
#define MUSTER_QUEUE_PLACEMENT_SOLVE_H

#include "queue/placement/puzzle.h"

enum {
    MOST_WASTED_STEPS = 100000
};

/* Like members are listed in the scope's order. `steps` is as for backtrack_solve. */
struct placement solve_in_scope(struct cluster *cluster, const struct search_request *request,
                                struct scope scope, size_t *steps);

#endif
