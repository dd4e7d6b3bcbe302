/* How long each member may take over each stage of its hand-off. */
#ifndef MUSTER_QUEUE_HANDOFF_DEADLINES_H
#define MUSTER_QUEUE_HANDOFF_DEADLINES_H

#include "queue/slots.h"

struct deadline {
    instant_t at; /* INSTANT_NEVER if the gang is whole and started */
    enum setback setback;
    struct slot *slot;
};

/* Notes each slot's stage, and returns the deadline that comes first. */
struct deadline deadlines_next(struct engine *engine, struct gang *gang);

/* What is wrong with the gang if this deadline passes. The caller frees it. */
char *deadline_describe(const struct gang *gang, const struct deadline *deadline);

/* Moves its clocks forward, for a time during which Muster could not act. */
void deadlines_postpone(struct gang *gang, duration_t by);

#endif
