/* The Job controller: waves, retries with back-off, suspension and resizing, and its status. */
#include "tests/scenarios/world/actors.h"
#include "tests/scenarios/world/api.h"
#include "tests/scenarios/world/model.h"

#define INDEX_ANNOTATION "batch.kubernetes.io/job-completion-index"
#define MAX_INDEXES 64

static bool is_indexed(const json_t *job)
{
    return field_is(job, "spec.completionMode", "Indexed");
}

static uint64_t index_bit(const json_t *pod)
{
    const char *index = object_annotation(pod, INDEX_ANNOTATION);
    return index ? UINT64_C(1) << strtoul(index, NULL, 10) : 0;
}

static duration_t doubled(duration_t first, int64_t times, duration_t most)
{
    return MIN_OF(first << MIN_OF(times, 10), most);
}

/* The only policy here is the webhook's, which ignores disruptions. */
static bool has_failure_policy(const json_t *job)
{
    return field(job, "spec.podFailurePolicy") != NULL;
}

/* A pod that someone else deletes counts as failed at once, or with a failure policy when it is. */
static void count_pod(struct world *world, const json_t *job, const json_t *pod)
{
    struct notes *notes = world_notes(world, uid_of(job));
    struct notes *pod_notes = world_notes(world, uid_of(pod));
    if (pod_notes->counted || pod_json_is_active(pod) ||
        (has_failure_policy(job) && pod_json_node(pod) && !pod_json_is_over(pod)))
        return;
    pod_notes->counted = world->busy = true;
    if (field_is(pod, "status.phase", "Succeeded")) {
        notes->succeeded++;
        notes->done_indexes |= index_bit(pod);
    } else if (pod_notes->disrupted && has_failure_policy(job)) {
        notes->create_after = world->now + 10 * SECOND;
    } else if (field(job, "spec.backoffLimitPerIndex")) {
        notes->failed++;
        notes->failed_indexes |= index_bit(pod);
    } else {
        notes->create_after = world->now + doubled(10 * SECOND, notes->failed++, 10 * MINUTE);
    }
}

static bool has_failed(const json_t *job, const struct notes *notes)
{
    return !field(job, "spec.backoffLimitPerIndex") &&
           notes->failed > field_integer(job, "spec.backoffLimit", 6);
}

static int64_t pods_wanted(const json_t *job, const struct notes *notes, int64_t active)
{
    int64_t width = field_integer(job, "spec.parallelism", 1);
    if (has_failed(job, notes) || job_json_outcome(job))
        return 0;
    if (!field(job, "spec.completions"))
        return notes->succeeded > 0 ? active : width;
    int64_t left = field_integer(job, "spec.completions", 0) - notes->succeeded -
                   __builtin_popcountll(notes->failed_indexes);
    return MAX_OF(MIN_OF(width, left), 0);
}

static json_t *active_pods(const struct world *world, const json_t *job)
{
    json_t *pods = objects_owned_by(&world->objects, uid_of(job));
    for (size_t i = json_array_size(pods); i-- > 0;) {
        if (!pod_json_is_active(json_array_get(pods, i)))
            json_array_remove(pods, i);
    }
    return pods;
}

static int progress_of(const json_t *pod)
{
    return (pod_json_node(pod) != NULL) + field_is(pod, "status.phase", "Running");
}

/* Those that have got least far go first, then the newest. None counts as a failure. */
static void delete_surplus(struct world *world, json_t *active, int64_t surplus)
{
    for (int progress = 0; progress <= 2; progress++) {
        for (size_t i = json_array_size(active); i-- > 0 && surplus > 0;) {
            const json_t *pod = json_array_get(active, i);
            if (progress_of(pod) != progress)
                continue;
            struct notes *notes = world_notes(world, uid_of(pod));
            notes->counted = notes->finalized = true;
            apiserver_delete(world, pod);
            surplus--;
        }
    }
}

/* After a refusal it backs off, until the Job's spec changes. */
static bool create_pod(struct world *world, const json_t *job, uint64_t *taken_indexes)
{
    struct notes *notes = world_notes(world, uid_of(job));
    int64_t generation = field_integer(job, "metadata.generation", 0);
    if (!world_reached(world, notes->create_after) ||
        (generation == notes->refused_generation && !world_reached(world, notes->refused_until)))
        return false;
    json_t *pod = model_template_pod(job);
    set_at(pod, "metadata name", json_sprintf("%s-%d", name_of(job), (int)notes->pods_made));
    if (is_indexed(job)) {
        set_at(pod, "metadata annotations " INDEX_ANNOTATION,
               json_sprintf("%d", __builtin_ctzll(~*taken_indexes)));
        *taken_indexes |= index_bit(pod);
    }
    if (!apiserver_apply(world, pod, &notes->refusal)) {
        world_trace(world, "    a pod of %s is refused: %s", name_of(job), notes->refusal.text);
        notes->refused_generation = generation;
        notes->refused_until = world->now + doubled(SECOND, notes->refusals++, MINUTE);
        world->busy = true;
        return false;
    }
    notes->pods_made++;
    notes->refusals = 0;
    notes->create_after = world->now + world->creation_lag;
    return true;
}

