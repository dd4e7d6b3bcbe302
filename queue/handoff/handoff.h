/* An admitted gang's way: resume, nominate, release, verify. */
#ifndef MUSTER_QUEUE_HANDOFF_HANDOFF_H
#define MUSTER_QUEUE_HANDOFF_HANDOFF_H

#include "queue/gang.h"

/* Takes it as far as it can go now, which may be out of its admission. Safe to repeat. */
void handoff_advance(struct engine *engine, struct gang *gang);

#endif
