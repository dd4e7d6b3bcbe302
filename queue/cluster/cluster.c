#include "queue/cluster/cluster.h"

#include <assert.h>

#include "queue/cluster/assessment.h"
#include "queue/cluster/census.h"
#include "queue/cluster/named.h"

#define NAMESPACE_NAME_LABEL "kubernetes.io/metadata.name"

struct space *space_acquire(struct cluster *cluster, const char *name)
{
    struct space *space;
    HASH_FIND_STR(cluster->spaces, name, space);
    if (!space) {
        space = NEW(struct space);
        space->name = xstrdup(name);
        labels_set(&space->labels, NAMESPACE_NAME_LABEL, name);
        HASH_ADD_KEYPTR(hh, cluster->spaces, space->name, strlen(name), space);
    }
    space->references++;
    return space;
}

static void space_destroy(struct space *space)
{
    FREE_NAMED(&space->quotas, resource_quota_free);
    FREE_NAMED(&space->limit_ranges, limit_range_free);
    FREE_NAMED(&space->claims, volume_claim_free);
    resources_free(&space->named_claims_cost);
    labels_free(&space->labels);
    for (size_t view = 0; view < VIEW_COUNT; view++)
        resources_free(&space->held[view]);
    free(space->name);
    free(space);
}

void space_release(struct cluster *cluster, struct space *space)
{
    if (--space->references || space->quotas.count || space->limit_ranges.count ||
        space->claims.count || space->has_own_labels)
        return;
    assert(cluster->spaces);
    HASH_DEL(cluster->spaces, space);
    space_destroy(space);
}

bool cluster_label_space(struct cluster *cluster, const char *ns, struct labels *labels)
{
    struct space *space = space_acquire(cluster, ns);
    labels_set(labels, NAMESPACE_NAME_LABEL, ns);
    bool changed = !labels_equal(&space->labels, labels);
    labels_free(&space->labels);
    space->labels = *labels;
    *labels = (struct labels){0};
    space->has_own_labels =
        labels_size(&space->labels) > sizeof NAMESPACE_NAME_LABEL + strlen(ns) + 1;
    bool matters = changed && space->shapes;
    if (matters)
        censuses_forget(&cluster->ledger, NULL);
    space_release(cluster, space);
    return matters;
}

void cluster_set_scheduler_config(struct cluster *cluster, struct scheduler_config *config)
{
    scheduler_config_free(&cluster->scheduler);
    cluster->scheduler = *config;
    *config = (struct scheduler_config){0};
    cluster_assess(cluster);
}

/* Its status changes with every pod, and mostly frees nothing. */
void cluster_put_quota(struct cluster *cluster, struct resource_quota *quota)
{
    struct space *space = space_acquire(cluster, quota->ns);
    const struct resource_quota *known;
    FIND_NAMED(&space->quotas, quota->name, known);
    if (!known || !resource_quota_has_same_terms(known, quota))
        ledger_limits_changed(&cluster->ledger);
    else if (resources_exceed(&known->used, &quota->used))
        ledger_room_may_have_freed(&cluster->ledger);
    else
        cluster->ledger.revision++;
    PUT_NAMED(&space->quotas, quota, resource_quota_free);
    space_release(cluster, space);
}

void cluster_remove_quota(struct cluster *cluster, const char *ns, const char *name)
{
    struct space *space = space_acquire(cluster, ns);
    REMOVE_NAMED(&space->quotas, name, resource_quota_free);
    space_release(cluster, space);
    ledger_limits_changed(&cluster->ledger);
}

void cluster_put_limit_range(struct cluster *cluster, struct limit_range *range)
{
    struct space *space = space_acquire(cluster, range->ns);
    PUT_NAMED(&space->limit_ranges, range, limit_range_free);
    space->defaults_epoch++;
    space_release(cluster, space);
    daemons_refresh(cluster);
}

void cluster_remove_limit_range(struct cluster *cluster, const char *ns, const char *name)
{
    struct space *space = space_acquire(cluster, ns);
    REMOVE_NAMED(&space->limit_ranges, name, limit_range_free);
    space->defaults_epoch++;
    space_release(cluster, space);
    daemons_refresh(cluster);
}

static void classes_changed(struct cluster *cluster)
{
    for (struct space *space = cluster->spaces; space; space = space->hh.next)
        space->defaults_epoch++;
    daemons_refresh(cluster);
}

void cluster_put_priority_class(struct cluster *cluster, struct priority_class *priority)
{
    PUT_NAMED(&cluster->priority_classes, priority, priority_class_free);
    classes_changed(cluster);
}

void cluster_remove_priority_class(struct cluster *cluster, const char *name)
{
    REMOVE_NAMED(&cluster->priority_classes, name, priority_class_free);
    classes_changed(cluster);
}

void cluster_put_runtime_class(struct cluster *cluster, struct runtime_class *runtime)
{
    PUT_NAMED(&cluster->runtime_classes, runtime, runtime_class_free);
    classes_changed(cluster);
}

void cluster_remove_runtime_class(struct cluster *cluster, const char *name)
{
    REMOVE_NAMED(&cluster->runtime_classes, name, runtime_class_free);
    classes_changed(cluster);
}

const struct priority_class *cluster_priority_class(const struct cluster *cluster, const char *name)
{
    /* Of several defaults, the API server takes the lowest. */
    const struct priority_class *found = NULL;
    ARRAY_EACH (priority, &cluster->priority_classes) {
        bool matches = name ? text_equal(priority->name, name) : priority->is_default;
        if (matches && (!found || priority->value < found->value))
            found = priority;
    }
    return found;
}

const struct priority_class *cluster_ranking_class(const struct cluster *cluster, const char *name)
{
    const struct priority_class *found;
    FIND_NAMED(&cluster->workload_classes, name, found);
    return found ? found : cluster_priority_class(cluster, name);
}

const struct runtime_class *cluster_runtime_class(const struct cluster *cluster, const char *name)
{
    ARRAY_EACH (runtime, &cluster->runtime_classes) {
        if (text_equal(runtime->name, name))
            return runtime;
    }
    return NULL;
}

void cluster_free(struct cluster *cluster)
{
    daemons_free(cluster);
    claims_free(cluster);
    stock_free(cluster);
    struct space *space = cluster->spaces;
    HASH_CLEAR(hh, cluster->spaces);
    while (space) {
        struct space *next = space->hh.next;
        assert(!space->references);
        space_destroy(space);
        space = next;
    }
    FREE_NAMED(&cluster->priority_classes, priority_class_free);
    FREE_NAMED(&cluster->workload_classes, priority_class_free);
    FREE_NAMED(&cluster->runtime_classes, runtime_class_free);
    storage_free(&cluster->storage);
    scheduler_config_free(&cluster->scheduler);
    nodes_free(&cluster->nodes);
    ledger_free(&cluster->ledger);
}
