#include "cli/act/traces.h"

#include "kube/json.h"
#include "kube/kinds/job.h"
#include "kube/names.h"
#include "kube/path.h"
#include "kube/records.h"
#include "kube/watch.h"

struct trail {
    bool uid_is_known;
    char *uid;
    enum outcome outcome;
};

static enum outcome outcome_of_event(const json_t *event)
{
    static const char *const failures[] = {"BackoffLimitExceeded", "DeadlineExceeded",
                                           "PodFailurePolicy", "MaxFailedIndexesExceeded",
                                           "FailedIndexes"};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        if (field_is(event, "reason", failures[i]))
            return OUTCOME_FAILED;
    }
    return field_is(event, "reason", "Completed") ? OUTCOME_SUCCEEDED : OUTCOME_NONE;
}

/* The Job controller names each Event after its Job and the time, so they are listed in order. */
static void on_event(const json_t *event, void *context)
{
    struct trail *trail = context;
    if (!field_is(event, "source.component", "job-controller"))
        return;
    if (!text_equal(field_text(event, "involvedObject.uid"), trail->uid)) {
        if (trail->uid_is_known)
            return;
        replace_string(&trail->uid, field_text(event, "involvedObject.uid"));
        trail->outcome = OUTCOME_NONE;
    }
    if (trail->outcome == OUTCOME_NONE)
        trail->outcome = outcome_of_event(event);
}

static void follow_events(const struct cluster *cluster, const char *ns, const char *name,
                          struct trail *trail)
{
    char *collection = kube_path("v1", ns, "events", NULL);
    char *escaped = kube_escape(name);
    char *path = xasprintf("%s?fieldSelector=involvedObject.kind%%3DJob,involvedObject.name%%3D%s",
                           collection, escaped);
    kube_list(cluster->client, path, &(struct kube_listener){.put = on_event, .context = trail});
    free(path);
    free(escaped);
    free(collection);
}

static enum outcome look_in_history(const struct cluster *cluster, const char *ns,
                                    const struct target *target, const char *uid)
{
    char *path = kube_path(JOBQUEUE_API_VERSION, ns, HISTORY_PLURAL, JOBQUEUE_NAME);
    struct kube_response response =
        kube_call(cluster->client, &(struct kube_request){.path = path});
    struct gang_endings endings = {0};
    queue_history_decode(response.body, &endings);
    const struct gang_ending *latest = NULL;
    ARRAY_EACH (ending, &endings) {
        const struct gang_record *record = &ending->record;
        bool is_it =
            uid ? text_equal(record->uid, uid) : target_matches(target, record->kind, record->name);
        if (is_it && (!latest || ending->ended > latest->ended))
            latest = ending;
    }
    enum outcome outcome = latest ? latest->outcome : OUTCOME_NONE;
    gang_endings_free(&endings);
    json_decref(response.body);
    free(path);
    return outcome;
}

enum outcome traces_outcome(const struct cluster *cluster, const char *ns,
                            const struct target *target, const char *uid)
{
    struct trail trail = {.uid_is_known = uid != NULL, .uid = xstrdup(uid)};
    if (!target->kind || target->kind == &job_kind)
        follow_events(cluster, ns, target->name, &trail);
    if (trail.outcome == OUTCOME_NONE)
        trail.outcome = look_in_history(cluster, ns, target, trail.uid);
    free(trail.uid);
    return trail.outcome;
}
