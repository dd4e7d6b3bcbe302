/* Waiting for the cluster. A failed test shows the Jobs, the pods, the queue and the logs. */
#ifndef MUSTER_TESTS_CLUSTER_WAITING_H
#define MUSTER_TESTS_CLUSTER_WAITING_H

#include "base/clock.h"
#include "tests/cluster/fixture.h"
#include "tests/cluster/objects.h"

#define A_MOMENT (1500 * MILLISECOND)

/* Polls the condition for up to 90 s, or the given time. */
#define WAIT_UNTIL(condition) WAIT_UP_TO(0, condition)
#define WAIT_UP_TO(duration, condition)                                                            \
    for (struct patience patience_ = {.what = #condition, .limit = (duration)}; !(condition);)     \
    keep_waiting(&patience_)

/* The condition holds now, and at every look for a moment, or for the given time. */
#define STAYS(condition) STAYS_FOR(A_MOMENT, condition)
#define STAYS_FOR(duration, condition)                                                             \
    do {                                                                                           \
        duration_t end_ = clock_monotonic() + (duration);                                          \
        do {                                                                                       \
            if (!(condition))                                                                      \
                fail_now("did not stay so: %s", #condition);                                       \
        } while (look_again_before(end_));                                                         \
    } while (0)

/* For those macros. */
void keep_waiting(struct patience *patience);
bool look_again_before(duration_t end);

/* Until count_pods gives exactly this, and pod_history has caught up with those pods. */
void wait_for_pods(const char *name, enum pod_filter filter, size_t count);

/* Until `muster status` shows this state, and this reason unless it is NULL. Returns the item. */
json_t *wait_for_state(const char *name, const char *state, const char *reason);

#endif
