/*
 * A stand-in for the Cluster Autoscaler, with one node group, that counts only GPUs. As in the real
 * one's source: it acts on unschedulable pods that have no gate and consume no request; it fails a
 * request whose template is missing; it orders a request's nodes all or none, and calls it
 * Provisioned as soon as they are ordered; and it removes an empty node unless a request books it.
 */
#ifndef MUSTER_TESTS_CLUSTER_AUTOSCALER_H
#define MUSTER_TESTS_CLUSTER_AUTOSCALER_H

#include <stdbool.h>

#define AUTOSCALER_GROUP_LABEL "example.com/pool"

enum {
    AUTOSCALER_NODE_GPUS = 8
};

struct autoscaler {
    int max_nodes;
    int ordered; /* nodes that are yet to come */
    int ever_ordered;
};

/* The ProvisioningRequest CRD, with the limits of the real one. */
void autoscaler_install(void);

/* One of its loops, over the test's namespace. True, so that it fits in a condition. */
bool autoscaler_scale_up(struct autoscaler *autoscaler);
void autoscaler_scale_down(void);

/* Has this many of the ordered nodes join the cluster. */
void autoscaler_deliver(struct autoscaler *autoscaler, int nodes);

#endif
