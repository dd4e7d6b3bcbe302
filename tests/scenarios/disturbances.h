/* Random steps in the scenarios' own language, so that a failing trace can be made a scenario. */
#ifndef MUSTER_TESTS_SCENARIOS_DISTURBANCES_H
#define MUSTER_TESTS_SCENARIOS_DISTURBANCES_H

#include "tests/scenarios/steps.h"

struct random_run {
    struct play play;
    uint64_t random;     /* start it at the seed */
    const char *sidecar; /* what every `inject` of this run starts with */
    bool shares;         /* it has JobQueues, run times, elastic gangs and maintenance too */
    bool is_contest;     /* little goes wrong, but many want the room */
    int names;           /* how many have been made up */
};

void disturbances_set_up(struct random_run *run);

/* One random event, and then a random amount of reaction to it. */
void disturbances_next(struct random_run *run);

/*
 * For a calm run, in place of the two above: all goes well, and every Job takes as long as it says.
 * There is one priority, and no quota or guarantee.
 */
void arrivals_set_up(struct random_run *run);
void arrivals_next(struct random_run *run);

/* Ends every fault, pause, lag, hold, budget and foreign gate, and deletes the ordinary pods. */
void disturbances_end(struct random_run *run);

#endif
