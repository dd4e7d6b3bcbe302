/* Many writes as the administrator, from 8 clients that each wait for their last answer. */
#ifndef MUSTER_TESTS_BENCH_FLOOD_H
#define MUSTER_TESTS_BENCH_FLOOD_H

#include "tests/bench/trial.h"

/* Objects PREFIX-0 to PREFIX-(count - 1), in each of the trial's namespaces in turn. */
struct flood {
    const char *kind;
    const char *prefix;
    int count;
    bool is_status; /* it patches the status of objects that exist; else it creates them */
    json_t *(*body)(const struct flood *flood, struct target object, int index);
    const struct work_plan *plan; /* these two are for `body` */
    int round;
    struct trial *trial;
};

/* Returns once all have succeeded. */
void flood_run(struct flood flood);

#endif
