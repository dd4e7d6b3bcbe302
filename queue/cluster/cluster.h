/* The engine's picture of the cluster, apart from the queue itself. A zeroed one is empty. */
#ifndef MUSTER_QUEUE_CLUSTER_CLUSTER_H
#define MUSTER_QUEUE_CLUSTER_CLUSTER_H

#include "queue/cluster/daemons.h"
#include "queue/cluster/label_keys.h"
#include "queue/cluster/ledger.h"
#include "queue/cluster/storage.h"
#include "queue/devices/claims.h"
#include "queue/objects/classes.h"
#include "quota/resource_quota.h"

/* A namespace. It lasts as long as something refers to it or lives in it. */
struct space {
    char *name;
    ARRAY(struct resource_quota) quotas;    /* by name */
    ARRAY(struct limit_range) limit_ranges; /* by name */
    ARRAY(struct volume_claim) claims;      /* by name */
    struct resources named_claims_cost; /* to its quotas, of the ResourceClaims that no pod owns */
    struct labels labels;
    bool has_own_labels; /* more than the one that holds its name */
    struct shape *shapes;
    struct shape *charged;             /* those of them that count against its quotas */
    struct charge *placed;             /* the charges of its shapes that are on a node */
    struct resources held[VIEW_COUNT]; /* what the ledger has on nodes for it */
    uint64_t held_revision;
    size_t shunners;         /* of its charges, those whose anti-affinity looks only into it */
    size_t censuses;         /* that count only its pods */
    uint64_t defaults_epoch; /* moves when its templates may turn into different pods */
    size_t references;
    UT_hash_handle hh;
};

struct cluster {
    struct node_set nodes;
    struct ledger ledger;
    struct space *spaces;
    struct habitat *habitats; /* those that shapes share, by key */
    ARRAY(struct priority_class) priority_classes;
    ARRAY(struct priority_class) workload_classes;
    ARRAY(struct runtime_class) runtime_classes;
    struct storage storage;
    struct stock stock;
    struct claims claims;
    ARRAY(struct daemon_source *) daemons;
    struct scheduler_config scheduler;
    struct label_key *label_keys; /* those of pods that some live shape's rule looks at */
    uint64_t label_epoch;         /* moves when they grow */
};

struct space *space_acquire(struct cluster *cluster, const char *name);
void space_release(struct cluster *cluster, struct space *space);

/* Takes the labels. True if that may change where some pod fits. */
bool cluster_label_space(struct cluster *cluster, const char *ns, struct labels *labels);

/* A put takes the contents of its argument. */
void cluster_set_scheduler_config(struct cluster *cluster, struct scheduler_config *config);
void cluster_put_quota(struct cluster *cluster, struct resource_quota *quota);
void cluster_remove_quota(struct cluster *cluster, const char *ns, const char *name);
void cluster_put_limit_range(struct cluster *cluster, struct limit_range *range);
void cluster_remove_limit_range(struct cluster *cluster, const char *ns, const char *name);
void cluster_put_priority_class(struct cluster *cluster, struct priority_class *priority);
void cluster_remove_priority_class(struct cluster *cluster, const char *name);
void cluster_put_runtime_class(struct cluster *cluster, struct runtime_class *runtime);
void cluster_remove_runtime_class(struct cluster *cluster, const char *name);

/* NULL if there is none. A NULL name finds the cluster's default class. */
const struct priority_class *cluster_priority_class(const struct cluster *cluster,
                                                    const char *name);

/* The class that a gang may name to be ranked by: one for workloads only, else one for pods. */
const struct priority_class *cluster_ranking_class(const struct cluster *cluster, const char *name);
const struct runtime_class *cluster_runtime_class(const struct cluster *cluster, const char *name);

/* Every shape and node reference must have been let go. */
void cluster_free(struct cluster *cluster);

#endif
