/* One gang's state, reason and message. */
#ifndef MUSTER_QUEUE_STANDING_H
#define MUSTER_QUEUE_STANDING_H

#include "queue/gang.h"

/* Waiting, Held or Blocked. Much cheaper than the whole standing. */
enum gang_state queued_state(struct engine *engine, struct gang *gang);

/* The same with no search, and so as of the latest one. */
enum gang_state last_queued_state(const struct gang *gang);

/* For any phase but PHASE_QUEUED. */
enum gang_state phase_state(enum gang_phase phase);

/* NULL unless it was a head that reserved in the latest pass. */
const struct outlook *current_outlook(const struct engine *engine, const struct gang *gang);

/* `head` is the first Waiting gang of its line; it matters only to a Waiting gang. */
struct standing gang_standing(struct engine *engine, struct gang *gang, const struct gang *head);

#endif
