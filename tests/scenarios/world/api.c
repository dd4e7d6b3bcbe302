#include "tests/scenarios/world/api.h"

#include "kube/names.h"
#include "kube/provisioning.h"
#include "kube/stamps.h"
#include "tests/scenarios/world/model.h"

#define ANNOTATION "metadata annotations "

/* A Job is stamped before Muster can see it, though the clock stands still. */
#define ADMISSION_TIME (10 * MILLISECOND)

void apiserver_store(struct world *world, json_t *object)
{
    const json_t *old = objects_find(&world->objects, kind_of(object), name_of(object));
    if (old && json_equal(old, object)) {
        json_decref(object);
        return;
    }
    if (!old) {
        json_t *uid = json_sprintf("uid-%zu", world->notes.count);
        world_notes(world, json_string_value(uid));
        set_at(object, "metadata uid", uid);
        set_at(object, "metadata creationTimestamp",
               json_string(instant_format(world->now / SECOND * SECOND).text));
    }
    if (!json_equal(field(old, "spec"), field(object, "spec")))
        set_at(object, "metadata generation",
               json_integer(field_integer(old, "metadata.generation", 0) + 1));
    set_at(object, "metadata resourceVersion", json_sprintf("%lld", (long long)++world->version));
    objects_put(&world->objects, object);
    watches_announce(world, object, false);
    json_decref(object);
}

void apiserver_set(struct world *world, const json_t *object, const char *path, json_t *value)
{
    json_t *copy = json_deep_copy(objects_find(&world->objects, kind_of(object), name_of(object)));
    set_at(copy, path, value);
    apiserver_store(world, copy);
}

void apiserver_remove(struct world *world, const json_t *object)
{
    json_t *last = objects_find(&world->objects, kind_of(object), name_of(object));
    watches_announce(world, last, true);
    objects_remove(&world->objects, last);
}

void apiserver_delete(struct world *world, const json_t *object)
{
    if (kind_of(object) != KIND_POD) {
        apiserver_remove(world, object);
        return;
    }
    struct notes *notes = world_notes(world, uid_of(object));
    if (notes->gone_at)
        return;
    notes->gone_at =
        world->now + field_integer(object, "spec.terminationGracePeriodSeconds", 0) * SECOND;
    apiserver_set(world, object, "metadata deletionTimestamp",
                  json_string(instant_format(notes->gone_at).text));
}

void apiserver_disrupt(struct world *world, const json_t *pod)
{
    world_notes(world, uid_of(pod))->disrupted = true;
    apiserver_delete(world, pod);
}

static void add_to_spec(json_t *spec, const char *list, json_t *item)
{
    if (!field(spec, list))
        set_at(spec, list, json_array());
    json_array_append_new(field(spec, list), item);
}

void apiserver_remove_gates(json_t *pod, bool ours)
{
    json_t *gates = field(pod, "spec.schedulingGates");
    for (size_t i = json_array_size(gates); i-- > 0;) {
        if (field_is(json_array_get(gates, i), "name", MUSTER_GATE) == ours)
            json_array_remove(gates, i);
    }
}

static void admit_job(struct world *world, json_t *job)
{
    const json_t *old = objects_find(&world->objects, KIND_JOB, name_of(job));
    if (!old) {
        world->last_submitted = MAX_OF(world->last_submitted + 1, world->now - ADMISSION_TIME);
        if (!object_annotation(job, STAMP_SUBMITTED))
            set_at(job, ANNOTATION STAMP_SUBMITTED,
                   json_string(instant_format(world->last_submitted).text));
        set_at(job, ANNOTATION STAMP_SUBMITTER, json_string("ada"));
        set_at(job, "spec suspend", json_true());
        add_to_spec(field(job, "spec.template.spec"), "schedulingGates",
                    json_pack("{s:s}", "name", MUSTER_GATE));
        if (job_json_minimum(job) && field_is(job, "spec.template.spec.restartPolicy", "Never"))
            set_at(job, "spec podFailurePolicy rules",
                   json_pack("[{s:s, s:[{s:s}]}]", "action", "Ignore", "onPodConditions", "type",
                             "DisruptionTarget"));
    } else if (field_true(old, "spec.suspend") && !field_true(job, "spec.suspend")) {
        set_at(job, "spec suspend", json_true());
        set_at(job, ANNOTATION STAMP_ADMITTED, NULL);
        set_at(job, ANNOTATION STAMP_STATE, NULL);
    }
}

/* The quota's `status.used` with the pod added, or NULL if that is too much. */
static json_t *used_with(const json_t *quota, const json_t *pod, struct error *error)
{
    json_t *used = json_object(), *hard = field(quota, "status.hard"), *most;
    const char *key;
    json_object_foreach (hard, key, most) {
        int64_t cost = model_quota_cost(quota, key, pod);
        int64_t total = model_amount(field(quota, "status.used"), key) + cost;
        if (cost > 0 && total > model_amount(hard, key)) {
            error_format(error, "exceeded quota: %s, limited: %s=%s", name_of(quota), key,
                         json_string_value(most));
            json_decref(used);
            return NULL;
        }
        json_object_set_new(used, key, model_quantity(key, total));
    }
    return used;
}

