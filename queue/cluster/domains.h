/* The nodes grouped by their value of one label, each group under a small number. */
#ifndef MUSTER_QUEUE_CLUSTER_DOMAINS_H
#define MUSTER_QUEUE_CLUSTER_DOMAINS_H

#include "queue/cluster/node.h"

#define NO_DOMAIN UINT32_MAX

/* Right only until a node changes. */
struct domains {
    char *key;         /* NULL makes each node a domain of its own */
    uint32_t *by_node; /* by node id; NO_DOMAIN for one that lacks the label */
    uint32_t limit;    /* above every number */
};

struct domains *domains_create(const struct node_set *nodes, const char *key);
void domains_destroy(struct domains *domains);

#endif
