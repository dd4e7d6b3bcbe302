/* Checks that the slots which await their pods still fit, and finds new room for those that don't.
 */
#ifndef MUSTER_QUEUE_HANDOFF_REPAIR_H
#define MUSTER_QUEUE_HANDOFF_REPAIR_H

#include "queue/gang.h"

/*
 * False if some are left displaced, with the cause in attempt.no_room. A displaced slot stays on a
 * node that is merely full: its charge and its nomination make the room its own when it frees.
 */
bool repair_plan(struct engine *engine, struct gang *gang);

/* Moves what it can from prospects to real nodes: its own, and those that came at `since` or later.
 */
void repair_leave_prospects(struct engine *engine, struct gang *gang, uint64_t since);

#endif
