/*
 * Every pass tries to start every head. The rest of its work can wait: planning a reservation
 * afresh, looking for victims, backfilling, and asking whether a head has become Blocked. On a
 * large cluster one pass does only so much of these chores, and the next goes on where it left off,
 * until a lap is complete. Effort is counted, not timed, so that a run can be repeated.
 */
#ifndef MUSTER_QUEUE_CHORES_H
#define MUSTER_QUEUE_CHORES_H

#include "queue/state.h"

/* `done_in` is the chore's own, and starts at 0. If it returns true, do the chore and end it. */
bool chore_begin(struct engine *engine, uint64_t *done_in);
/* The same for one that cannot wait. */
void chore_insist(struct engine *engine, uint64_t *done_in);
void chore_end(struct engine *engine);

/* `is_for_news` is false for a pass that only goes on with a lap. */
void chores_begin_pass(struct engine *engine, bool is_for_news);
void chores_end_pass(struct engine *engine);

#endif