static bool admit_pod(struct world *world, json_t *pod, struct error *error)
{
    json_t *spec = field(pod, "spec");
    if (pod_json_owner(pod) && world->sidecar)
        add_to_spec(spec, "containers", json_deep_copy(world->sidecar));
    if (pod_json_owner(pod) && world->foreign_gate)
        add_to_spec(spec, "schedulingGates", json_pack("{s:O}", "name", world->foreign_gate));
    if (!model_default_pod(&world->objects, pod, error))
        return false;
    EACH_OBJECT (quota, &world->objects, KIND_QUOTA) {
        json_auto_t *used = used_with(quota, pod, error);
        if (!used)
            return false;
    }
    EACH_OBJECT (quota, &world->objects, KIND_QUOTA) {
        if (field(quota, "status"))
            apiserver_set(world, quota, "status used", used_with(quota, pod, error));
    }
    set_at(pod, "status phase", json_string("Pending"));
    if (json_array_size(field(spec, "schedulingGates")) > 0)
        set_at(pod, "status conditions",
               json_pack("[{s:s, s:s, s:s}]", "type", "PodScheduled", "status", "False", "reason",
                         "SchedulingGated"));
    return true;
}

bool apiserver_apply(struct world *world, json_t *object, struct error *error)
{
    if (kind_of(object) == KIND_JOB)
        admit_job(world, object);
    if (kind_of(object) == KIND_POD && !uid_of(object) && !admit_pod(world, object, error)) {
        json_decref(object);
        return false;
    }
    apiserver_store(world, object);
    return true;
}

static void confine(json_t *pod, const struct write *write)
{
    struct write_request request = write_request_for(write);
    json_t *affinity = field(request.body, "spec.affinity.nodeAffinity");
    if (affinity)
        set_at(pod, "spec affinity nodeAffinity", json_deep_copy(affinity));
    write_request_free(&request);
}

static void patch_job(json_t *job, const struct write *write)
{
    if (write->kind == WRITE_RESUME || write->kind == WRITE_SUSPEND)
        set_at(job, "spec suspend", json_boolean(write->kind == WRITE_SUSPEND));
    json_auto_t *stamps = stamps_patch(write);
    overlay(field(job, "metadata.annotations"), stamps);
}

static void patch(json_t *object, const struct write *write)
{
    if (write->kind == WRITE_NOMINATE) {
        set_at(object, "status nominatedNodeName", json_string(write->node));
    } else if (write->kind == WRITE_UNGATE) {
        if (pod_json_is_gated(object))
            confine(object, write);
        apiserver_remove_gates(object, true);
    } else if (write->kind != WRITE_INQUIRE) {
        patch_job(object, write);
    }
}

static enum write_result evict(struct world *world, const json_t *pod)
{
    EACH_OBJECT (budget, &world->objects, KIND_DISRUPTION_BUDGET) {
        if (field_is(budget, "spec.selector.matchLabels." JOB_NAME_LABEL,
                     object_label(pod, JOB_NAME_LABEL)) &&
            field_is(pod, "status.phase", "Running") &&
            field_integer(budget, "status.disruptionsAllowed", 0) == 0)
            return WRITE_FAILED;
    }
    apiserver_disrupt(world, pod);
    return WRITE_DONE;
}

/* Its templates are left out. */
static void write_provisioning(struct world *world, const struct write *write)
{
    const json_t *old = objects_find(&world->objects, KIND_PROVISIONING, write->name);
    if (old && write->kind == WRITE_WITHDRAW_REQUEST)
        apiserver_remove(world, old);
    if (old || write->kind == WRITE_WITHDRAW_REQUEST)
        return;
    struct write_request request = provisioning_request_for(write, provisioning_steps(write) - 1);
    set_at(request.body, "metadata namespace", json_string(write->ns));
    apiserver_store(world, json_incref(request.body));
    write_request_free(&request);
}

enum write_result apiserver_write(struct world *world, const struct write *write)
{
    if (write->order) {
        write_provisioning(world, write);
        return WRITE_DONE;
    }
    enum object_kind kind = write_target_kind(write);
    const json_t *old = objects_find_uid(&world->objects, kind, write->name, write->uid);
    if (!old || (kind == KIND_JOB && write->kind != WRITE_INQUIRE &&
                 !field_is(old, "metadata.resourceVersion", write->version)))
        return WRITE_OUTDATED;
    if (write->kind == WRITE_EVICT)
        return evict(world, old);
    json_t *object = json_deep_copy(old);
    patch(object, write);
    apiserver_store(world, object);
    return WRITE_DONE;
}
