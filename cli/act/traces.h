/* How a workload ended, when it has been deleted since, as by a Job's ttlSecondsAfterFinished. */
#ifndef MUSTER_CLI_ACT_TRACES_H
#define MUSTER_CLI_ACT_TRACES_H

#include "cli/cluster.h"
#include "cli/target.h"

/*
 * From a Job's Events, which need no musterd, or else the published history. A NULL `uid` means
 * the latest of that name. OUTCOME_NONE if neither tells.
 */
enum outcome traces_outcome(const struct cluster *cluster, const char *ns,
                            const struct target *target, const char *uid);

#endif
