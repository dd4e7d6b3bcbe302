/* The objects that decide where a pod's volumes can be used. Strings that do not apply are NULL. */
#ifndef MUSTER_QUEUE_OBJECTS_STORAGE_H
#define MUSTER_QUEUE_OBJECTS_STORAGE_H

#include "base/instant.h"
#include "queue/objects/pod_spec.h"

/* A PersistentVolumeClaim. */
struct volume_claim {
    struct volume_request request;
    char *ns;
    char *name;
    char *uid;
    char *volume;
    char *selected_node; /* for which its volume is being made */
    bool is_bound;       /* naming a volume is not enough: the binding must be complete */
    bool is_lost;
    bool deleting;
};

/* A PersistentVolume. */
struct volume {
    amount_t size;
    char *name;
    char *storage_class; /* "" for none */
    struct labels labels;
    struct node_terms nodes;
    char *driver; /* CSI, or the one that its in-tree type has moved to */
    char *handle;
    char *claim_ns;
    char *claim_name;
    char *claim_uid;
    unsigned access_modes;
    bool is_block;
    bool is_available; /* not yet bound, though it may be set aside for a claim */
};

struct storage_class {
    char *name;
    char *driver; /* NULL if it cannot make volumes */
    struct node_terms allowed_nodes;
    instant_t created;
    bool waits_for_pod;
    bool is_default;
};

struct attach_limit {
    char *driver;
    size_t volumes;
};

struct csi_node {
    char *name;
    ARRAY(struct attach_limit) limits;
};

struct csi_driver {
    char *name;
    bool tracks_capacity;
};

bool volume_reaches(const struct volume *volume, const struct node_info *node);

void volume_claim_free(struct volume_claim *claim);
void volume_free(struct volume *volume);
void storage_class_free(struct storage_class *storage_class);
void csi_node_free(struct csi_node *node);
void csi_driver_free(struct csi_driver *driver);

#endif
