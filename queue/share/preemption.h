/* Making room for a head that cannot start. */
#ifndef MUSTER_QUEUE_SHARE_PREEMPTION_H
#define MUSTER_QUEUE_SHARE_PREEMPTION_H

#include "queue/share/round.h"

/*
 * Evicts nothing if the pods that are already leaving make enough room, nor unless the head is
 * proven to fit. If it evicts, the head's claim is saved with the victims' records, and the round
 * is interrupted. The head's outlook says what was found.
 */
void make_room(struct round *round, struct gang *head, bool is_inside);

/* For a head that is inside: whether its victims would be in a pool where it only borrows. */
bool could_evict_only_outside(struct round *round, struct gang *head);

#endif
