#include "tests/scenarios/world/prospect.h"

static instant_t declared_end(const struct world *world, const struct gang_record *record)
{
    duration_t runtime = job_json_runtime(tally_job(world, record));
    instant_t since = record->progress.running_since;
    return runtime ? (since ? since : world->now) + runtime : INSTANT_NEVER;
}

static void add_slots(struct world *world, struct load *used, const struct gang_record *record,
                      const char *node)
{
    if (record && tally_slots(record, node) > 0)
        model_add(used, model_request(tally_slot_pod(world, record->uid)),
                  tally_slots(record, node));
}

bool prospect_fits(struct world *world, const json_t *job, struct prospect prospect)
{
    json_auto_t *pod = tally_expected_pod(world, job);
    int64_t room = 0;
    EACH_OBJECT (node, &world->watches.seen, KIND_NODE) {
        if (!pod || !model_accepts(node, pod))
            continue;
        struct load used = tally_node(world, name_of(node), TALLY_WITHOUT_QUEUED_WORK);
        add_slots(world, &used, prospect.with, name_of(node));
        ARRAY_EACH (record, &world->daemon.records) {
            if (record != prospect.without && declared_end(world, record) > prospect.at)
                add_slots(world, &used, record, name_of(node));
        }
        room += model_room(node, used, pod);
    }
    return room >= tally_minimum(world, job);
}

instant_t prospect_earliest(struct world *world, const json_t *job,
                            const struct gang_record *without)
{
    if (prospect_fits(world, job, (struct prospect){.without = without}))
        return world->now;
    instant_t earliest = INSTANT_NEVER;
    ARRAY_EACH (record, &world->daemon.records) {
        instant_t end = record_has_slots(record) ? declared_end(world, record) : INSTANT_NEVER;
        if (end < earliest &&
            prospect_fits(world, job, (struct prospect){.at = end, .without = without}))
            earliest = end;
    }
    return earliest;
}

static bool is_in_doubt(const struct world *world, const struct gang_record *record)
{
    ARRAY_EACH (slot, &record->slots) {
        if (!slot->node)
            return true;
    }
    return record->progress.waits_with_pods ||
           (record_has_slots(record) && declared_end(world, record) <= world->now);
}

bool prospect_is_exact(struct world *world, const json_t *job)
{
    const char *ns = namespace_of(job);
    json_t *terms = field(tally_queue(world, ns), "spec");
    bool exact = json_object_size(terms) == (field(terms, "ordering") ? 1 : 0) && !world->sidecar &&
                 !tally_has_maintenance(world);
    EACH_OBJECT (quota, &world->watches.seen, KIND_QUOTA)
        exact &= !text_equal(namespace_of(quota), ns);
    EACH_OBJECT (pod, &world->watches.seen, KIND_POD)
        exact &= !pod_json_is_deleting(pod);
    ARRAY_EACH (record, &world->daemon.records) {
        bool waits = record->progress.phase == PHASE_QUEUED ||
                     (!record_has_slots(record) && record->progress.phase_since < world->now);
        exact &= !is_in_doubt(world, record) && (!waits || text_equal(record->ns, ns));
    }
    return exact;
}
