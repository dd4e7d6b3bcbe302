/* The nodes grouped by their value of one label, each group under a small number. */
#ifndef MUSTER_QUEUE_CLUSTER_DOMAIN_MAP_H
#define MUSTER_QUEUE_CLUSTER_DOMAIN_MAP_H

#include "queue/cluster/node.h"

#define NO_DOMAIN UINT32_MAX

/* Right only until a node changes. */
struct domain_map {
    char *key;         /* NULL makes each node a domain of its own */
    uint32_t *by_node; /* by node id; NO_DOMAIN for one that lacks the label */
    uint32_t limit;    /* above every number */
};

struct domain_map *domain_map_create(const struct node_set *nodes, const char *key);
void domain_map_destroy(struct domain_map *domains);

#endif
