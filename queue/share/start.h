/* Starting a gang, or growing one, without delaying any reservation made so far in the pass. */
#ifndef MUSTER_QUEUE_SHARE_START_H
#define MUSTER_QUEUE_SHARE_START_H

#include "queue/share/reservation.h"

/* Admits it and returns REASON_NONE, or says why not: REASON_RESERVED if it would fit otherwise. */
enum reason start_gang(struct round *round, struct gang *gang);

/* Whether start_gang is known to fail, with no search. */
bool start_is_hopeless(const struct engine *engine, const struct gang *gang);

/* Books this many more slots for one role of a running gang. */
bool grow_gang(struct round *round, struct gang *gang, size_t role, uint32_t members);

/* Within a trial that has lifted some gangs: whether it could start now, beside the reservations.
 */
struct fit fit_beside_reservations(struct round *round, const struct ask *ask, bool only_inside);

#endif
