/*
 * The admission pass. Each namespace's head, best first, starts, makes room or reserves. Then other
 * gangs backfill, and elastic gangs grow, in the room that the reservations leave.
 */
#ifndef MUSTER_QUEUE_PASS_H
#define MUSTER_QUEUE_PASS_H

#include "queue/state.h"

/* Whether anything has happened since the last pass that could change its outcome. */
bool pass_is_due(const struct engine *engine);

/*
 * The gangs that it admits or evicts are woken; their writes come from their next advance. It stops
 * at an eviction, returns false, and is then due again.
 */
bool pass_run(struct engine *engine);

#endif
