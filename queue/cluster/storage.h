/* The cluster's volumes, and what a pod's claims come to. Any change spoils the pointers given out.
 */
#ifndef MUSTER_QUEUE_CLUSTER_STORAGE_H
#define MUSTER_QUEUE_CLUSTER_STORAGE_H

#include "queue/objects/storage.h"

struct cluster;
struct shape;

/* An available volume, filed under the one host that can reach it, or else under "". */
struct spare_volume {
    char *name; /* the host's; borrowed */
    const struct volume *volume;
};

struct storage {
    ARRAY(struct volume) volumes; /* these four by name */
    ARRAY(struct storage_class) classes;
    ARRAY(struct csi_node) nodes;
    ARRAY(struct csi_driver) drivers;
    uint64_t epoch; /* moves with any change, of claims too */

    ARRAY(struct spare_volume) spares;
    bool spares_are_current;
    size_t users; /* live shapes with claims */
};

/* A put takes the contents of its argument. */
void storage_put_claim(struct cluster *cluster, struct volume_claim *claim);
void storage_remove_claim(struct cluster *cluster, const char *ns, const char *name);
void storage_put_volume(struct cluster *cluster, struct volume *volume);
void storage_remove_volume(struct cluster *cluster, const char *name);
void storage_put_class(struct cluster *cluster, struct storage_class *storage_class);
void storage_remove_class(struct cluster *cluster, const char *name);
void storage_put_csi_node(struct cluster *cluster, struct csi_node *node);
void storage_remove_csi_node(struct cluster *cluster, const char *name);
void storage_put_csi_driver(struct cluster *cluster, struct csi_driver *driver);
void storage_remove_csi_driver(struct cluster *cluster, const char *name);
void storage_free(struct storage *storage);

/* NULL if there is none. */
const struct csi_node *storage_csi_node(const struct storage *storage, const char *name);
const struct csi_driver *storage_csi_driver(const struct storage *storage, const char *name);

/* The spares filed under this host start at the index returned. */
size_t storage_first_spare(struct storage *storage, const char *host);

enum mount_state {
    MOUNT_BOUND,
    MOUNT_AWAITS_POD,    /* a volume will be found or made for the pod's node */
    MOUNT_UNKNOWN,       /* ephemeral, and bound without regard to the pod, once there is one */
    MOUNT_MISSING_CLAIM, /* from here on, no node will do */
    MOUNT_DELETED_CLAIM,
    MOUNT_MISSING_VOLUME,
    MOUNT_MISSING_CLASS,
    MOUNT_UNBOUND,
};

/* One of a pod's claims or ephemeral volumes. Pointers that do not apply are NULL. */
struct mount {
    size_t next;
    const char *name;
    enum mount_state state;
    const struct volume_claim *claim;
    const struct volume_request *request;
    const struct volume *volume;
    const struct storage_class *storage_class;
};

/* for (struct mount mount = {0}; mounts_next(storage, shape, &mount);) */
bool mounts_next(const struct storage *storage, const struct shape *shape, struct mount *mount);

/* The CSI driver that has or will make its volume, or NULL. */
const char *mount_driver(const struct mount *mount);

#endif
