/* Waiting for musterd to publish something in a namespace's JobQueue. */
#ifndef MUSTER_CLI_ACT_PUBLISHED_H
#define MUSTER_CLI_ACT_PUBLISHED_H

#include "cli/cluster.h"
#include "kube/jobqueue.h"

typedef bool published_test_fn(const struct queue_report *report, void *context);

/*
 * Puts the report to the test, now and at each change, until it passes or the patience runs out.
 * False at once if the user may not read it.
 */
bool published_await(const struct cluster *cluster, const char *ns, duration_t patience,
                     published_test_fn *test, void *context);

/* The UID under which the workload's gang is published. The caller frees it. */
char *published_uid(const struct workload *workload);

/* The entry of the workload's gang; NULL if it is not listed. */
const struct gang_report *published_gang(const struct queue_report *report,
                                         const struct workload *workload);

/* Whether its gang is listed as parked, or that of any of its replicas. */
bool published_is_parked(const struct queue_report *report, const struct workload *workload);

#endif
