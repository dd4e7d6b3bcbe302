/* Once every head has started or has its reservation: what else may use the room that is left. */
#ifndef MUSTER_QUEUE_SHARE_BACKFILL_H
#define MUSTER_QUEUE_SHARE_BACKFILL_H

#include "queue/share/round.h"

/* Starts the gangs that may pass their heads. */
void backfill(struct round *round);

#endif
