/*
 * Follows workloads until each runs or ends. It watches the objects themselves and not what
 * musterd publishes, so it works while musterd is down.
 */
#ifndef MUSTER_CLI_ACT_LOOKOUT_H
#define MUSTER_CLI_ACT_LOOKOUT_H

#include "cli/subjects.h"

struct sighting {
    bool has_run;         /* it was seen running; only if that is waited for */
    enum outcome outcome; /* OUTCOME_DELETED also if it is gone, and how it ended is unknown */
};

/* Called once for each subject that has got there, or never can. */
typedef void sighting_fn(const struct subject *subject, struct sighting sighting, void *context);

struct lookout_plan {
    bool until_running;
    duration_t timeout; /* INSTANT_NEVER for none */
    sighting_fn *sighted;
    void *context;
};

/*
 * Returns when all have been sighted or the time is up, with each subject's workload as last seen.
 * Fails if the cluster can no longer be asked.
 */
bool lookout_keep(const struct cluster *cluster, struct subjects *subjects,
                  const struct lookout_plan *plan, struct error *error);

#endif
