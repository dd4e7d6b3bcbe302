/* One gang's turn in a step. */
#ifndef MUSTER_QUEUE_LIFECYCLE_H
#define MUSTER_QUEUE_LIFECYCLE_H

#include "queue/gang.h"

/*
 * Decides what follows from its state, adds the effects, and says when to look again. A gang that
 * has ended is destroyed. Safe to repeat.
 */
void lifecycle_advance(struct engine *engine, struct gang *gang);

/* Books what a gang that is new to this process already holds. Before any gang is advanced. */
void lifecycle_recover(struct engine *engine, struct gang *gang);

#endif
