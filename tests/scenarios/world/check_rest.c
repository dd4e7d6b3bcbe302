/* Once Muster has seen everything, its reports must be true and nothing may be left undone. */
#include "kube/names.h"
#include "tests/scenarios/world/invariants.h"
#include "tests/scenarios/world/tally.h"

static void check_gpus(struct world *world)
{
    int64_t total = 0, least = 0, most = 0;
    EACH_OBJECT (node, &world->objects, KIND_NODE) {
        int64_t has = model_allocatable(node).of[DIMENSION_GPU];
        int64_t used = tally_node(world, name_of(node), TALLY_LEAST).of[DIMENSION_GPU];
        total += has;
        least += MIN_OF(used, has);
        most += tally_node(world, name_of(node), TALLY_MOST).of[DIMENSION_GPU];
    }
    struct gpu_summary summary = engine_gpu_summary(world->daemon.engine);
    int64_t in_use = (int64_t)(summary.in_use / AMOUNT_UNIT);
    if (summary.total != total * AMOUNT_UNIT || in_use < least || in_use > most)
        world_fail(world, "Muster counts %d of %d GPUs in use, but %d to %d of %d are", (int)in_use,
                   (int)(summary.total / AMOUNT_UNIT), (int)least, (int)most, (int)total);
}

/* The model knows one kind of GPU, and no other device. */
static bool is_modelled(const json_t *job)
{
    const char *key;
    json_t *value;
    json_object_foreach (field(job, "metadata.annotations"), key, value) {
        if (text_starts_with(key, MUSTER_PREFIX "gpu-"))
            return false;
    }
    const json_t *container = json_array_get(field(job, "spec.template.spec.containers"), 0);
    json_object_foreach (field(container, "resources.limits"), key, value) {
        if (strchr(key, '/') && !text_equal(key, "nvidia.com/gpu"))
            return false;
    }
    return true;
}

/*
 * The model sizes a gang by its template and assumes that it has no pods. The engine may have
 * learnt of a sidecar, and it charges the quotas of an annotated class besides. Nor does the model
 * know one GPU from another.
 */
static bool is_plain(const struct world *world, const json_t *job)
{
    json_auto_t *pods = objects_owned_by(&world->objects, uid_of(job));
    return is_modelled(job) && !world->sidecar && json_array_size(pods) == 0 &&
           field_true(job, "spec.suspend") &&
           !object_annotation(job, MUSTER_PREFIX "priority-class");
}

/* Only a name with a digit in it can be told from a word. */
void check_discretion(struct world *world, const char *ns, const char *text)
{
    for (size_t length; text && *text; text += length + (text[length] != 0)) {
        length = strcspn(text, " ,;:");
        const json_t *job = json_object_getn(world->objects.by_name[KIND_JOB], text, length);
        if (job && strcspn(text, "0123456789") < length && !text_equal(namespace_of(job), ns))
            world_fail(world, "%s is told of %s, which is another team's", ns, name_of(job));
    }
}

static bool others_wait(const struct world *world, const char *ns)
{
    ARRAY_EACH (record, &world->daemon.records) {
        if (record->progress.phase == PHASE_QUEUED && !text_equal(record->ns, ns))
            return true;
    }
    return false;
}

/* The pods above its minimum need quota too, also before they exist. */
static bool has_elastic_job(const struct world *world, const char *ns)
{
    EACH_OBJECT (job, &world->objects, KIND_JOB) {
        if (text_equal(namespace_of(job), ns) && !job_json_outcome(job) &&
            object_annotation(job, MUSTER_PREFIX "min-members"))
            return true;
    }
    return false;
}

/* Whether something besides nodes and quotas may keep it from starting. */
static bool has_excuse(const struct world *world, const char *ns, enum reason reason)
{
    const json_t *spec = field(tally_queue(world, ns), "spec");
    bool has_pools = field(spec, "pools") != NULL;
    switch (reason) {
    case REASON_RESERVED:
    case REASON_PREEMPTING:
        return others_wait(world, ns) || tally_has_maintenance(world) || spec ||
               world->daemon.config.defragment;
    case REASON_QUOTA:
        return has_elastic_job(world, ns);
    case REASON_LIMIT:
        return field(spec, "limit") || has_pools;
    case REASON_BUDGET:
        return field(spec, "budgets") || has_pools;
    case REASON_MAX_RUNNING:
        return field(spec, "maxRunning") != NULL;
    case REASON_GROUP_LIMIT:
        return true;
    case REASON_PAUSED:
        return spec != NULL;
    default:
        return has_pools;
    }
}

static void check_standing(struct world *world, const struct gang_report *gang)
{
    const struct standing *standing = &gang->standing;
    const json_t *job = objects_find_uid(&world->objects, KIND_JOB, gang->name, gang->uid);
    if (!job || job_json_outcome(job))
        world_fail(world, "%s is over, yet still reported", gang->name);
    if (standing->state <= GANG_BLOCKED && (standing->reason == REASON_NONE || !standing->message))
        world_fail(world, "%s does not say why it waits", gang->name);
    const char *const texts[] = {standing->message,  standing->nodes.detail, standing->quota.detail,
                                 gang->last_setback, gang->estimate_note,    gang->eviction.detail};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        check_discretion(world, namespace_of(job), texts[i]);
    if (!is_plain(world, job) || tally_node_groups(world))
        return;
    bool is_excused = has_excuse(world, namespace_of(job), standing->reason);
    if (gang->position == 1 && !is_excused && tally_job_fits(world, job, TALLY_MOST))
        world_fail(world, "%s is first in line and fits, but waits: %s", gang->name,
                   standing->message);
    if (gang->position == 1 && !tally_job_fits(world, job, TALLY_WITHOUT_QUEUED_WORK))
        world_fail(world, "%s can never fit, yet holds up its line: %s", gang->name,
                   standing->message);
    if (standing->state == GANG_BLOCKED && standing->reason != REASON_INVALID &&
        standing->reason != REASON_POLICY && !is_excused &&
        tally_job_fits(world, job, TALLY_WITHOUT_QUEUED_WORK))
        world_fail(world, "%s is Blocked, but would fit in time: %s", gang->name,
                   standing->message);
}

static void check_reports(struct world *world)
{
    size_t reported = 0, unfinished = 0;
    struct strings namespaces = engine_namespaces(world->daemon.engine);
    ARRAY_EACH (ns, &namespaces) {
        struct queue_report report = muster_report(world, *ns);
        uint32_t totals[COUNT_OF(report.totals)] = {0};
        ARRAY_EACH (gang, &report.gangs) {
            totals[gang->standing.state]++;
            if (gang->position != (gang->standing.state == GANG_WAITING ? totals[GANG_WAITING] : 0))
                world_fail(world, "%s is given position %u", gang->name, gang->position);
            check_standing(world, gang);
        }
        if (memcmp(totals, report.totals, sizeof totals) != 0)
            world_fail(world, "the totals of %s differ from its list of gangs", *ns);
        reported += report.gangs.count;
        queue_report_free(&report);
    }
    strings_free(&namespaces);
    EACH_OBJECT (job, &world->objects, KIND_JOB)
        unfinished += !job_json_outcome(job);
    if (reported != unfinished || world->daemon.records.count != unfinished)
        world_fail(world, "%zu Jobs are unfinished, but %zu are reported and %zu saved", unfinished,
                   reported, world->daemon.records.count);
}

void check_at_rest(struct world *world)
{
    check_gpus(world);
    check_reports(world);
}
