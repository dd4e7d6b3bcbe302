/*
 * A benchmark is one file that defines a struct benchmark, and one line in main.c. It is run twice,
 * each time on a new control plane: with no queue, which is the floor, and with Muster.
 */
#ifndef MUSTER_TESTS_BENCH_BENCH_H
#define MUSTER_TESTS_BENCH_BENCH_H

#include "tests/testbed/history.h"
#include "tests/testbed/manifest.h"
#include "tests/testbed/testbed.h"

#define BENCH_NAMESPACE "bench"

enum {
    MAX_FIGURES = 12
};

enum goal {
    GOAL_NONE,
    GOAL_VALUE, /* Muster's figure is at most the limit */
    GOAL_RATIO, /* it is at most the limit times that of no queue */
};

struct figure {
    const char *label;
    enum goal goal;
    double limit;
};

/* One run. A step that fails shows the logs and ends the program. */
struct trial {
    bool with_muster;
    struct testbed *bed;
    struct history *history;
    struct error error;
    double results[MAX_FIGURES]; /* one for each figure; NAN where it does not apply */
    double rival_results[MAX_FIGURES];
};

struct benchmark {
    const char *name;
    const char *summary;
    const char *rival; /* if set, it is run once, with Muster, and measures this as the floor */
    int nodes;         /* of 8 GPUs; they are idle, after one warm-up Job, when `run` is called */
    void (*run)(struct trial *trial);
    struct figure figures[MAX_FIGURES];
};

extern const struct benchmark latency_benchmark;
extern const struct benchmark backlog_benchmark;
extern const struct benchmark status_benchmark;

void trial_run(struct trial *trial, const struct benchmark *benchmark);

/* Ends the program with trial->error unless ok. */
void trial_require(struct trial *trial, bool ok);

/* The Job asks for the queue if there is one. Its namespace defaults to BENCH_NAMESPACE. */
void trial_submit(struct trial *trial, struct work_plan plan);

/* Jobs NAME-0 to NAME-(count - 1), from 8 clients that each wait for their last answer. */
void trial_submit_many(struct trial *trial, struct work_plan plan, int count);

/* When the watch saw the last of the Job's members bound, or 0 if it has not yet. */
duration_t trial_bound_at(const struct trial *trial, const char *job, size_t members);
duration_t trial_await_bound(struct trial *trial, const char *job, size_t members);

/* Lets the Job's pods succeed. */
void trial_finish(struct trial *trial, const char *job);

/* Everyone's so far, Leases aside. */
double trial_api_writes(struct trial *trial);

/* Until nobody writes and musterd is idle. Returns what musterd had used by then. */
struct process_usage trial_await_quiet(struct trial *trial);

struct process_usage trial_muster_usage(const struct trial *trial);

/* Sorts the samples. */
double median_milliseconds(duration_t *samples, size_t count);

#endif
