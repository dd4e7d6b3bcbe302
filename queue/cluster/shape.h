/*
 * A shape is a pod as the scheduler and the quotas will see it. Like pods and templates of a
 * namespace share one, so whatever is worked out for it is worked out once. What it asks for never
 * changes: new defaults give a new shape.
 */
#ifndef MUSTER_QUEUE_CLUSTER_SHAPE_H
#define MUSTER_QUEUE_CLUSTER_SHAPE_H

#include <uthash.h>

#include "queue/objects/scheduler_config.h"
#include "quota/resource_quota.h"

struct claimant;
struct cluster;
struct space;

enum shape_source {
    SHAPE_OF_POD,
    SHAPE_OF_TEMPLATE, /* LimitRange, RuntimeClass and priority defaults are still to be applied */
};

/* The ledger's count of this shape's charges to its namespace's quotas. */
struct shape_tally {
    int64_t pods;
    int64_t standing_pods;
    int64_t promised;
};

struct shape_claim {
    const struct pod_claim *entry;
    struct device_order *order; /* NULL if the claim or template does not exist */
};

/* Kept by devices/shape_claims. */
struct shape_claims {
    ARRAY_FIELDS(struct shape_claim);
    const char *device_gap; /* of some device that it may take, or NULL */
    bool is_checked;        /* it has claims, and nodes are judged by them */
    bool roams;             /* it may take a device that several nodes can use */
    bool is_too_hard;       /* some allocation has been given up */
};

struct shape {
    struct space *space;
    struct pod_spec *spec; /* as it was given; the fields below have the defaults in them */

    struct pod_resources resources; /* empty unless it is a template's */
    struct resources request;       /* what it takes of a node, one of its "pods" included */
    struct resources quota_cost;
    struct quota_traits traits;
    struct shape_claims claims;
    struct labels node_selector;
    struct tolerations tolerations;
    char *priority_class; /* may be NULL */
    int32_t priority;
    char *ranked_as; /* the class that its gang is ranked by, if the gang names one */
    char *problem;   /* why the API server would refuse such a pod, or NULL */

    const struct scheduler_profile *profile; /* never NULL */
    struct resources
        checked;         /* the part of its request that must fit: the scheduler may ignore some */
    bool awaits_company; /* it has been asked about, and a further pod could make it fit */
    bool must_pin;       /* it has a hard spread constraint, which only holds if it lands on plan */
    char *unverified;    /* what may rule out a node but cannot be evaluated, or NULL; may change */

    struct shape_tally tally;
    struct shape *prev_charged, *next_charged; /* in its space, while it has pods or promises */
    struct labels latest_labels;               /* a pod's, which the next may share */
    struct habitat *habitat;                   /* NULL until a search needs it */
    char *key;
    size_t references;
    UT_hash_handle hh;
};

struct shape *shape_acquire(struct cluster *cluster, const char *ns, struct pod_spec *spec,
                            enum shape_source source, const char *ranked_as);

/* For a pod that exists, whose own claims say what it asks for. The claimant may be NULL. */
struct shape *shape_acquire_for_pod(struct cluster *cluster, const char *ns, struct pod_spec *spec,
                                    const char *ranked_as, const struct claimant *claimant);
struct shape *shape_retain(struct shape *shape);
void shape_release(struct cluster *cluster, struct shape *shape); /* accepts NULL */

static inline bool shape_obeys(const struct shape *shape, enum plugin plugin)
{
    return !(shape->profile->disabled & plugin);
}

/* By its own node selector and required node affinity. */
bool shape_selects_node(const struct shape *shape, const struct node_info *node);

/* The first of the node's taints that keeps it out, or NULL. */
const struct taint *shape_barring_taint(const struct shape *shape, const struct node_info *node);

/* A gang that is ranked by another class is also bound by the quotas scoped to that class. */
bool shape_is_covered(const struct shape *shape, const struct resource_quota *quota);

/* Its containers' amounts, with the defaults in them. */
const struct pod_resources *shape_resources(const struct shape *shape);

bool shape_asks_for_more(const struct shape *shape, const struct shape *than);

/* total += the request of `count` such pods, without their "pods". */
void shape_add_request(struct resources *total, const struct shape *shape, uint32_t count);

#endif
