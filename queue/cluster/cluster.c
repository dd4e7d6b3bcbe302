#include "queue/cluster/cluster.h"

#include <assert.h>

/* Sets `index` to where the item with this name is or belongs, in an array sorted by name. */
#define SEEK_NAME(array, wanted, index)                                                            \
    for ((index) = 0; (index) < (array)->count && strcmp((array)->items[index].name, wanted) < 0;) \
    (index)++

#define REMOVE_NAMED(array, wanted, free_item)                                                     \
    do {                                                                                           \
        size_t found_;                                                                             \
        SEEK_NAME(array, wanted, found_);                                                          \
        if (found_ < (array)->count && text_equal((array)->items[found_].name, wanted)) {          \
            free_item(&(array)->items[found_]);                                                    \
            ARRAY_REMOVE(array, found_);                                                           \
        }                                                                                          \
    } while (0)

#define PUT_NAMED(array, item, free_item)                                                          \
    do {                                                                                           \
        REMOVE_NAMED(array, (item)->name, free_item);                                              \
        size_t place_;                                                                             \
        SEEK_NAME(array, (item)->name, place_);                                                    \
        ARRAY_INSERT(array, place_, *(item));                                                      \
        memset(item, 0, sizeof *(item));                                                           \
    } while (0)

struct space *space_acquire(struct cluster *cluster, const char *name)
{
    struct space *space;
    HASH_FIND_STR(cluster->spaces, name, space);
    if (!space) {
        space = NEW(struct space);
        space->name = xstrdup(name);
        HASH_ADD_KEYPTR(hh, cluster->spaces, space->name, strlen(name), space);
    }
    space->references++;
    return space;
}

static void space_destroy(struct space *space)
{
    ARRAY_EACH (quota, &space->quotas)
        resource_quota_free(quota);
    ARRAY_EACH (range, &space->limit_ranges)
        limit_range_free(range);
    ARRAY_FREE(&space->quotas);
    ARRAY_FREE(&space->limit_ranges);
    free(space->name);
    free(space);
}

void space_release(struct cluster *cluster, struct space *space)
{
    if (--space->references || space->quotas.count || space->limit_ranges.count)
        return;
    assert(cluster->spaces);
    HASH_DEL(cluster->spaces, space);
    space_destroy(space);
}

void cluster_put_quota(struct cluster *cluster, struct resource_quota *quota)
{
    struct space *space = space_acquire(cluster, quota->ns);
    PUT_NAMED(&space->quotas, quota, resource_quota_free);
    space_release(cluster, space);
    ledger_limits_changed(&cluster->ledger);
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
}

void cluster_remove_limit_range(struct cluster *cluster, const char *ns, const char *name)
{
    struct space *space = space_acquire(cluster, ns);
    REMOVE_NAMED(&space->limit_ranges, name, limit_range_free);
    space->defaults_epoch++;
    space_release(cluster, space);
}

static void classes_changed(struct cluster *cluster)
{
    for (struct space *space = cluster->spaces; space; space = space->hh.next)
        space->defaults_epoch++;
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
    struct space *space = cluster->spaces;
    HASH_CLEAR(hh, cluster->spaces);
    while (space) {
        struct space *next = space->hh.next;
        assert(!space->references);
        space_destroy(space);
        space = next;
    }
    ARRAY_EACH (priority, &cluster->priority_classes)
        priority_class_free(priority);
    ARRAY_EACH (runtime, &cluster->runtime_classes)
        runtime_class_free(runtime);
    ARRAY_FREE(&cluster->priority_classes);
    ARRAY_FREE(&cluster->runtime_classes);
    nodes_free(&cluster->nodes);
    ledger_free(&cluster->ledger);
}
