/*
 * A CronJob is never queued, but its Jobs are. It hands them only the annotations of its
 * jobTemplate, so its own are copied there; and a mistake is refused now, not at each run.
 */
#include "base/text.h"
#include "controller/webhook/hearing.h"
#include "kube/annotations.h"
#include "kube/json.h"
#include "kube/kinds/cronjob.h"
#include "kube/kinds/job.h"
#include "kube/rules/defaults.h"

#define JOB_TEMPLATE "spec.jobTemplate"
#define LAST_APPLIED "kubectl.kubernetes.io/last-applied-configuration"

/* So that the copies follow a change or a removal. What the manifest itself has there stays. */
static void take_back_copies(json_t *cron_job, const json_t *old)
{
    const char *last_applied = object_annotation(cron_job, LAST_APPLIED);
    json_t *manifest = last_applied ? json_loads(last_applied, 0, NULL) : NULL;
    json_t *job = field(cron_job, JOB_TEMPLATE);
    json_t *handed_down = field(old, "metadata.annotations");
    const char *key;
    json_t *value;
    json_object_foreach (handed_down, key, value) {
        const char *copy = json_string_value(value);
        if (text_starts_with(key, MUSTER_PREFIX) && text_equal(object_annotation(job, key), copy) &&
            !object_annotation(field(manifest, JOB_TEMPLATE), key))
            object_annotate(job, key, NULL);
    }
    json_decref(manifest);
}

static void hand_down(json_t *cron_job)
{
    json_t *job = cronjob_next_job(cron_job);
    json_t *annotations = field(job, "metadata.annotations");
    if (annotations)
        field_set(cron_job, JOB_TEMPLATE ".metadata.annotations", json_incref(annotations));
    json_decref(job);
}

/* As the webhook would complete it. NULL for a NULL CronJob, or a Job that would not be queued. */
static json_t *foresee_job(const struct hearing *hearing, const json_t *cron_job)
{
    if (!cron_job)
        return NULL;
    json_t *job = cronjob_next_job(cron_job);
    struct strings warnings = {0};
    struct error left_to_its_creation;
    peers_translate(&hearing->terms->peers, &job_kind, job, NULL, &warnings, &left_to_its_creation);
    strings_free(&warnings);
    if (!hearing->terms->queues_all && !annotations_ask_for_queue(job)) {
        json_decref(job);
        return NULL;
    }
    struct charter charter = rulebook_charter(hearing->terms->rules, hearing->ns);
    defaults_apply(&charter, &job_kind, job, NULL);
    return job;
}

static bool check_rules(struct hearing *hearing)
{
    struct charter charter = rulebook_charter(hearing->terms->rules, hearing->ns);
    if (!charter_has_rules(&charter))
        return true;
    json_t *before = foresee_job(hearing, hearing->old);
    struct hearing job = {.terms = hearing->terms,
                          .kind = &job_kind,
                          .ns = hearing->ns,
                          .object = foresee_job(hearing, hearing->object),
                          .old = before};
    bool allowed = !job.object || hearing_check_rules(&job);
    hearing->refusal = job.refusal;
    json_decref(job.object);
    json_decref(before);
    return allowed;
}

bool hear_cron_job(struct hearing *hearing)
{
    take_back_copies(hearing->object, hearing->old);
    hand_down(hearing->object);
    struct hearing job = {.kind = &job_kind,
                          .object = field(hearing->object, JOB_TEMPLATE),
                          .old = field(hearing->old, JOB_TEMPLATE)};
    bool allowed = annotations_check_changes(job.object, job.old, &job.refusal) &&
                   (!annotations_ask_for_queue(job.object) || hearing_check_no_node_named(&job));
    hearing->refusal = job.refusal;
    return allowed && check_rules(hearing);
}
