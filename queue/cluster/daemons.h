/*
 * Room for the DaemonSet pods that a node is due but lacks. Each is charged to the node, standing
 * and tentative, for as long as no pod of that DaemonSet is bound or nominated there.
 */
#ifndef MUSTER_QUEUE_CLUSTER_DAEMONS_H
#define MUSTER_QUEUE_CLUSTER_DAEMONS_H

#include "queue/cluster/ledger.h"
#include "queue/objects/daemon_set.h"

struct daemon_source {
    struct daemon_set set;
    struct shape *shape;
};

struct duty {
    const struct daemon_source *source;
    struct charge charge; /* clear while the pod is there */
    struct duty *next;    /* on its node */
};

/* Takes the contents. Both tell whether anything changed. */
bool daemons_put(struct cluster *cluster, struct daemon_set *set);
bool daemons_remove(struct cluster *cluster, const char *ns, const char *name);

/* After a change in the defaults that pods are given. */
void daemons_refresh(struct cluster *cluster);

/* For the ledger, after a DaemonSet's pod has come to or left the node. */
void daemons_settle(struct ledger *ledger, struct node *node);

void daemons_free(struct cluster *cluster);

#endif
