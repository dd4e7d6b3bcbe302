/*
 * Claims that only one pod, or one node, can use at a time. The second is stricter than the
 * scheduler, which binds such a pod and leaves it waiting for a volume that cannot be attached.
 */
#include "queue/cluster/census.h"
#include "queue/placement/filter.h"

static bool is_for_one_pod(const struct mount *mount)
{
    return mount->claim && (mount->claim->request.access_modes & ACCESS_ONE_POD);
}

/* A volume may allow more than its claim asked for. */
static bool is_for_one_node(const struct mount *mount)
{
    if (!mount->claim)
        return false;
    unsigned modes =
        mount->volume ? mount->volume->access_modes : mount->claim->request.access_modes;
    return modes == ACCESS_ONE_NODE;
}

static const char *culprit(const struct fit_query *query, const struct node *node)
{
    for (struct mount mount = {0}; mounts_next(&query->cluster->storage, query->shape, &mount);) {
        if (!is_for_one_pod(&mount) && !is_for_one_node(&mount))
            continue;
        const struct census *census = census_of(query->cluster, query->shape, query->labels);
        const struct domain_counts *users = &census->sharing.items[mount.next - 1];
        const struct pod_count *here = is_for_one_pod(&mount) ? NULL : counted_around(users, node);
        if (users->total.in_view[query->view] && !(here && here->in_view[query->view]))
            return mount.name;
    }
    return NULL;
}

static bool allows(const struct fit_query *query, const struct node *node)
{
    return !query->shape->spec->volumes.claims.count || !culprit(query, node);
}

static bool minds_pods(const struct fit_query *query)
{
    for (struct mount mount = {0}; mounts_next(&query->cluster->storage, query->shape, &mount);) {
        if (is_for_one_pod(&mount) || is_for_one_node(&mount))
            return true;
    }
    return false;
}

const struct filter filter_volume_sharing = {
    .cause = "unable to share claim",
    .scope = FILTER_CHANGING,
    .plugin = PLUGIN_VOLUME_RESTRICTIONS,
    .allows = allows,
    .minds_pods = minds_pods,
    .culprit = culprit,
};
