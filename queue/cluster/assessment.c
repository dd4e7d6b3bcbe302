#include "queue/cluster/assessment.h"

#include "queue/cluster/habitat.h"
#include "queue/devices/shape_claims.h"

static void PRINTF_LIKE(2, 3) list(struct text *text, const char *format, ...)
{
    text_separate(text, "; ");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

static void list_scheduler(struct text *text, const struct scheduler_config *config,
                           const struct shape *shape)
{
    const char *name = shape->spec->scheduler;
    if (!scheduler_profile_named(config, name)) {
        list(text, "the rules of scheduler \"%s\"", name ? name : DEFAULT_SCHEDULER);
        return;
    }
    ARRAY_EACH (plugin, &shape->profile->unknown_plugins)
        list(text, "scheduler plugin %s", *plugin);
    if (shape->profile->has_default_spread && !shape->spec->rules.states_spread &&
        shape_obeys(shape, PLUGIN_POD_TOPOLOGY_SPREAD))
        list(text, "the scheduler's default spread constraints");
    if (extenders_leave_doubt(config, &shape->request))
        list(text, "a scheduler extender");
}

static void list_volumes(struct text *text, const struct storage *storage,
                         const struct shape *shape)
{
    for (struct mount mount = {0}; mounts_next(storage, shape, &mount);) {
        const char *maker = mount.state == MOUNT_AWAITS_POD ? mount_driver(&mount) : NULL;
        const struct csi_driver *driver = maker ? storage_csi_driver(storage, maker) : NULL;
        if (driver && driver->tracks_capacity)
            list(text, "CSI storage capacity for \"%s\"", mount.name);
        if (mount.state == MOUNT_UNKNOWN)
            list(text, "where ephemeral volume \"%s\" will be", mount.name);
    }
    if (shape->spec->volumes.has_inline_disk)
        list(text, "disks that are mounted without a claim");
}

/* Such a selector matches every namespace there: kubernetes/kubernetes#141526. */
static bool only_excludes_namespaces(const struct pod_terms *terms)
{
    ARRAY_EACH (term, terms) {
        const struct selector *selector = &term->namespace_selector;
        if (selector->count && selector_matches(selector, &(struct labels){0}))
            return true;
    }
    return false;
}

void shape_list_unverified(const struct cluster *cluster, struct shape *shape)
{
    struct text text = {0};
    list_scheduler(&text, &cluster->scheduler, shape);
    shape_claims_list_unverified(&text, cluster, shape);
    const struct pod_rules *rules = &shape->spec->rules;
    if (only_excludes_namespaces(&rules->affinity) ||
        only_excludes_namespaces(&rules->anti_affinity))
        list(&text, "a namespace selector that only excludes, which kube-scheduler 1.34 misreads");
    list_volumes(&text, &cluster->storage, shape);
    replace_string(&shape->unverified, text.length ? text_string(&text) : NULL);
    text_free(&text);
}

void shape_assess(struct cluster *cluster, struct shape *shape)
{
    /* The stock rules are the best guess at another scheduler's. */
    shape->profile = scheduler_profile_named(&cluster->scheduler, shape->spec->scheduler);
    if (!shape->profile)
        shape->profile = scheduler_profile_named(&(struct scheduler_config){0}, NULL);

    resources_free(&shape->checked);
    ARRAY_EACH (asked, &shape->request) {
        if (shape_obeys(shape, PLUGIN_NODE_RESOURCES_FIT) && !asked->resource->is_device_class &&
            !scheduler_ignores(shape->profile, asked->resource))
            resources_set(&shape->checked, asked->resource, asked->amount);
    }
    shape_claims_assess(cluster, shape);
    shape->must_pin =
        shape->spec->rules.spread.count && shape_obeys(shape, PLUGIN_POD_TOPOLOGY_SPREAD);
    habitat_forget(cluster, shape);
    shape_list_unverified(cluster, shape);
}

void cluster_assess(struct cluster *cluster)
{
    for (const struct space *space = cluster->spaces; space; space = space->hh.next) {
        for (struct shape *shape = space->shapes; shape; shape = shape->hh.next)
            shape_assess(cluster, shape);
    }
}
