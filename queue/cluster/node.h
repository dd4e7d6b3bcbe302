/* The nodes, and what the ledger has charged to each. */
#ifndef MUSTER_QUEUE_CLUSTER_NODE_H
#define MUSTER_QUEUE_CLUSTER_NODE_H

#include <uthash.h>

#include "queue/cluster/node_bits.h"
#include "queue/objects/node_info.h"

/* Which charges count. */
enum view {
    VIEW_NOW,
    VIEW_STANDING, /* those that would be left if all queued work ended */
    VIEW_COUNT,
};

struct charge;
struct device_host;
struct duty;

/* From the metrics API. Zeroed without a fresh reading. */
struct node_load {
    instant_t measured_at;
    uint8_t percent; /* of its CPU or its memory, whichever is more */
    bool is_hot;
};

/* Pods and slots can name a node before it is seen and after it has gone, so it is counted. */
struct node {
    struct node_info info; /* only the name, unless it exists */
    bool exists;
    bool is_prospect;    /* an autoscaler may add it; see growth/prospects.h */
    size_t group;        /* if so, the index of its node group */
    uint64_t came_at;    /* the set's epoch just before it came */
    size_t id;           /* small and unique among the nodes that exist: an index into caches */
    size_t rank;         /* its index in `sorted`, once nodes_rank has been called */
    uint64_t changed_at; /* the set's epoch when info last changed */
    struct resources used[VIEW_COUNT];
    struct node_load load;
    struct charge *charges;
    struct duty *duties;            /* one for each DaemonSet that should have a pod here */
    struct device_host *host;       /* NULL unless some ResourceSlice names it */
    struct resources device_counts; /* of those slices, by class; they are in `allocatable` too */
    size_t references;
    UT_hash_handle hh;
};

struct node_set {
    struct node *by_name;
    ARRAY(struct node *) sorted; /* those that exist, by name, so that ties break the same way */
    ARRAY(struct node *) by_id;  /* NULL where an id is spare */
    ARRAY(size_t) spare_ids;
    size_t id_limit;
    uint64_t epoch;
    struct node_log changes; /* the epoch also moves without one, for devices on no node */
    bool is_ranked;
    /* If set, it is told of each node that has come, changed or gone. */
    void (*on_change)(struct node *node, void *context);
    void *context;
};

/* Returns the node if anything about it changed, else NULL. Takes the info either way. */
struct node *nodes_put(struct node_set *nodes, struct node_info *info);
void nodes_remove(struct node_set *nodes, struct node *node);

/* Its devices have changed, even if their numbers have not. Takes the counts. */
void nodes_count_devices(struct node_set *nodes, struct node *node, struct resources counts);

/* For a label that no node has: one spelt nearly so, or with this name behind a prefix; or NULL. */
const char *nodes_guess_label(const struct node_set *nodes, const char *key);

void nodes_rank(struct node_set *nodes);

/* NULL if it is neither there nor referred to. */
struct node *nodes_find(const struct node_set *nodes, const char *name);

/* Points *holder at the named node, or at none for NULL, and lets go of the one before. */
void nodes_refer(struct node_set *nodes, struct node **holder, const char *name);

/* Every reference must have been let go. */
void nodes_free(struct node_set *nodes);

/* For a node with a host. Requests cannot tell this, since classes overlap and claims are shared.
 */
amount_t node_free_devices(const struct node *node, const struct resource *class, enum view view);

/* Negative when the node is overcommitted. */
static inline amount_t node_free(const struct node *node, const struct resource *resource,
                                 enum view view)
{
    if (resource->is_device_class && node->host)
        return node_free_devices(node, resource, view);
    return resources_get(&node->info.allocatable, resource) -
           resources_get(&node->used[view], resource);
}

#endif
