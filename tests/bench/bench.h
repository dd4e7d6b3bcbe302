/*
 * A benchmark is one file that defines a struct benchmark, and one line in main.c. Each of its
 * trials runs one contender, on a new control plane.
 */
#ifndef MUSTER_TESTS_BENCH_BENCH_H
#define MUSTER_TESTS_BENCH_BENCH_H

#include "tests/bench/trial.h"

enum {
    MAX_GOALS = 3
};

/* What Muster's median is held against. Of Kueue's two modes, the better one counts. */
enum goal_kind {
    GOAL_NONE,
    AT_MOST,
    TIMES_FLOOR, /* at most the limit times the figure of no queue */
    OVER_FLOOR,  /* at most the limit more than it */
    TIMES_KUEUE,
    PART_OF_KUEUE, /* at most Kueue's divided by the limit */
};

struct goal {
    enum goal_kind kind;
    double limit;
};

struct figure {
    const char *label;
    struct goal goals[MAX_GOALS];
};

struct benchmark {
    const char *name;
    const char *summary;
    bool is_solo;      /* one trial, with Muster, since setting it up is most of the work */
    bool tries_direct; /* also runs Muster with --handoff=direct */
    const char *rival; /* what a solo trial measures as its floor, if anything */
    int nodes;         /* of 8 GPUs; they are idle, after one warm-up Job, when `run` is called */
    int namespaces;    /* 0 means 1 */
    void (*run)(struct trial *trial);
    struct figure figures[MAX_FIGURES];
    const char *breakdown; /* the heading of the trials' breakdown, if they make one */
};

extern const struct benchmark latency_benchmark;
extern const struct benchmark burst_benchmark;
extern const struct benchmark backlog_benchmark;
extern const struct benchmark churn_benchmark;
extern const struct benchmark idle_benchmark;
extern const struct benchmark status_benchmark;

#endif
