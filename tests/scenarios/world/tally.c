#include "tests/scenarios/world/tally.h"

#include "kube/names.h"

const json_t *tally_job(const struct world *world, const struct gang_record *record)
{
    return objects_find_uid(&world->watches.seen, KIND_JOB, record->name, record->uid);
}

const json_t *tally_queue(const struct world *world, const char *ns)
{
    return objects_find(&world->watches.seen, KIND_JOB_QUEUE, ns);
}

bool tally_has_maintenance(const struct world *world)
{
    EACH_OBJECT (node, &world->watches.seen, KIND_NODE) {
        if (object_annotation(node, MUSTER_PREFIX "maintenance"))
            return true;
    }
    return false;
}

bool record_has_slots(const struct gang_record *record)
{
    return record->progress.phase != PHASE_QUEUED && record->progress.phase != PHASE_STOPPING;
}

json_t *tally_expected_pod(struct world *world, const json_t *job)
{
    json_auto_t *pod = model_template_pod(job);
    struct error error;
    return model_default_pod(&world->watches.seen, pod, &error) ? json_incref(pod) : NULL;
}

const json_t *tally_slot_pod(struct world *world, const char *job_uid)
{
    const json_t *found = world_notes(world, job_uid)->booked_pod;
    json_auto_t *pods = objects_owned_by(&world->watches.seen, job_uid);
    EACH_ITEM (pod, pods) {
        const json_t *job =
            objects_find(&world->watches.seen, KIND_JOB, field_text(pod_json_owner(pod), "name"));
        if (pod_json_is_active(pod) && pod_json_is_gated(pod) && !field_true(job, "spec.suspend"))
            found = pod;
    }
    return found;
}

int64_t tally_members(struct world *world, const json_t *job)
{
    json_auto_t *pods = objects_owned_by(&world->watches.seen, uid_of(job));
    int64_t succeeded = 0;
    EACH_ITEM (pod, pods)
        succeeded += field_is(pod, "status.phase", "Succeeded") && !pod_json_is_deleting(pod);
    return model_members(job, MAX_OF(succeeded, field_integer(job, "status.succeeded", 0)));
}

int64_t tally_minimum(struct world *world, const json_t *job)
{
    int64_t members = tally_members(world, job), minimum = job_json_minimum(job);
    return minimum ? MIN_OF(minimum, members) : members;
}

int64_t tally_slots(const struct gang_record *record, const char *node)
{
    int64_t count = 0;
    ARRAY_EACH (slot, &record->slots)
        count += !node || text_equal(slot->node, node);
    return count;
}

int64_t tally_empty_slots(struct world *world, const struct gang_record *record, const char *node,
                          enum tally_mode mode)
{
    int64_t empty = tally_slots(record, node);
    if (empty == 0 || mode == TALLY_WITHOUT_QUEUED_WORK)
        return 0;
    json_auto_t *pods = objects_owned_by(&world->watches.seen, record->uid);
    EACH_ITEM (pod, pods) {
        bool fills = mode == TALLY_MOST ? pod_json_is_active(pod) : !pod_json_is_over(pod);
        empty -= fills && (!node || text_equal(pod_json_node(pod), node));
    }
    return MAX_OF(empty, 0);
}

/* Pods that wait in line for a foreign gate outlast all other queued work. */
static bool is_counted(struct world *world, const json_t *pod, enum tally_mode mode)
{
    if (mode != TALLY_WITHOUT_QUEUED_WORK)
        return !pod_json_is_over(pod);
    const char *owner = field_text(pod_json_owner(pod), "uid");
    const struct gang_record *record = owner ? muster_record(world, owner) : NULL;
    return pod_json_is_active(pod) && (!owner || (record && record->progress.waits_with_pods));
}

/* A member's nomination is counted through its slot, for as long as it has one. */
static bool nomination_counts(struct world *world, const json_t *pod, enum tally_mode mode)
{
    const char *owner = field_text(pod_json_owner(pod), "uid");
    if (mode != TALLY_MOST)
        return !owner && pod_json_is_active(pod);
    const struct gang_record *record = owner ? muster_record(world, owner) : NULL;
    return !record || record->slots.count == 0 || pod_json_is_deleting(pod);
}

