/* Each decision is judged by what the engine had been told when it made it. */
#include "kube/names.h"
#include "queue/audit.h"
#include "tests/scenarios/world/invariants.h"
#include "tests/scenarios/world/tally.h"

static bool is_released(const struct gang_record *record)
{
    return record->progress.phase == PHASE_RELEASED || record->progress.phase == PHASE_RUNNING;
}

static bool is_guarded(const struct world *world)
{
    return world->daemon.config.handoff != HANDOFF_UNGUARDED;
}

static bool is_direct(const struct world *world)
{
    return world->daemon.config.handoff == HANDOFF_DIRECT;
}

/* Taken over from its stamps and pods after the records were lost, rather than decided. */
static bool is_adoption(const struct gang_record *before, const json_t *job)
{
    return !before->name && object_annotation(job, STAMP_ADMITTED) &&
           !field_true(job, "spec.suspend");
}

static bool is_new_booking(const struct gang_record *before, const struct gang_record *record)
{
    return record_has_slots(record) &&
           (!record_has_slots(before) || before->progress.admitted != record->progress.admitted);
}

/* A slot that follows its pod to another node is no decision of Muster's. */
static bool has_strayed_to(struct world *world, const char *job_uid, const char *node)
{
    json_auto_t *pods = objects_owned_by(&world->watches.seen, job_uid);
    EACH_ITEM (pod, pods) {
        if (text_equal(pod_json_node(pod), node) && !text_equal(pod_json_nomination(pod), node) &&
            !pod_json_is_over(pod))
            return true;
    }
    return false;
}

/* A node that a group may add is called GROUP+NUMBER. */
static bool is_prospect(struct world *world, const char *name)
{
    EACH_ITEM (group, tally_node_groups(world)) {
        const char *prefix = field_text(group, "name");
        size_t length = strlen(prefix);
        if (text_starts_with(name, prefix) && name[length] == '+')
            return strtol(name + length + 1, NULL, 10) <= field_integer(group, "maxNodes", 0);
    }
    return false;
}

static bool may_release_on_quota(struct world *world)
{
    EACH_ITEM (group, tally_node_groups(world)) {
        if (field_is(group, "method", "Release"))
            return true;
    }
    return false;
}

static void check_node(struct world *world, const struct gang_record *record, const char *name)
{
    if (is_prospect(world, name))
        return;
    const json_t *node = objects_find(&world->watches.seen, KIND_NODE, name);
    const json_t *pod = tally_slot_pod(world, record->uid);
    if (!node || !model_accepts(node, world_notes(world, record->uid)->booked_pod))
        world_fail(world, "%s is booked on %s, which cannot take it", record->name, name);
    struct load others = tally_node(world, name, TALLY_LEAST);
    model_add(&others, model_request(pod), -1);
    if (model_room(node, others, pod) == 0)
        world_fail(world, "%s overbooks node %s", record->name, name);
}

static void check_admission(struct world *world, const struct gang_record *record,
                            const json_t *job)
{
    if (text_equal(object_annotation(job, MUSTER_PREFIX "hold"), "true") ||
        (text_equal(object_annotation(job, STAMP_STATE), "Held") &&
         field_true(job, "spec.suspend")) ||
        job_json_outcome(job))
        world_fail(world, "%s is admitted though it is held or over", record->name);
    if ((int64_t)record->slots.count < tally_minimum(world, job))
        world_fail(world, "%s is admitted in part", record->name);
    ARRAY_EACH (slot, &record->slots) {
        if (!slot->node)
            world_fail(world, "%s is admitted with a member that has no node", record->name);
    }
    struct error error;
    if (tally_empty_slots(world, record, NULL, TALLY_LEAST) > 0 &&
        !tally_quotas_allow(world, tally_slot_pod(world, record->uid), 0, TALLY_LEAST, &error))
        world_fail(world, "%s overbooks %s", record->name, error.text);
    check_order(world, record);
    check_terms(world, record, NULL);
}

/* For a take-back that is not an eviction. */
static void check_take_back(struct world *world, const struct gang_record *before,
                            const json_t *job)
{
    json_auto_t *pods = objects_owned_by(&world->watches.seen, before->uid);
    int64_t running = 0;
    EACH_ITEM (pod, pods)
        running += field_is(pod, "status.phase", "Running") && pod_json_is_active(pod);
    if (running > 0 && running >= tally_slots(before, NULL) &&
        object_annotation(job, STAMP_ADMITTED) && !field_true(job, "spec.suspend"))
        world_fail(world, "%s is taken back though all of it runs", before->name);
}

