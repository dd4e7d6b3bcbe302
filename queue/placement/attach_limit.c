/* How many volumes each CSI driver can attach to a node. One that pods share counts once. */
#include <utlist.h>

#include "queue/placement/filter.h"

struct attachments {
    ARRAY_FIELDS(struct mount);
};

static bool is_attached(const struct attachments *attached, const struct mount *mount)
{
    ARRAY_EACH (other, attached) {
        if (mount->volume && other->volume
                ? text_equal(mount->volume->handle, other->volume->handle)
                : mount->claim && mount->claim == other->claim)
            return true;
    }
    return false;
}

static void attach(struct attachments *attached, const struct storage *storage,
                   const struct shape *shape, const char *driver)
{
    for (struct mount mount = {0}; mounts_next(storage, shape, &mount);) {
        if (text_equal(mount_driver(&mount), driver) && !is_attached(attached, &mount))
            ARRAY_PUSH(attached, mount);
    }
}

/* A pod that adds no volume fits even a node that is over its limit. */
static bool stays_within(const struct fit_query *query, const struct node *node,
                         const struct attach_limit *limit, bool with_tentative)
{
    const struct storage *storage = &query->cluster->storage;
    struct attachments attached = {0};
    const struct charge *charge;
    DL_FOREACH (node->charges, charge) {
        if (counts_in_view(&charge->terms, query->view) &&
            (with_tentative || !charge->terms.tentative))
            attach(&attached, storage, charge->terms.shape, limit->driver);
    }
    size_t before = attached.count;
    attach(&attached, storage, query->shape, limit->driver);
    size_t after = attached.count;
    ARRAY_FREE(&attached);
    return after == before || after <= limit->volumes;
}

static bool uses_driver(const struct fit_query *query, const char *driver)
{
    for (struct mount mount = {0}; mounts_next(&query->cluster->storage, query->shape, &mount);) {
        if (text_equal(mount_driver(&mount), driver))
            return true;
    }
    return false;
}

/* As for the scheduler, it must fit both with the nominated pods and without them. */
static const char *culprit(const struct fit_query *query, const struct node *node)
{
    const struct csi_node *csi = storage_csi_node(&query->cluster->storage, node->info.name);
    if (!csi)
        return NULL;
    ARRAY_EACH (limit, &csi->limits) {
        if (uses_driver(query, limit->driver) &&
            !(stays_within(query, node, limit, true) && stays_within(query, node, limit, false)))
            return limit->driver;
    }
    return NULL;
}

static bool allows(const struct fit_query *query, const struct node *node)
{
    return !pod_has_claims(&query->shape->spec->volumes) || !culprit(query, node);
}

static bool minds_pods(const struct fit_query *query)
{
    if (!pod_has_claims(&query->shape->spec->volumes))
        return false;
    ARRAY_EACH (csi, &query->cluster->storage.nodes) {
        ARRAY_EACH (limit, &csi->limits) {
            if (uses_driver(query, limit->driver))
                return true;
        }
    }
    return false;
}

const struct filter filter_attach_limit = {
    .cause = "at the volume limit of",
    .scope = FILTER_CHANGING,
    .plugin = PLUGIN_NODE_VOLUME_LIMITS,
    .allows = allows,
    .minds_pods = minds_pods,
    .culprit = culprit,
};