struct load tally_node(struct world *world, const char *node, enum tally_mode mode)
{
    return tally_share(world, NULL, node, mode);
}

struct load tally_share(struct world *world, const char *ns, const char *node, enum tally_mode mode)
{
    struct load used = {0};
    EACH_OBJECT (pod, &world->watches.seen, KIND_POD) {
        if (ns && !text_equal(namespace_of(pod), ns))
            continue;
        const char *place = pod_json_node(pod);
        if (!place && nomination_counts(world, pod, mode))
            place = pod_json_nomination(pod);
        if (text_equal(place, node) && is_counted(world, pod, mode))
            model_add(&used, model_request(pod), 1);
    }
    ARRAY_EACH (record, &world->daemon.records) {
        int64_t empty = tally_empty_slots(world, record, node, mode);
        if (empty > 0 && (!ns || text_equal(record->ns, ns)))
            model_add(&used, model_request(tally_slot_pod(world, record->uid)), empty);
    }
    return used;
}

static int64_t quota_use(struct world *world, const json_t *quota, const char *key,
                         enum tally_mode mode)
{
    int64_t use = 0;
    EACH_OBJECT (pod, &world->watches.seen, KIND_POD) {
        if (is_counted(world, pod, mode))
            use += model_quota_cost(quota, key, pod);
    }
    if (mode != TALLY_WITHOUT_QUEUED_WORK)
        use = MAX_OF(use, model_amount(field(quota, "status.used"), key));
    ARRAY_EACH (record, &world->daemon.records) {
        int64_t empty = tally_empty_slots(world, record, NULL, mode);
        if (empty > 0)
            use += empty * model_quota_cost(quota, key, tally_slot_pod(world, record->uid));
    }
    return use;
}

/* After an edit the API server enforces the old limit until the status has the new one. */
static int64_t quota_limit(const json_t *quota, const char *key)
{
    const json_t *enforced = field(quota, "status.hard");
    int64_t limit = model_amount(field(quota, "spec.hard"), key);
    return json_object_get(enforced, key) ? MIN_OF(limit, model_amount(enforced, key)) : limit;
}

bool tally_quotas_allow(struct world *world, const json_t *pod, int64_t more, enum tally_mode mode,
                        struct error *error)
{
    EACH_OBJECT (quota, &world->watches.seen, KIND_QUOTA) {
        json_t *hard = field(quota, "spec.hard"), *most;
        const char *key;
        json_object_foreach (hard, key, most) {
            int64_t cost = model_quota_cost(quota, key, pod);
            if (cost > 0 &&
                quota_use(world, quota, key, mode) + more * cost > quota_limit(quota, key))
                return FAIL(error, "%s in quota %s", key, name_of(quota));
        }
    }
    return true;
}

bool tally_job_fits(struct world *world, const json_t *job, enum tally_mode mode)
{
    json_auto_t *pod = tally_expected_pod(world, job);
    int64_t members = tally_minimum(world, job), room = 0;
    struct error error;
    if (!pod || !tally_quotas_allow(world, pod, members, mode, &error))
        return false;
    EACH_OBJECT (node, &world->watches.seen, KIND_NODE) {
        if (model_accepts(node, pod))
            room += model_room(node, tally_node(world, name_of(node), mode), pod);
    }
    return room >= members;
}

int64_t tally_priority(const struct world *world, const json_t *job)
{
    const char *class = object_annotation(job, MUSTER_PREFIX "priority-class");
    return model_priority(&world->watches.seen,
                          class ? class : field_text(job, "spec.template.spec.priorityClassName"));
}

json_t *tally_node_groups(const struct world *world)
{
    return field(objects_find(&world->watches.seen, KIND_QUEUE_CONFIG, "default"),
                 "spec.nodeGroups");
}
