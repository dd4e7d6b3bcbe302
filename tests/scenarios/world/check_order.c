/* Who may start: the order of the line, and the terms of the JobQueue. */
#include "kube/names.h"
#include "tests/scenarios/world/invariants.h"
#include "tests/scenarios/world/prospect.h"

#define GPU "nvidia.com/gpu"

static bool goes_before(const struct world *world, const json_t *a, const json_t *b)
{
    if (tally_priority(world, a) != tally_priority(world, b))
        return tally_priority(world, a) > tally_priority(world, b);
    return strcmp(object_annotation(a, STAMP_SUBMITTED), object_annotation(b, STAMP_SUBMITTED)) < 0;
}

static bool is_on_the_move(const struct gang_record *record)
{
    return record->progress.setback == SETBACK_MOVED && record->progress.claimed_at;
}

/* The first that is Waiting, and not for a new budget, its group or the gang it was moved for. */
static const json_t *find_head(struct world *world, const char *ns)
{
    const json_t *head = NULL;
    struct queue_report report = muster_report(world, ns);
    ARRAY_EACH (gang, &report.gangs) {
        if (!head && gang->standing.state == GANG_WAITING &&
            gang->standing.reason != REASON_BUDGET && gang->standing.reason != REASON_GROUP_LIMIT &&
            !is_on_the_move(muster_record(world, gang->uid)))
            head = objects_find_uid(&world->watches.seen, KIND_JOB, gang->name, gang->uid);
    }
    queue_report_free(&report);
    return head;
}

/* Such a gang may be in the head's way, since it leaves when asked. */
static bool has_yielding_guests(const struct world *world)
{
    ARRAY_EACH (record, &world->daemon.records) {
        if (record->progress.is_guest && job_json_preemptible_is(tally_job(world, record), "true"))
            return true;
    }
    return false;
}

void check_order(struct world *world, const struct gang_record *record)
{
    const json_t *head = find_head(world, record->ns);
    if (!head || !goes_before(world, head, tally_job(world, record)))
        return;
    if (field_is(tally_queue(world, record->ns), "spec.ordering", "Strict"))
        world_fail(world, "%s has passed %s in a Strict queue", record->name, name_of(head));
    if (prospect_is_exact(world, head) && !has_yielding_guests(world) &&
        prospect_earliest(world, head, NULL) > prospect_earliest(world, head, record))
        world_fail(world, "%s has passed %s, and delays it", record->name, name_of(head));
}

/* The first pool that selects the node, or NULL. */
static const json_t *pool_of(const json_t *queue, const json_t *node)
{
    EACH_ITEM (pool, field(queue, "spec.pools")) {
        bool selects = true;
        const char *key;
        json_t *value;
        json_object_foreach (field(pool, "nodeSelector"), key, value)
            selects &= text_equal(object_label(node, key), json_string_value(value));
        if (selects)
            return pool;
    }
    return NULL;
}

/* The limit on GPUs in the pool, or in the whole queue if that is NULL. */
static void check_limit(struct world *world, const struct gang_record *record,
                        const struct gang_record *before, const json_t *pool)
{
    const json_t *queue = tally_queue(world, record->ns);
    const json_t *limit = json_object_get(field(pool ? pool : field(queue, "spec"), "limit"), GPU);
    if (!limit || !model_request(tally_slot_pod(world, record->uid)).of[DIMENSION_GPU])
        return;
    int64_t there_is = 0, held = 0, new_slots = 0;
    EACH_OBJECT (node, &world->watches.seen, KIND_NODE) {
        if (pool && pool_of(queue, node) != pool)
            continue;
        there_is += model_allocatable(node).of[DIMENSION_GPU];
        held += tally_share(world, record->ns, name_of(node), TALLY_LEAST).of[DIMENSION_GPU];
        new_slots +=
            tally_slots(record, name_of(node)) - (before ? tally_slots(before, name_of(node)) : 0);
    }
    int64_t most = json_is_string(limit)
                       ? there_is * strtoll(json_string_value(limit), NULL, 10) / 100
                       : json_integer_value(limit);
    if (new_slots > 0 && held > most)
        world_fail(world, "with %s, %s holds %d GPUs under a limit of %d", record->name, record->ns,
                   (int)held, (int)most);
}

static void check_group(struct world *world, const struct gang_record *record)
{
    const json_t *job = tally_job(world, record);
    const char *limit = object_annotation(job, MUSTER_PREFIX "group-limit");
    int64_t running = 0;
    ARRAY_EACH (other, &world->daemon.records)
        running += limit && record_has_slots(other) && text_equal(other->ns, record->ns) &&
                   text_equal(object_annotation(tally_job(world, other), MUSTER_PREFIX "group"),
                              object_annotation(job, MUSTER_PREFIX "group"));
    if (limit && running > strtoll(limit, NULL, 10))
        world_fail(world, "%s is admitted beyond its group's limit", record->name);
}

void check_terms(struct world *world, const struct gang_record *record,
                 const struct gang_record *before)
{
    const json_t *queue = tally_queue(world, record->ns);
    int64_t running = 0;
    ARRAY_EACH (other, &world->daemon.records)
        running += record_has_slots(other) && text_equal(other->ns, record->ns);
    if (!before && (field_true(queue, "spec.paused") ||
                    running > field_integer(queue, "spec.maxRunning", INT64_MAX)))
        world_fail(world, "%s is admitted to a queue that is paused or full", record->name);
    if (!before)
        check_group(world, record);
    check_limit(world, record, before, NULL);
    EACH_ITEM (pool, field(queue, "spec.pools"))
        check_limit(world, record, before, pool);
}
