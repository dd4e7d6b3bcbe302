/* The queues in numbers, for monitoring. Every string is owned. */
#ifndef MUSTER_QUEUE_READINGS_H
#define MUSTER_QUEUE_READINGS_H

#include "queue/engine.h"

struct queue_reading {
    char *ns;
    uint32_t gangs[GANG_STOPPING + 1]; /* by state */
    instant_t oldest;                  /* when its oldest Waiting gang was submitted, or 0 */
    instant_t owed_since; /* when its head began to wait for room inside the guarantee, or 0 */
    struct share_reports shares; /* as in its report, then the other GPUs that it holds */
};

struct readings {
    ARRAY(struct queue_reading) queues; /* by name; those that engine_namespaces lists */
    struct resources capacity;          /* of all nodes */
};

/*
 * It visits every gang, but searches for no nodes: whether a gang is Blocked is as the latest pass
 * or report found.
 */
struct readings engine_readings(struct engine *engine);

void readings_free(struct readings *readings);

#endif
