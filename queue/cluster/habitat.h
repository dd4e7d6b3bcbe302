/*
 * What placement/feasibility remembers of the nodes for a shape. Shapes that differ only in their
 * namespace share one, since at scale these would otherwise be most of the engine's memory.
 */
#ifndef MUSTER_QUEUE_CLUSTER_HABITAT_H
#define MUSTER_QUEUE_CLUSTER_HABITAT_H

#include "queue/cluster/node_bits.h"
#include "queue/cluster/shape.h"

struct habitat {
    ARRAY(uint8_t) refusals; /* by node id: the fixed filter that refuses */
    struct node_bits open;   /* all nodes that suit and have room now, and perhaps others */
    bool is_known;
    uint64_t node_epoch;
    uint64_t changes_seen; /* of the nodes' log */
    uint64_t storage_epoch;
    uint64_t freed_seen;

    char *key; /* NULL unless it can be shared */
    size_t references;
    UT_hash_handle hh;
};

/* Gives the shape one, unless it has one. */
struct habitat *habitat_of(struct cluster *cluster, struct shape *shape);
void habitat_forget(struct cluster *cluster, struct shape *shape);

#endif
