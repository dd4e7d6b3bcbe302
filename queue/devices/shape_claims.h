/* What a shape's claims come to. */
#ifndef MUSTER_QUEUE_DEVICES_SHAPE_CLAIMS_H
#define MUSTER_QUEUE_DEVICES_SHAPE_CLAIMS_H

#include "queue/cluster/cluster.h"

/* Appends what tells the shape from one of the same spec whose claims asked for something else. */
void shape_claims_add_key(struct text *key, const struct cluster *cluster, const char *ns,
                          const struct pod_spec *spec, const struct claimant *claimant);

/* For a shape that has been measured: adds the devices of its templates to its request and cost. */
void shape_claims_resolve(struct cluster *cluster, struct shape *shape,
                          const struct claimant *claimant);
void shape_claims_release(struct cluster *cluster, struct shape *shape);

/* Sets is_checked and roams, and adds to `checked` the devices that a node itself must have. */
void shape_claims_assess(const struct cluster *cluster, struct shape *shape);

/* Appends, each after "; ", what cannot be evaluated. */
void shape_claims_list_unverified(struct text *text, const struct cluster *cluster,
                                  const struct shape *shape);

/* Whether counting by class says all that there is to say of where it fits. */
bool shape_claims_are_plain(const struct shape *shape);
bool shape_shares_a_claim(const struct shape *shape);
bool shape_may_take(const struct shape *shape, const struct device *device);

/*
 * The claims that pods name, which are not in a shape's request, since their pods may share them.
 * A zeroed one is empty.
 */
struct shared_claims {
    ARRAY_FIELDS(const struct device_order *);
};

/* Adds the devices of those of the shape's that are not yet in `seen`. Free that with ARRAY_FREE.
 */
void shared_claims_add(struct resources *total, const struct shape *shape,
                       struct shared_claims *seen);

/* The same, leaving out those that the ledger holds in this view. */
void shared_claims_add_new(struct resources *total, const struct shape *shape, enum view view,
                           struct shared_claims *seen);

/* For the ledger, as a charge comes to (+1) or leaves (-1) a node. */
void shape_claims_count(const struct charge_terms *terms, int32_t sign);

#endif
