/* A replay over time, in a fixed number of steps, so that a long trace makes no larger a page. */
#ifndef MUSTER_CLI_SIMULATION_TIMELINE_H
#define MUSTER_CLI_SIMULATION_TIMELINE_H

#include "cli/page/chart.h"
#include "cli/simulation/replay.h"

enum {
    TIMELINE_STEPS = 200
};

/* Each has a series for every namespace, and each value is the mean over its step. */
struct timeline {
    struct chart in_use;
    struct chart shares; /* per cent of the GPUs in use */
    struct chart waiting_jobs;
    struct chart waiting_gpus; /* jobs that never ran are in neither of these two */
};

struct timeline timeline_build(const struct trace *trace, const struct replay *replay, double gpus);
void timeline_free(struct timeline *timeline);

#endif
