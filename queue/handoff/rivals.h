/*
 * A nomination keeps out only the pods that the scheduler looks at afterwards. One that it looked
 * at before may already have been given the room, in a binding that we cannot see yet.
 */
#ifndef MUSTER_QUEUE_HANDOFF_RIVALS_H
#define MUSTER_QUEUE_HANDOFF_RIVALS_H

#include "queue/gang.h"

/* For a gang whose members are all nominated: until when to wait for such pods, or 0. */
instant_t rivals_wait_until(struct engine *engine, const struct gang *gang);

#endif
