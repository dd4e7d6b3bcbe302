/* Gangs with min-members: the members above the minimum come and go one by one. */
#ifndef MUSTER_QUEUE_SHARE_ELASTIC_H
#define MUSTER_QUEUE_SHARE_ELASTIC_H

#include "queue/share/round.h"
#include "queue/slots.h"

/* Whether it runs with a gated pod for which it could be given a slot. */
bool elastic_wants_more(const struct gang *gang);

/* Last in a pass: gives what room is left to such gangs, lowest recent usage first. */
void elastic_grow(struct round *round);

/* The room of an extra member that has ended goes back to the queue, not to the next pod. */
void elastic_return_vacancies(struct gang *gang);

/* How many of the role's slots are above its minimum. */
uint32_t elastic_extras(const struct gang *gang, size_t role);

/* Whether this slot could go and leave the gang running. */
bool elastic_can_shed(const struct slot *slot);

/* Drops the slot. Its pod is evicted if it has been released, and otherwise stays gated. */
void elastic_shed(struct engine *engine, struct slot *slot);

#endif
