/* Watches the run's Jobs and pods, whose names start with "j" and the Job's number. */
#ifndef MUSTER_TESTS_CHAOS_WITNESS_H
#define MUSTER_TESTS_CHAOS_WITNESS_H

#include "kube/watch.h"
#include "tests/chaos/checker.h"

struct chaos_witness {
    struct chronicle *chronicle;
    struct kube_watch *jobs;
    struct kube_watch *pods;
    json_t *known;    /* by UID: its Job's number and its own */
    json_t *complete; /* the names of such Jobs */
    int pods_seen;
    int64_t latest_revision;
};

void chaos_witness_start(struct chaos_witness *witness, struct kube_client *client,
                         struct chronicle *chronicle);
bool chaos_witness_is_current(const struct chaos_witness *witness);
void chaos_witness_stop(struct chaos_witness *witness);

#endif
