/* Stands in for the watches and the adapters. */
#include <inttypes.h>

#include "tests/scenarios/yard/yard.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

static struct pod_spec *spec_of(uint32_t gpus, int pinned_to)
{
    char *amounts = xasprintf("app nvidia.com/gpu=%u", gpus);
    struct pod_spec *spec = pod_spec_create();
    spec->resources = shorthand_pod(amounts);
    if (pinned_to)
        labels_set(&spec->node_selector, HOSTNAME_LABEL, (char[]){'n', (char)('0' + pinned_to), 0});
    pod_spec_seal(spec);
    free(amounts);
    return spec;
}

static struct pod_spec *spec_of_pod(const struct yard_pod *pod)
{
    return spec_of(pod->gpus, pod->is_pinned ? pod->node : 0);
}

static char *node_name(int node)
{
    return node ? xasprintf("n%d", node) : NULL;
}

static char *role_name(const struct yard_object *object, const struct yard_role *role)
{
    return xasprintf("%s/%s", object->uid, role->name);
}

static struct workload workload_of(const struct yard_object *object)
{
    const struct yard_order *order = &object->order;
    struct workload workload = {
        .uid = xstrdup(object->uid),
        .ns = xstrdup("team"),
        .name = xstrdup(order->name),
        .kind = "Thing",
        .family = order->gang ? xasprintf("team/gang:%s", order->gang) : NULL,
        .version = xasprintf("%" PRId64, object->version),
        .generation = object->generation,
        .submitted = object->submitted,
        .admitted = object->admitted,
        .claimed = object->claimed,
        .stamped_state = object->state,
        .is_replicated = order->replicas > 0,
        .replicas = order->replicas,
        .restraint = order->restraint,
        .suspended = object->suspended,
        .outcome = object->outcome,
        .options = {.gang = xstrdup(order->gang),
                    .gang_size = order->size,
                    .runtime = order->runtime,
                    .priority_class = xstrdup(order->is_urgent ? "urgent" : NULL)},
    };
    if (order->after)
        strings_add(&rare_options_edit(&workload.options)->after, order->after);
    ARRAY_EACH (count, &object->granted)
        ARRAY_PUSH(&workload.granted, *count);
    if (object->met)
        strings_add(&workload.met, object->met);
    for (const struct yard_role *role = order->roles; role->name; role++)
        ARRAY_PUSH(&workload.roles, {.name = role_name(object, role),
                                     .spec = spec_of(role->gpus, 0),
                                     .width = role->pods + role->spare,
                                     .counts_down = true,
                                     .completions = role->pods + role->spare,
                                     .spare = role->spare,
                                     .succeeded = role->done,
                                     .comes_later = role->later,
                                     .goes_last = role->last,
                                     .is_deaf = object->is_deaf,
                                     .may_rerun = order->reruns});
    return workload;
}

static void tell_of_bare_pod(struct engine *engine, const struct yard_pod *pod)
{
    if (pod->is_gone) {
        engine_remove_workload(engine, pod->uid);
        return;
    }
    struct workload workload = workload_of(pod->object);
    require(workload.roles.count == 1);
    pod_spec_release(workload.roles.items[0].spec);
    workload.roles.items[0].spec = spec_of_pod(pod);
    workload.admitted = pod->admitted;
    if (pod->progress > POD_STARTED)
        workload.outcome = pod->progress == POD_SUCCEEDED ? OUTCOME_SUCCEEDED : OUTCOME_FAILED;
    else if (pod->deleting)
        workload.outcome = OUTCOME_DELETED;
    engine_put_workload(engine, &workload);
}

static void tell_of_pod(const struct yard *yard, const struct yard_pod *pod)
{
    struct engine *engine = yard->engine;
    if (pod->object && pod->object->order.restraint == RESTRAINT_BARE)
        tell_of_bare_pod(engine, pod);
    if (pod->is_gone) {
        engine_remove_pod(engine, pod->uid);
        return;
    }
    engine_put_pod(engine, &(struct pod_info){
                               .uid = xstrdup(pod->uid),
                               .ns = xstrdup("team"),
                               .name = xstrdup(pod->name),
                               .owner = pod->object ? xstrdup(pod->family) : NULL,
                               .role = pod->object ? role_name(pod->object, pod->role) : NULL,
                               .rank = -1,
                               .spec = spec_of_pod(pod),
                               .node = node_name(pod->node),
                               .nominated_node = node_name(pod->nominated),
                               .admitted = pod->admitted,
                               .progress = pod->progress,
                               .gated = pod->gated,
                               .rejected = pod->rejected,
                               .deleting = pod->deleting,
                               .ready = pod->progress == POD_STARTED && !yard->pods_are_unready});
}

static void tell_of_object(struct yard *yard, const struct yard_object *object)
{
    if (object->order.restraint == RESTRAINT_BARE) {
        ARRAY_EACH (pod, &yard->pods)
            (*pod)->is_news |= (*pod)->object == object;
    } else if (object->is_gone) {
        engine_remove_workload(yard->engine, object->uid);
    } else {
        struct workload workload = workload_of(object);
        engine_put_workload(yard->engine, &workload);
    }
}

/* Newest first, so that an engine which takes this order for arrival is found out. */
bool yard_tell_engine(struct yard *yard)
{
    bool any = false;
    for (size_t i = yard->objects.count; i-- > 0;) {
        struct yard_object *object = yard->objects.items[i];
        any |= object->is_news;
        if (object->is_news)
            tell_of_object(yard, object);
        object->is_news = false;
    }
    for (size_t i = yard->pods.count; i-- > 0;) {
        struct yard_pod *pod = yard->pods.items[i];
        any |= pod->is_news;
        if (pod->is_news)
            tell_of_pod(yard, pod);
        pod->is_news = false;
    }
    return any;
}
