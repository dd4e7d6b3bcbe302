/* What Muster promises of a gang, checked against the pods' history, and ways to get in its way. */
#ifndef MUSTER_TESTS_CLUSTER_GANGS_H
#define MUSTER_TESTS_CLUSTER_GANGS_H

#include "tests/cluster/cluster.h"

/*
 * Waits until this many pods run. They must be the Job's newest, all nominated before any was
 * ungated, and each bound where it was nominated.
 */
void expect_whole_start(const char *name, size_t members);

/* The same, and the Job has had no other pods. */
void expect_single_start(const char *name, size_t members);

/* Waits for the Jobs to complete. Each must have got its first pod after the one before it. */
void expect_completion_in_order(const char *const *names);

/* Waits for a TakenBack Event that holds this text. */
void expect_take_back(const char *name, const char *cause);

void assert_no_pod_failed(const char *name);

/* The value of one of musterd's metrics that has no labels. */
long muster_metric(const char *name);

enum obstacle {
    OBSTACLE_OUTAGE,  /* a webhook that is down, so a write is worth repeating */
    OBSTACLE_REFUSAL, /* a ValidatingAdmissionPolicy, which says REFUSAL_MESSAGE */
};

#define REFUSAL_MESSAGE "forbidden by the night shift"

/*
 * Fails musterd's updates, in the test's namespace, of a resource such as "pods/status", for the
 * objects whose names start with the prefix. One at a time; it is in force on return.
 */
void obstruct_muster(enum obstacle obstacle, const char *resource, const char *prefix);
void remove_obstacle(enum obstacle obstacle);

#endif
