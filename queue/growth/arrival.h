/*
 * A gang that is booked on prospects holds its quota, and moves to the real nodes as they come.
 * With a ProvisioningRequest it is not resumed until all have. Without one it is released at once,
 * and its unschedulable pods call for the nodes.
 */
#ifndef MUSTER_QUEUE_GROWTH_ARRIVAL_H
#define MUSTER_QUEUE_GROWTH_ARRIVAL_H

#include "queue/gang.h"

/* For an admitted gang. False if the hand-off cannot go on: it waits, or has lost its slots. */
bool arrival_advance(struct engine *engine, struct gang *gang);

/* What it waits for, or NULL if it has no slot on a prospect. The caller frees it. */
char *arrival_describe(const struct engine *engine, const struct gang *gang);

#endif
