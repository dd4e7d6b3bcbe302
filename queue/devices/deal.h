/*
 * Which devices are free. The scheduler chooses a pod's devices, and only as it binds the pod. So
 * nothing is booked by name: each question starts from the claims that are allocated, and deals the
 * rest out afresh to the ledger's charges that still await theirs.
 *
 * A question costs an allocation for each such charge on the node or, if the shape may take a
 * roaming device, for each that may take one from the same slices.
 */
#ifndef MUSTER_QUEUE_DEVICES_DEAL_H
#define MUSTER_QUEUE_DEVICES_DEAL_H

#include "queue/cluster/cluster.h"
#include "queue/devices/allocate.h"

/* Whether one more such pod gets its devices, and leaves the others theirs even if it goes first.
 */
enum allocation deal_one_more(struct cluster *cluster, const struct shape *shape,
                              const struct node *node, enum view view);

/* Whether the order could be met on the node if no device were in use. */
bool deal_on_empty_node(const struct device_order *order, const struct node *node, bool roams);

/* Whether a claim that lingers has something that such a pod may want on the node. */
bool deal_is_held_up(const struct shape *shape, const struct node *node);

#endif
