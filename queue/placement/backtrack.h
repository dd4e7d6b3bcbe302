/* The thorough way: finds a solution if there is one, unless that takes too long. */
#ifndef MUSTER_QUEUE_PLACEMENT_BACKTRACK_H
#define MUSTER_QUEUE_PLACEMENT_BACKTRACK_H

#include "queue/placement/puzzle.h"

/*
 * For a tightened and scored puzzle. Fills in each member's index in the scope. From the first dead
 * end on, each look at a node is taken from `steps`, and it gives up when they are gone.
 */
enum search_result backtrack_solve(struct puzzle *puzzle, size_t *steps, uint32_t *solution);

#endif
