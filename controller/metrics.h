/* The /metrics page. Users rely on the names: add, but never rename. */
#ifndef MUSTER_CONTROLLER_METRICS_H
#define MUSTER_CONTROLLER_METRICS_H

#include "controller/executor.h"
#include "controller/inspector.h"

struct metrics_sources {
    const struct executor *executor;
    const struct mirror *mirror; /* may be NULL */
    const struct inspector *inspector;
    instant_t started;
    instant_t certificate_expiry; /* 0 if there is none */
    bool leading;
    bool admitting; /* only then are the queues shown, so that replicas do not add up */
};

void metrics_write(struct text *text, const struct metrics_sources *sources);

#endif
