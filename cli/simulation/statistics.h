/* The figures of a replay. Times are in seconds, and every mean is over the jobs that finished. */
#ifndef MUSTER_CLI_SIMULATION_STATISTICS_H
#define MUSTER_CLI_SIMULATION_STATISTICS_H

#include "cli/simulation/replay.h"

/* Of a set of jobs. If none of them finished, the waits, flow and slowdown are NAN. */
struct figures {
    size_t jobs;
    size_t finished;
    size_t evictions;
    double mean_flow; /* from submission to end */
    double mean_wait; /* flow less duration, so runs that were cut short count as waiting */
    double p95_wait;
    double max_wait;
    double mean_bounded_slowdown; /* max(1, flow / max(10 s, duration)) */
    double utilization; /* their finished runs' part of the cluster, first submission to last end */
    double gpu_hours;   /* of finished runs */
    double gpu_hours_lost;
};

struct namespace_figures {
    const char *ns; /* the trace's */
    struct figures figures;
};

/* Sizes are grouped by powers of two: 1, 2, 3 to 4, 5 to 8. */
struct size_figures {
    uint32_t fewest_gpus;
    uint32_t most_gpus;
    struct figures figures;
};

/* How far start estimates were from the real starts. The errors are NAN if none was known. */
struct accuracy {
    size_t estimates;
    size_t unknown;
    size_t late; /* the job started after its estimate */
    size_t early;
    double mean_error; /* early or late alike, as are the next two */
    double median_error;
    double p95_error;
    double max_lateness;
    double mean_wait_left; /* from each estimate to the real start: the scale of the errors */
};

struct statistics {
    double gpus;
    double span;
    struct figures all;
    ARRAY(struct namespace_figures) namespaces; /* by name */
    ARRAY(struct size_figures) sizes;           /* ascending; only those that occur */
    struct accuracy heads;
    struct accuracy others;
};

struct statistics statistics_compute(const struct trace *trace, const struct replay *replay,
                                     double gpus);
void statistics_free(struct statistics *statistics);

#endif
