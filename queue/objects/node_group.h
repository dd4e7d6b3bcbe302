/* Nodes that an autoscaler can add, and the requests for them. */
#ifndef MUSTER_QUEUE_OBJECTS_NODE_GROUP_H
#define MUSTER_QUEUE_OBJECTS_NODE_GROUP_H

#include "queue/objects/node_info.h"

struct node_group {
    char *name;
    struct labels selector;   /* tells its nodes from all others */
    struct node_info pattern; /* a new node, without a name; its labels include the selector */
    uint32_t max_nodes;
    char *provisioning_class; /* NULL if gangs are released to call for nodes themselves */
    struct labels parameters; /* of that class */
    duration_t timeout;       /* for the nodes to come */
    duration_t retry_after;   /* when they have not */
};

struct node_groups {
    ARRAY_FIELDS(struct node_group);
};

void node_groups_free(struct node_groups *groups);

enum provisioning_state {
    PROVISIONING_PENDING,
    PROVISIONING_GRANTED, /* the nodes have been ordered, and may still be starting */
    PROVISIONING_EXPIRED, /* they are no longer kept for it */
    PROVISIONING_FAILED,
};

/* One of our ProvisioningRequests, as the cluster has it. */
struct provisioning {
    char *ns;
    char *name;
    char *gang; /* its UID */
    char *provisioning_class;
    char *message; /* the autoscaler's latest; may be NULL */
    uint32_t pod_sets;
    enum provisioning_state state;
};

void provisioning_free(struct provisioning *provisioning);

#endif
