/* kube-scheduler without preemption. It honours nominations as the real one does. */
#include "tests/scenarios/world/actors.h"
#include "tests/scenarios/world/api.h"
#include "tests/scenarios/world/model.h"

#define RETRY_DELAY SECOND

static int64_t priority_of(const json_t *pod)
{
    return field_integer(pod, "spec.priority", 0);
}

static bool fits(const struct world *world, const json_t *node, const json_t *pod)
{
    if (!node || !model_accepts(node, pod))
        return false;
    struct load used = {0};
    EACH_OBJECT (other, &world->objects, KIND_POD) {
        const char *place = pod_json_node(other);
        if (!place && other != pod && priority_of(other) >= priority_of(pod))
            place = pod_json_nomination(other);
        if (text_equal(place, name_of(node)) && !pod_json_is_over(other))
            model_add(&used, model_request(other), 1);
    }
    return model_room(node, used, pod) > 0;
}

static const json_t *choose_node(const struct world *world, const json_t *pod)
{
    const json_t *nominated = objects_find(&world->objects, KIND_NODE, pod_json_nomination(pod));
    if (fits(world, nominated, pod))
        return nominated;
    EACH_OBJECT (node, &world->objects, KIND_NODE) {
        if (fits(world, node, pod))
            return node;
    }
    return NULL;
}

static void schedule(struct world *world, const json_t *pod)
{
    struct notes *notes = world_notes(world, uid_of(pod));
    const json_t *node = choose_node(world, pod);
    bool same_verdict = !node && notes->rejected_at && !pod_json_nomination(pod);
    if (same_verdict || !world_reached(world, notes->rejected_at + RETRY_DELAY))
        return;
    json_t *changed = json_deep_copy(pod);
    json_t *verdict = json_pack("{s:s, s:s}", "type", "PodScheduled", "status", "True");
    if (node) {
        set_at(changed, "spec nodeName", json_string(name_of(node)));
    } else {
        notes->rejected_at = world->now;
        set_at(changed, "status nominatedNodeName", NULL);
        set_at(verdict, "status", json_string("False"));
        set_at(verdict, "reason", json_string("Unschedulable"));
        set_at(verdict, "message", json_string("no nodes are available"));
    }
    set_at(changed, "status conditions", json_pack("[o]", verdict));
    apiserver_store(world, changed);
}

void act_as_scheduler(struct world *world)
{
    json_auto_t *pending = json_array();
    EACH_OBJECT (pod, &world->objects, KIND_POD) {
        if (pod_json_node(pod) || !pod_json_is_active(pod) ||
            json_array_size(field(pod, "spec.schedulingGates")) > 0)
            continue;
        size_t at = json_array_size(pending);
        while (at > 0 && priority_of(json_array_get(pending, at - 1)) < priority_of(pod))
            at--;
        json_array_insert(pending, at, pod);
    }
    EACH_ITEM (pod, pending)
        schedule(world, pod);
}
