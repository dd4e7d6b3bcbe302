/* For the fixture: showing, and then removing, what a test has left in the cluster. */
#ifndef MUSTER_TESTS_CLUSTER_SWEEP_H
#define MUSTER_TESTS_CLUSTER_SWEEP_H

#include "tests/testbed/testbed.h"

/* Which objects exist now. The caller owns it. */
json_t *sweep_baseline(struct testbed *bed, struct error *error);

/* Deletes the work, nodes, classes and policies made since, and waits until they are gone. */
bool sweep_cluster(struct testbed *bed, const json_t *baseline, struct error *error);

/* The Jobs, the pods and the queue, on standard error. */
void show_cluster(struct testbed *bed);

#endif
