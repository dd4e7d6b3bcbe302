/* Every node's kubelet, and the collector of pods whose node has gone. */
#include "tests/scenarios/world/actors.h"
#include "tests/scenarios/world/api.h"

static void set_state(struct world *world, const json_t *pod, const char *phase, json_t *state)
{
    json_t *changed = json_deep_copy(pod);
    set_at(changed, "status phase", json_string(phase));
    set_at(changed, "status containerStatuses",
           json_pack("[{s:s, s:o}]", "name", "main", "state", state));
    apiserver_store(world, changed);
}

void act_end_pod(struct world *world, const json_t *pod, const char *phase)
{
    set_state(world, pod, phase,
              json_pack("{s:{s:i}}", "terminated", "exitCode", text_equal(phase, "Failed")));
}

static duration_t time_in(struct world *world, const json_t *pod, const char *annotation)
{
    const char *text = object_annotation(pod, annotation);
    duration_t duration = 0;
    struct error error;
    if (text && !duration_parse(text, &duration, &error))
        world_fail(world, "pod %s: %s", name_of(pod), error.text);
    return duration;
}

static void run(struct world *world, const json_t *pod, struct notes *notes)
{
    if (!notes->bound_at)
        notes->bound_at = world->now;
    if (notes->started_at) {
        if (object_annotation(pod, POD_RUN_TIME) &&
            world_reached(world, notes->started_at + time_in(world, pod, POD_RUN_TIME)))
            act_end_pod(world, pod, "Succeeded");
    } else if (world_reached(world, notes->bound_at + time_in(world, pod, POD_PULL_TIME))) {
        notes->started_at = world->now;
        set_state(world, pod, "Running",
                  json_pack("{s:{s:s}}", "running", "startedAt", instant_format(world->now).text));
    } else {
        set_state(world, pod, "Pending",
                  json_pack("{s:{s:s, s:s}}", "waiting", "reason", "ImagePullBackOff", "message",
                            "Back-off pulling image"));
    }
}

/* A bound pod reaches a final phase before it goes; a Job's stays until the Job has counted it. */
static void terminate(struct world *world, const json_t *pod, const struct notes *notes)
{
    if (pod_json_node(pod) && !pod_json_is_over(pod)) {
        bool exits_well = notes->started_at && object_annotation(pod, POD_EXITS_WELL);
        if (!object_annotation(pod, POD_IS_STUCK) && world_reached(world, notes->gone_at))
            act_end_pod(world, pod, exits_well ? "Succeeded" : "Failed");
    } else if (!pod_json_owner(pod) || notes->finalized) {
        apiserver_remove(world, pod);
    }
}

void act_as_kubelet(struct world *world)
{
    EACH_OBJECT (pod, &world->objects, KIND_POD) {
        struct notes *notes = world_notes(world, uid_of(pod));
        const char *node = pod_json_node(pod);
        if (pod_json_is_deleting(pod))
            terminate(world, pod, notes);
        else if (node && !objects_find(&world->objects, KIND_NODE, node))
            apiserver_delete(world, pod);
        else if (node && !pod_json_is_over(pod))
            run(world, pod, notes);
    }
}