/* A gang that is found with a gate already off, or stamped Running, was released before. */
static void check_release(struct world *world, const json_t *job)
{
    json_auto_t *pods = objects_owned_by(&world->watches.seen, uid_of(job));
    int64_t ready = 0;
    EACH_ITEM (pod, pods) {
        if (pod_json_is_active(pod) && !pod_json_is_gated(pod))
            return;
        ready += pod_json_is_active(pod) &&
                 (is_direct(world) || pod_json_nomination(pod) || may_release_on_quota(world)) &&
                 json_array_size(field(pod, "spec.schedulingGates")) == 1;
    }
    const struct gang_record *record = muster_record(world, uid_of(job));
    if (ready < tally_slots(record, NULL) &&
        !text_equal(object_annotation(job, STAMP_STATE), "Running"))
        world_fail(world, "%s is released when only %d members are nominated and ready",
                   name_of(job), (int)ready);
}

static void note_booking(struct world *world, const struct gang_record *before)
{
    const struct gang_record *record = muster_record(world, before->uid);
    const json_t *job = record ? tally_job(world, record) : NULL;
    if (!job)
        return;
    struct notes *notes = world_notes(world, record->uid);
    if (job_json_minimum(job))
        notes->booked_members = MAX_OF(notes->booked_members, record->slots.count);
    if (!is_new_booking(before, record))
        return;
    notes->admitted_at = record->progress.admitted;
    json_decref(notes->booked_pod);
    notes->booked_pod = tally_expected_pod(world, job);
    if (!notes->booked_pod)
        notes->booked_pod = model_template_pod(job);
    notes->booked_members =
        MAX_OF(record->slots.count, is_adoption(before, job) ? notes->booked_members : 0);
}

static void check_save(struct world *world, const struct gang_record *before)
{
    const struct gang_record *record = muster_record(world, before->uid);
    const json_t *job = record ? tally_job(world, record) : NULL;
    if (job && is_guarded(world) && is_released(record) && !is_released(before))
        check_release(world, job);
    if (job && is_adoption(before, job) && record->progress.phase == PHASE_STOPPING &&
        record->progress.setback == SETBACK_NONE)
        world_fail(world, "%s is stopped only because its record was lost", record->name);
    if (!job || is_adoption(before, job))
        return;
    if (record_has_slots(before) && record->progress.phase == PHASE_STOPPING &&
        record->progress.setback < SETBACK_PREEMPTED)
        check_take_back(world, before, job);
    if (!record_has_slots(record))
        return;
    if (is_new_booking(before, record))
        check_admission(world, record, job);
    else if (record->slots.count > before->slots.count)
        check_terms(world, record, before);
    if (record->slots.count > world_notes(world, record->uid)->booked_members)
        world_fail(world, "%s has more slots than it was admitted with", record->name);
    if (!is_guarded(world) && !is_new_booking(before, record))
        return;
    ARRAY_EACH (slot, &record->slots) {
        if (slot->node && tally_slots(record, slot->node) > tally_slots(before, slot->node) &&
            tally_empty_slots(world, record, slot->node, TALLY_LEAST) >
                tally_empty_slots(world, before, slot->node, TALLY_LEAST) &&
            !has_strayed_to(world, record->uid, slot->node))
            check_node(world, record, slot->node);
    }
}

static void check_ungate(struct world *world, const struct write *write)
{
    const json_t *pod = objects_find_uid(&world->watches.seen, KIND_POD, write->name, write->uid);
    const struct gang_record *record = muster_record(world, field_text(pod_json_owner(pod), "uid"));
    if (!record || !is_released(record))
        world_fail(world, "%s is ungated without a saved release", write->name);
    bool is_aimed = is_direct(world) ? write->node != NULL : pod_json_nomination(pod) != NULL;
    if (is_guarded(world) && !is_aimed && !may_release_on_quota(world))
        world_fail(world, "%s is ungated without a node to go to", write->name);
}