void act_double_pod(struct world *world, const json_t *pod)
{
    const json_t *owner = pod_json_owner(pod);
    uint64_t other_indexes = ~index_bit(pod);
    if (!create_pod(world, objects_find(&world->objects, KIND_JOB, field_text(owner, "name")),
                    &other_indexes))
        world_fail(world, "%s could not be doubled", name_of(pod));
}

static void manage(struct world *world, const json_t *job)
{
    const struct notes *notes = world_notes(world, uid_of(job));
    json_auto_t *pods = objects_owned_by(&world->objects, uid_of(job));
    EACH_ITEM (pod, pods)
        count_pod(world, job, pod);
    json_auto_t *active = active_pods(world, job);
    int64_t count = (int64_t)json_array_size(active);
    int64_t wanted = field_true(job, "spec.suspend") ? 0 : pods_wanted(job, notes, count);
    delete_surplus(world, active, count - wanted);
    uint64_t taken_indexes = notes->done_indexes | notes->failed_indexes;
    EACH_ITEM (pod, pods) {
        bool awaits_end =
            has_failure_policy(job) && pod_json_is_deleting(pod) && !pod_json_is_over(pod);
        count += awaits_end;
        taken_indexes |= awaits_end || pod_json_is_active(pod) ? index_bit(pod) : 0;
    }
    while (count < wanted && create_pod(world, job, &taken_indexes))
        count++;
}

static bool is_dormant(struct world *world, const json_t *job)
{
    return field_true(job, "spec.suspend") && world_notes(world, uid_of(job))->pods_made == 0;
}

void act_as_job_controller(struct world *world)
{
    EACH_OBJECT (job, &world->objects, KIND_JOB) {
        if (!is_dormant(world, job))
            manage(world, job);
    }
    EACH_OBJECT (pod, &world->objects, KIND_POD) {
        const json_t *owner = pod_json_owner(pod);
        if (owner && !objects_find_uid(&world->objects, KIND_JOB, field_text(owner, "name"),
                                       field_text(owner, "uid"))) {
            world_notes(world, uid_of(pod))->finalized = true;
            apiserver_delete(world, pod);
        }
    }
}

static json_t *index_list(uint64_t indexes)
{
    struct text list = {0};
    for (int i = 0; i < MAX_INDEXES; i++) {
        if (indexes >> i & 1) {
            text_separate(&list, ",");
            text_printf(&list, "%d", i);
        }
    }
    json_t *value = indexes ? json_string(text_string(&list)) : NULL;
    text_free(&list);
    return value;
}

static const char *outcome_of(const json_t *job, const struct notes *notes, size_t active)
{
    if (job_json_outcome(job))
        return job_json_outcome(job);
    if (has_failed(job, notes))
        return "Failed";
    int64_t ended = notes->succeeded + __builtin_popcountll(notes->failed_indexes);
    if (active > 0 || ended < field_integer(job, "spec.completions", 1))
        return NULL;
    return notes->failed_indexes ? "Failed" : "Complete";
}

static void write_status(struct world *world, const json_t *job)
{
    const struct notes *notes = world_notes(world, uid_of(job));
    json_auto_t *pods = objects_owned_by(&world->objects, uid_of(job));
    size_t active = 0;
    EACH_ITEM (pod, pods) {
        struct notes *pod_notes = world_notes(world, uid_of(pod));
        active += !pod_notes->counted;
        world->busy |= pod_notes->counted && !pod_notes->finalized;
        pod_notes->finalized = pod_notes->counted;
    }
    json_t *status = json_pack("{s:i, s:i, s:i, s:o*, s:o*}", "active", (int)active, "succeeded",
                               (int)notes->succeeded, "failed", (int)notes->failed,
                               "completedIndexes", index_list(notes->done_indexes), "failedIndexes",
                               index_list(notes->failed_indexes));
    const char *outcome = outcome_of(job, notes, active);
    if (outcome)
        set_at(status, "conditions", json_pack("[{s:s, s:s}]", "type", outcome, "status", "True"));
    if (json_equal(status, field(job, "status")))
        json_decref(status);
    else
        apiserver_set(world, job, "status", status);
}

void act_as_job_status_writer(struct world *world)
{
    EACH_OBJECT (job, &world->objects, KIND_JOB) {
        if (!is_dormant(world, job))
            write_status(world, job);
    }
}
