/* The operators, the scheduler and the kubelet. */
#include <stdio.h>

#include "tests/scenarios/yard/yard.h"

static bool has_quota_for(const struct yard *yard, uint32_t gpus)
{
    ARRAY_EACH (pod, &yard->pods)
        gpus += !(*pod)->is_gone && (*pod)->progress <= POD_STARTED ? (*pod)->gpus : 0;
    return !yard->quota_gpus || gpus <= yard->quota_gpus;
}

/* A pod keeps its name from its replacement until it has gone. True if all of them have started. */
static bool create_role(struct yard *yard, struct yard_object *object, const struct yard_role *role,
                        uint32_t replica)
{
    bool have_started = true;
    for (uint32_t i = role->done; i < role->pods + role->wanted; i++) {
        char name[48];
        if (object->order.replicas)
            snprintf(name, sizeof name, "%s-%u-%s%u", object->order.name, replica, role->name, i);
        else
            snprintf(name, sizeof name, "%s-%s%u", object->order.name, role->name, i);
        const struct yard_pod *pod = yard_pod_named(yard, name);
        if ((!pod || pod->is_gone) && has_quota_for(yard, role->gpus))
            pod = yard_add_pod(yard, object, role, name, replica);
        have_started &= pod && !pod->deleting && pod->progress != POD_PENDING;
    }
    return have_started;
}

static bool is_stopped(const struct yard_object *object)
{
    return object->suspended && !object->is_deaf;
}

static bool is_unwanted(const struct yard_pod *pod)
{
    const struct yard_object *object = pod->object;
    const char *replica = strchr(pod->family, '/');
    if (object->order.replicas && strtoul(replica + 1, NULL, 10) >= object->order.replicas)
        return true;
    return is_stopped(object) && pod->progress <= POD_STARTED;
}

static void operate(struct yard *yard, struct yard_object *object)
{
    ARRAY_EACH (pod, &yard->pods) {
        if ((*pod)->object == object && !(*pod)->deleting && is_unwanted(*pod))
            yard_delete_pod(*pod);
    }
    for (uint32_t replica = 0; !is_stopped(object) && replica < MAX_OF(object->order.replicas, 1);
         replica++) {
        bool earlier_run = true;
        for (const struct yard_role *role = object->order.roles; role->name; role++) {
            if (!role->later || (earlier_run && !yard->later_roles_are_paused))
                earlier_run &= create_role(yard, object, role, replica);
        }
    }
}

static bool has_room(const struct yard *yard, int node, const struct yard_pod *wanting)
{
    uint32_t gpus = wanting->gpus;
    ARRAY_EACH (each, &yard->pods) {
        const struct yard_pod *pod = *each;
        bool holds =
            pod->node ? pod->node == node : pod->nominated == node && node != wanting->nominated;
        gpus += holds && !pod->is_gone && pod->progress <= POD_STARTED ? pod->gpus : 0;
    }
    return gpus <= yard->gpus_per_node;
}

static void schedule(const struct yard *yard, struct yard_pod *pod)
{
    if (pod->nominated && has_room(yard, pod->nominated, pod))
        pod->node = pod->nominated;
    for (int node = 1; !pod->node && !pod->is_pinned && node <= yard->nodes; node++)
        pod->node = has_room(yard, node, pod) ? node : 0;
    pod->is_news |= pod->node || !pod->rejected;
    pod->rejected = !pod->node;
}

/* Each change to a pod is seen before the next is made. */
static void tend(const struct yard *yard, struct yard_pod *pod)
{
    if (pod->is_gone || pod->is_news)
        return;
    if (pod->deleting)
        pod->is_gone = pod->is_news = !pod->lingers;
    else if (pod->node && pod->progress == POD_PENDING)
        yard_end_pod(pod, POD_STARTED);
    else if (!pod->node && !pod->gated && pod->progress == POD_PENDING &&
             !yard->scheduler_is_paused)
        schedule(yard, pod);
}

void yard_act(struct yard *yard)
{
    ARRAY_EACH (object, &yard->objects) {
        if ((*object)->order.restraint != RESTRAINT_BARE && !(*object)->is_gone &&
            !(*object)->outcome)
            operate(yard, *object);
    }
    ARRAY_EACH (pod, &yard->pods)
        tend(yard, *pod);
}
