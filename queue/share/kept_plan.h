/* Carrying a reservation from one pass to the next. */
#ifndef MUSTER_QUEUE_SHARE_KEPT_PLAN_H
#define MUSTER_QUEUE_SHARE_KEPT_PLAN_H

#include "queue/share/reservation.h"

/* As the pass ends, for one that has been planned in it or taken over. It leaves no slack behind.
 */
void kept_plan_store(const struct engine *engine, struct reservation *reservation);
/* False if what was kept is too old, for another size, or on a node that has gone. */
bool kept_plan_applies(const struct engine *engine, const struct reservation *reservation);
/* Fills in the times and the berths, from a plan that applies. */
void kept_plan_restore(const struct engine *engine, struct reservation *reservation);

#endif
