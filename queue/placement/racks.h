/* Keeps whole racks free even of gangs that ask for no topology. */
#ifndef MUSTER_QUEUE_PLACEMENT_RACKS_H
#define MUSTER_QUEUE_PLACEMENT_RACKS_H

#include "queue/placement/puzzle.h"

/* Sets each candidate's rack_rank: lowest in the rack with the least room. */
void racks_rank(struct group *group);

#endif
