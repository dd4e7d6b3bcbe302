/*
 * In a Strict queue, gangs that are booked together are resumed one after another. Otherwise the
 * later one's write might land alone, and if the booking were then lost it would have passed.
 */
#ifndef MUSTER_QUEUE_HANDOFF_TURNS_H
#define MUSTER_QUEUE_HANDOFF_TURNS_H

#include "queue/line.h"

bool turns_apply(const struct line *line);

/* For a gang that is booked and not yet resumed. */
bool turn_has_come(const struct gang *gang);

/* Once a gang of the line has been resumed, or has lost its booking. */
void turn_pass_on(struct engine *engine, struct line *line);

/* For a gang that is about to lose its booking: so do those whose turn would come after its own. */
void turns_behind_lapse(struct engine *engine, const struct gang *gang);

#endif
