/* Where there is room enough, but scattered: moving gangs that have said that they may be moved. */
#ifndef MUSTER_QUEUE_SHARE_DEFRAGMENT_H
#define MUSTER_QUEUE_SHARE_DEFRAGMENT_H

#include "queue/share/victims.h"

/* If the gang would fit and each of them has a proven new place, replaces `victims` with them. */
bool defragment_choose(struct round *round, const struct ask *ask, bool is_inside,
                       struct victims *victims);

/* Whether it was moved for another gang, and has not started again. */
bool gang_is_on_the_move(const struct gang *gang);
bool gang_was_moved_for(const struct gang *gang, const struct gang *head);

/* Reserves the new places of the gangs that were moved for this head, which has just reserved. */
void defragment_reserve(struct round *round, const struct gang *head);

#endif
