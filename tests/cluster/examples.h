/* The manual's example of each kind, and what the tests of kinds ask of a queue. */
#ifndef MUSTER_TESTS_CLUSTER_EXAMPLES_H
#define MUSTER_TESTS_CLUSTER_EXAMPLES_H

#include "tests/cluster/cluster.h"

#define EXAMPLES "examples/kinds/"

/* As ALICE, unchanged: apply_example("jobset.yaml"). */
void apply_example(const char *file);

/* For a test that changes it first. The file's last document. */
json_t *read_example(const char *file);
struct tool_run try_apply_json(const json_t *object);

/* Has the CronJob start a run now, and returns the name of its Job. */
const char *trigger_cron_job(const char *name);

/* Sets the limit of the test's namespace, and returns once musterd has taken it up. */
void limit_gpus(int gpus);

/* kill -9, and a start with nothing of its own to go by. */
void restart_without_database(void);

/* How many items `muster status` lists in the test's namespace. */
size_t count_queued(void);

/* How many of the pods in pod_history(name) got a node. */
size_t count_ever_bound(const char *name);

/* Fails if musterd has queued, or written to, a Job that another workload controls. */
void assert_child_jobs_untouched(void);

#endif
