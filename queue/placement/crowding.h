/* Quick proofs that a gang cannot fit, although each of its roles seems to have room. */
#ifndef MUSTER_QUEUE_PLACEMENT_CROWDING_H
#define MUSTER_QUEUE_PLACEMENT_CROWDING_H

#include "queue/placement/puzzle.h"

/* True only if there is no solution. False proves nothing. */
bool puzzle_is_overcrowded(const struct puzzle *puzzle);

#endif
