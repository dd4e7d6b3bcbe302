#include "kube/kinds/job.h"

#include <ctype.h>

#include "kube/decode/parts.h"
#include "kube/json.h"
#include "kube/kinds/role.h"

#define COMPLETION_INDEX "batch.kubernetes.io/job-completion-index"
#define FAILURE_RULES "spec.podFailurePolicy.rules"
#define EVICTED_CONDITION "DisruptionTarget"

enum {
    MOST_FAILURE_RULES = 20 /* that the API server takes */
};

static void find_templates(const struct workload_kind *kind, const json_t *object,
                           struct pod_templates *templates)
{
    (void)kind;
    if (json_is_object(field(object, "spec.template.spec")))
        pod_templates_add(templates, NULL, "/spec/template");
}

static bool read_index(const char **at, int64_t *index)
{
    if (!isdigit((unsigned char)**at))
        return false;
    char *end;
    *index = strtoll(*at, &end, 10);
    *at = end;
    return *index <= INT32_MAX;
}

static bool read_range(const char **at, int64_t *first, int64_t *last)
{
    if (!read_index(at, first))
        return false;
    *last = *first;
    if (**at != '-')
        return true;
    (*at)++;
    return read_index(at, last) && *last >= *first;
}

/* Of a rising list such as "1,3-5". Indexes that a shrunken Job no longer has do not count. */
static uint32_t count_indexes(const struct cursor *root, const char *path, uint32_t completions)
{
    struct cursor list = cursor_at(root, path);
    int64_t count = 0;
    int64_t previous = -1;
    for (const char *at = cursor_text(&list, "", ""); *at; at += *at == ',') {
        int64_t first;
        int64_t last;
        if (!read_range(&at, &first, &last) || first <= previous) {
            cursor_complain(&list, "must be a rising list of indexes such as 1,3-5");
            break;
        }
        count += MAX_OF(0, MIN_OF(last + 1, (int64_t)completions) - first);
        previous = last;
    }
    return (uint32_t)count;
}

static uint32_t read_count(const struct cursor *root, const char *path, uint32_t fallback)
{
    return (uint32_t)cursor_integer(root, path, 0, INT32_MAX, fallback);
}

static void read_counts(const struct cursor *root, struct role_info *role)
{
    static const char *const modes[] = {"", "NonIndexed", "Indexed"};
    const json_t *job = root->value;
    role->width = read_count(root, "spec.parallelism", 1);
    role->counts_down = field(job, "spec.completions") || !field(job, "spec.parallelism");
    role->completions = role->counts_down ? read_count(root, "spec.completions", 1) : 0;
    if (text_equal(modes[CURSOR_CHOICE(root, "spec.completionMode", modes)], "Indexed")) {
        role->succeeded = count_indexes(root, "status.completedIndexes", role->completions);
        role->completions -= count_indexes(root, "status.failedIndexes", role->completions);
    } else {
        /* The Job controller lists a finished pod here first, and counts it a write later. */
        const json_t *uncounted = field(job, "status.uncountedTerminatedPods.succeeded");
        role->succeeded =
            read_count(root, "status.succeeded", 0) + (uint32_t)json_array_size(uncounted);
    }
}

void job_read_role(const struct cursor *job, struct role_info *role)
{
    read_counts(job, role);
    struct cursor template = cursor_at(job, "spec.template");
    role_read_template(&template, role);
}

/* The first rule that matches a pod decides, so only the very first is sure to. */
static bool ignores_evictions(const json_t *job)
{
    const json_t *rule = json_array_get(field(job, FAILURE_RULES), 0);
    size_t index;
    json_t *pattern;
    json_array_foreach (field(rule, "onPodConditions"), index, pattern) {
        if (field_is(pattern, "type", EVICTED_CONDITION) &&
            (!field_text(pattern, "status") || field_is(pattern, "status", "True")))
            return field_is(rule, "action", "Ignore");
    }
    return false;
}

static void add_eviction_rule(json_t *job)
{
    json_t *rules = field(job, FAILURE_RULES);
    if (json_array_size(rules) >= MOST_FAILURE_RULES)
        return;
    json_t *spec = field(job, "spec");
    if (!json_is_array(rules)) {
        rules = json_array();
        json_object_set_new(spec, "podFailurePolicy", json_pack("{so}", "rules", rules));
    }
    json_array_insert_new(rules, 0,
                          json_pack("{ss s[{ss ss}]}", "action", "Ignore", "onPodConditions",
                                    "type", EVICTED_CONDITION, "status", "True"));
}

static void allow_shedding(json_t *job, const json_t *old)
{
    if ((old && !ignores_evictions(old)) ||
        !field_is(job, "spec.template.spec.restartPolicy", "Never"))
        return;
    if (!ignores_evictions(job))
        add_eviction_rule(job);
    /* The only value that is valid beside a failure policy. Without one, the default differs. */
    if (field(job, "spec.podReplacementPolicy"))
        json_object_set_new(field(job, "spec"), "podReplacementPolicy", json_string("Failed"));
}

static bool read_roles(const struct workload_kind *kind, const json_t *object,
                       struct workload *workload, struct error *error)
{
    (void)kind;
    struct cursor root = cursor_root(object, error);
    job_read_role(&root, ARRAY_ADD(&workload->roles));
    workload->sheds_members = ignores_evictions(object);
    workload_read_deadline(&root, "spec.activeDeadlineSeconds", workload);
    return cursor_ok(&root);
}

static enum outcome read_outcome(const struct workload_kind *kind, const json_t *object)
{
    (void)kind;
    if (condition_holds(object, "Failed") || condition_holds(object, "FailureTarget"))
        return OUTCOME_FAILED;
    if (condition_holds(object, "Complete") || condition_holds(object, "SuccessCriteriaMet"))
        return OUTCOME_SUCCEEDED;
    return field(object, "metadata.deletionTimestamp") ? OUTCOME_DELETED : OUTCOME_NONE;
}

static bool claim_pod(const struct workload_kind *kind, const json_t *pod, struct pod_info *info)
{
    const json_t *owner = object_controller(pod);
    if (!field_is(owner, "kind", kind->name) || !field_is(owner, "apiVersion", kind->api_version))
        return false;
    if (!info->owner)
        info->owner = xstrdup(field_text(owner, "uid"));
    info->rank = rank_parse(object_annotation(pod, COMPLETION_INDEX));
    return true;
}

const struct workload_kind job_kind = {
    .name = "Job",
    .api_version = "batch/v1",
    .plural = "jobs",
    .suspend_path = "spec.suspend",
    .find_templates = find_templates,
    .read_roles = read_roles,
    .allow_shedding = allow_shedding,
    .read_outcome = read_outcome,
    .claim_pod = claim_pod,
};
