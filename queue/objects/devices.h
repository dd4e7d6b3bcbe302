/*
 * The objects of Dynamic Resource Allocation. Strings that do not apply are NULL. A `gap` is a
 * static text that names something about the object which we do not evaluate.
 */
#ifndef MUSTER_QUEUE_OBJECTS_DEVICES_H
#define MUSTER_QUEUE_OBJECTS_DEVICES_H

#include "queue/cel/expression.h"
#include "queue/objects/pod_spec.h"

/* The API server's limits. */
enum {
    MOST_DEVICES_IN_A_CLAIM = 32,
    MOST_CONSTRAINTS = 32,
};

/* All must hold. */
struct device_selectors {
    ARRAY_FIELDS(struct expression *);
};

struct device_class {
    char *name;
    struct device_selectors selectors;
};

struct device_info {
    char *name;
    struct facts facts;
    const char *gap;
    bool is_shareable; /* several claims may have it at once */
};

struct device_slice {
    char *name;
    char *driver;
    char *pool;
    int64_t generation;
    int64_t slices_in_pool;
    char *node;              /* NULL if its devices roam: */
    struct node_terms nodes; /* then any of these can use them */
    ARRAY(struct device_info) devices;
};

/* One way to meet a request. */
struct device_option {
    char *class_name;
    const struct resource *resource; /* of that class */
    struct device_selectors selectors;
    size_t index;         /* among all the options of its claim */
    uint32_t count;       /* 0 for all that match */
    uint32_t constraints; /* a bit for each of the claim's that binds it */
    bool is_admin;        /* it only looks on, so it takes no device from anyone */
};

/* The first option that can be met is taken. */
struct device_request {
    ARRAY_FIELDS(struct device_option);
};

/* An attribute of which the devices must all have one value. */
struct device_constraint {
    char *domain;
    char *name;
};

struct claim_spec {
    char *key; /* equal for two that ask for the same */
    ARRAY(struct device_request) requests;
    ARRAY(struct device_constraint) constraints;
    size_t options;
    const char *gap;
};

struct claim_template {
    char *ns;
    char *name;
    struct claim_spec spec;
};

/* A ResourceClaim. */
struct device_claim {
    char *ns;
    char *name;
    struct claim_spec spec;
    char *owner;             /* if it was made from a template: the pod's UID, */
    char *entry;             /* and the name by which the pod knows it */
    struct strings pods;     /* the UIDs of those that it is reserved for */
    struct strings devices;  /* those that it has taken, as "driver/pool/device" */
    struct node_terms nodes; /* from which they can be used */
    bool is_allocated;
    bool has_other_users; /* it is reserved for something that is not a pod */
    bool deleting;
};

/*
 * Adds, by class, the most devices that it can take. A request for all of a class counts as its
 * entry in `all`, and at least as one.
 */
void claim_spec_add_devices(struct resources *total, const struct claim_spec *spec,
                            const struct resources *all);

/* Adds what a ResourceQuota charges for such a claim. */
void claim_spec_add_quota_cost(struct resources *total, const struct claim_spec *spec);

bool claim_spec_asks_for_all(const struct claim_spec *spec);

/* Whether the resource is one that a ResourceQuota charges to claims, and not to pods. */
bool is_charged_to_claims(const struct resource *resource);

void device_class_free(struct device_class *class);
void device_slice_free(struct device_slice *slice);
void claim_spec_free(struct claim_spec *spec);
void claim_template_free(struct claim_template *template);
void device_claim_free(struct device_claim *claim);

#endif
