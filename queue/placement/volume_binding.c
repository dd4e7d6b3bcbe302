/* A pod's claims must be usable at all, and the volumes of those that are bound within reach. */
#include "queue/placement/filter.h"

static const char *const faults[] = {
    [MOUNT_MISSING_CLAIM] = "does not exist",
    [MOUNT_DELETED_CLAIM] = "is being deleted",
    [MOUNT_MISSING_VOLUME] = "has lost its volume",
    [MOUNT_MISSING_CLASS] = "names a StorageClass that does not exist",
    [MOUNT_UNBOUND] = "is not bound yet",
};

static bool find_faulty(const struct fit_query *query, struct mount *mount)
{
    while (mounts_next(&query->cluster->storage, query->shape, mount)) {
        if (faults[mount->state])
            return true;
    }
    return false;
}

static bool claims_are_usable(const struct fit_query *query, const struct node *node)
{
    (void)node;
    return !find_faulty(query, &(struct mount){0});
}

static bool diagnose(struct text *text, const struct fit_query *query)
{
    struct mount mount = {0};
    if (!find_faulty(query, &mount))
        return false;
    text_printf(text, "claim \"%s\" %s", mount.name, faults[mount.state]);
    return true;
}

static const char *out_of_reach(const struct fit_query *query, const struct node *node)
{
    for (struct mount mount = {0}; mounts_next(&query->cluster->storage, query->shape, &mount);) {
        if (mount.volume && !volume_reaches(mount.volume, &node->info))
            return mount.name;
    }
    return NULL;
}

static bool volumes_reach(const struct fit_query *query, const struct node *node)
{
    return !out_of_reach(query, node);
}

const struct filter filter_claims = {
    .cause = "kept waiting by a claim",
    .scope = FILTER_FIXED,
    .plugin = PLUGIN_VOLUME_BINDING,
    .allows = claims_are_usable,
    .diagnose = diagnose,
};

const struct filter filter_volume_affinity = {
    .cause = "out of reach of claim",
    .scope = FILTER_FIXED,
    .plugin = PLUGIN_VOLUME_BINDING,
    .allows = volumes_reach,
    .culprit = out_of_reach,
};
