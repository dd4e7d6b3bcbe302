/* Gives a new leader's engine the usage that its predecessors published. */
#ifndef MUSTER_CONTROLLER_INHERITANCE_H
#define MUSTER_CONTROLLER_INHERITANCE_H

#include "controller/executor.h"

struct inheritance;

/*
 * The engine's meters must be stopped. `last_seen` is when the predecessor was last known to be
 * counting. The executor's `wake` is activated when it is complete.
 */
struct inheritance *inheritance_start(const struct executor *executor, instant_t last_seen);

/* Also if the list has failed for so long that it is better to admit without it. */
bool inheritance_is_complete(const struct inheritance *inheritance);

/* Accepts NULL. */
void inheritance_stop(struct inheritance *inheritance);

#endif
