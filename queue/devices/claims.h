/*
 * ResourceClaims, their templates, and the pods that use them.
 *
 * An allocated claim holds its devices for as long as one of its pods is charged to a node. So a
 * trial that lifts those pods frees the devices too, and the ledger need know nothing of them.
 */
#ifndef MUSTER_QUEUE_DEVICES_CLAIMS_H
#define MUSTER_QUEUE_DEVICES_CLAIMS_H

#include "queue/devices/order.h"

/* A pod that has claims. It and they may be seen in either order. */
struct claimant {
    char *uid;
    ARRAY(const struct held_claim *) claims; /* made for it, or reserved for it */
    int32_t placed[VIEW_COUNT];              /* the ledger's charges on nodes for it */
    bool is_placed;                          /* it has such a charge outside any trial */
    bool has_ended;
    size_t references;
    UT_hash_handle hh;
};

struct held_claim {
    char *key;
    struct device_claim info; /* its spec has gone into the order */
    struct device_order *order;
    struct space *space;
    ARRAY(struct claimant *) claimants;
    ARRAY(struct device_tag *) tags;
    UT_hash_handle hh;
};

/* A zeroed one is empty. */
struct claims {
    struct held_claim *held;
    struct held_template *templates;
    struct claimant *claimants;
    struct device_order *orders;
    uint64_t orders_made;
    size_t shapes; /* live ones with claims */

    /* The stock's epochs, as of when the shapes were last brought in line with them. */
    uint64_t most_epoch;
    uint64_t odd_epoch;
};

/* A put takes the contents of its argument. */
void claims_put(struct cluster *cluster, struct device_claim *claim);
void claims_remove(struct cluster *cluster, const char *ns, const char *name);
void claims_put_template(struct cluster *cluster, struct claim_template *template);
void claims_remove_template(struct cluster *cluster, const char *ns, const char *name);
void claims_free(struct cluster *cluster);

/* Each of these four is NULL if there is none. */
const struct held_claim *claims_find(const struct claims *claims, const char *ns, const char *name);
struct device_order *claims_template(const struct claims *claims, const char *ns, const char *name);

/* The claim that was made for this entry of the pod's spec. The claimant may be NULL. */
const struct held_claim *claimant_own_claim(const struct claimant *claimant,
                                            const struct pod_claim *entry);

/* A pod's own claim goes before its template, which may since have been replaced. */
struct device_order *claims_order_for(const struct claims *claims, const char *ns,
                                      const struct pod_claim *entry,
                                      const struct claimant *claimant);

struct claimant *claimant_acquire(struct claims *claims, const char *uid);
void claimant_release(struct claims *claims, struct claimant *claimant); /* accepts NULL */

bool claim_holds_devices(const struct held_claim *claim, enum view view);

/*
 * Its pods have ended, but Kubernetes has yet to take its devices back. They count as free, or the
 * gang that they were freed for would evict another, but the scheduler cannot give them out.
 */
bool claim_lingers(const struct held_claim *claim);

#endif