static void check_member_eviction(struct world *world, const struct write *write)
{
    const json_t *pod = objects_find_uid(&world->watches.seen, KIND_POD, write->name, write->uid);
    const struct gang_record *record = muster_record(world, field_text(pod_json_owner(pod), "uid"));
    const json_t *job = record ? tally_job(world, record) : NULL;
    if (!field(job, "spec.podFailurePolicy") ||
        tally_slots(record, NULL) < tally_minimum(world, job))
        world_fail(world, "%s is evicted, though its Job cannot spare it", write->name);
}

static void check_job_write(struct world *world, const struct write *write)
{
    const struct gang_record *record = muster_record(world, write->uid);
    const json_t *job = objects_find_uid(&world->watches.seen, KIND_JOB, write->name, write->uid);
    if (write->kind == WRITE_RESUME &&
        (!record || !record_has_slots(record) || record->progress.admitted != write->admitted))
        world_fail(world, "%s is resumed before its booking is saved", write->name);
    bool is_excused = write->kind == WRITE_MEMO && (write->memo.met || write->memo.claimed ||
                                                    object_annotation(job, STAMP_CLAIMED));
    if (!is_excused && field_true(job, "spec.suspend") && !object_annotation(job, STAMP_STATE) &&
        !object_annotation(job, STAMP_ADMITTED) &&
        (!record || record->progress.phase == PHASE_QUEUED))
        world_fail(world, "%s is written to while it only waits", write->name);
}

static void check_request(struct world *world, const struct write *write)
{
    const struct gang_record *record = muster_record(world, write->uid);
    size_t asked = 0;
    ARRAY_EACH (set, &write->order->pod_sets)
        asked += set->count;
    if (!record || !record_has_slots(record) || asked != record->slots.count)
        world_fail(world, "nodes are asked for, but not for all of a saved booking");
}

void check_step(struct world *world, const struct effects *effects)
{
    struct error error;
    if (!engine_audit(world->daemon.engine, &error))
        world_fail(world, "the engine's totals differ from a recount: %s", error.text);
    ARRAY_EACH (before, &effects->saves)
        note_booking(world, before);
    ARRAY_EACH (before, &effects->saves)
        check_save(world, before);
    ARRAY_EACH (write, &effects->writes) {
        if (write->kind == WRITE_UNGATE)
            check_ungate(world, write);
        else if (write->kind == WRITE_EVICT)
            check_member_eviction(world, write);
        else if (write->kind == WRITE_ASK_FOR_NODES)
            check_request(world, write);
        else if (write_target_kind(write) == KIND_JOB)
            check_job_write(world, write);
    }
    check_evictions(world, effects);
    ARRAY_EACH (notice, &effects->notices)
        check_discretion(world, notice->ns, notice->message);
}

void check_ending(struct world *world, const struct gang_ending *ending)
{
    const json_t *job = tally_job(world, &ending->record);
    const char *outcome = ending->outcome == OUTCOME_SUCCEEDED ? "Complete" : "Failed";
    if (job && !text_equal(job_json_outcome(job), outcome))
        world_fail(world, "%s is recorded as %s, but its Job does not say so", ending->record.name,
                   outcome_name(ending->outcome));
    world_notes(world, ending->record.uid)->ending = ending->outcome;
}

void check_applied_write(struct world *world, const struct write *write)
{
    if (write->order)
        return;
    const char *owner = write->uid;
    if (write_target_kind(write) == KIND_POD)
        owner =
            field_text(pod_json_owner(objects_find(&world->objects, KIND_POD, write->name)), "uid");
    if (!owner)
        world_fail(world, "%s is written to, though it is not queued", write->name);
    struct notes *notes = world_notes(world, owner);
    text_separate(&notes->writes, " ");
    text_add(&notes->writes, write_kind_names[write->kind]);
    if (write->kind == WRITE_RESUME) {
        text_separate(&world->admitted, " ");
        text_add(&world->admitted, write->name);
    }
    json_auto_t *pods = objects_owned_by(&world->objects, owner);
    size_t released = 0;
    EACH_ITEM (pod, pods)
        released += pod_json_is_active(pod) && !pod_json_is_gated(pod);
    if (write->kind == WRITE_UNGATE && released > notes->booked_members)
        world_fail(world, "with %s, %zu pods are released of a gang of %zu", write->name, released,
                   notes->booked_members);
}
