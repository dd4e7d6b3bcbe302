/* One contender on one control plane. A step that fails shows the logs and ends the program. */
#ifndef MUSTER_TESTS_BENCH_TRIAL_H
#define MUSTER_TESTS_BENCH_TRIAL_H

#include "tests/bench/contender.h"
#include "tests/testbed/history.h"
#include "tests/testbed/manifest.h"
#include "tests/testbed/session.h"

#define BENCH_NAMESPACE "bench" /* the first of a trial's */
#define RACK_LABEL "example.com/rack"
#define LONG_WAIT (15 * MINUTE)

enum {
    MAX_FIGURES = 12,
    GPUS_PER_NODE = 8,
};

struct results {
    double figures[MAX_FIGURES]; /* NAN where one does not apply */
    json_t *breakdown;           /* owned; numbers by name, or NULL */
};

struct trial {
    const struct contender *contender;
    int nodes;
    struct strings namespaces;
    struct testbed *bed;
    struct history *history;
    const struct process *controller; /* NULL with no queue */
    struct process guest;             /* a controller that the test bed does not know */
    const char *guest_log;
    struct error error;
    struct results results;
    struct results rival_results;
};

/* Returns with the nodes idle, after one warm-up Job. */
void trial_start(struct trial *trial, const struct contender *contender, int nodes, int namespaces);

/* The results stay. */
void trial_stop(struct trial *trial);

/* Ends the program with trial->error unless ok. */
void trial_require(struct trial *trial, bool ok);

/* As testbed_keep_waiting, but it also fails if a guest has ended. */
bool trial_keep_waiting(struct trial *trial, struct patience *patience);

/* The Job asks for the queue if there is one. Its namespace defaults to BENCH_NAMESPACE. */
void trial_submit(struct trial *trial, struct work_plan plan);

/* Jobs NAME-0 to NAME-(count - 1), as a flood, to each namespace in turn. */
void trial_submit_many(struct trial *trial, struct work_plan plan, int count);

/* When the watch saw the last of the Job's members bound. A NULL job means all pods ever seen. */
duration_t trial_await_bound(struct trial *trial, const char *job, size_t members);

/* Lets the Job's pods succeed. */
void trial_finish(struct trial *trial, const char *job);

#endif
