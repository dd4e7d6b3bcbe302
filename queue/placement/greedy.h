/* The quick way: each member takes the best node that fits, and none is ever moved. */
#ifndef MUSTER_QUEUE_PLACEMENT_GREEDY_H
#define MUSTER_QUEUE_PLACEMENT_GREEDY_H

#include "queue/placement/puzzle.h"

/* For a scored puzzle. Fills in each member's index in the scope. False proves nothing. */
bool greedy_solve(struct puzzle *puzzle, uint32_t *solution);

#endif
