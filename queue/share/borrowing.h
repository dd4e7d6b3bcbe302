/* Which of a namespace's running gangs its guarantee covers, and which are borrowing. */
#ifndef MUSTER_QUEUE_SHARE_BORROWING_H
#define MUSTER_QUEUE_SHARE_BORROWING_H

#include "queue/line.h"

/*
 * Sets `borrows` on each admitted gang and slot of the line. The guarantee covers unqueued pods
 * first, then gangs that may not be preempted, then higher priorities, then the longest running,
 * and last the members above a minimum. It does not cover a gang that started on a budget that is
 * still spent. Call it outside any trial.
 */
void borrowing_classify(struct engine *engine, struct line *line);

#endif
