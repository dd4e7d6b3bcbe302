/* Where there is room enough, but scattered: moving gangs that have said that they may be moved. */
#ifndef MUSTER_QUEUE_SHARE_DEFRAGMENT_H
#define MUSTER_QUEUE_SHARE_DEFRAGMENT_H

#include "queue/share/victims.h"

/* If the gang would fit and each of them has a proven new place, replaces `victims` with them. */
bool defragment_choose(struct round *round, const struct ask *ask, struct victims *victims);

#endif
