/* Nodes and pods of the size that kubelets and Deployments make them, none of which Muster queues.
 */
#ifndef MUSTER_TESTS_BENCH_FLEET_H
#define MUSTER_TESTS_BENCH_FLEET_H

#include "tests/bench/trial.h"

/* Each node posts its status, in which only the time differs from round to round. */
void fleet_send_heartbeats(struct trial *trial, int round);

/* Running pods, spread over the nodes. */
void fleet_add_pods(struct trial *trial, int count);

/* The first `count` pods each report a restart. Rounds count from 1. */
void fleet_restart_pods(struct trial *trial, int count, int round);

/* Of the first pod or node, as JSON. */
double fleet_pod_bytes(struct trial *trial);
double fleet_node_bytes(struct trial *trial);

#endif
