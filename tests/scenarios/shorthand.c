#include "tests/scenarios/shorthand.h"

#include "kube/names.h"
#include "tests/scenarios/world/actors.h"
#include "tests/scenarios/world/api.h"

#define ANNOTATION "metadata annotations "
#define MAIN "spec containers 0 resources "
#define GPU "nvidia.com/gpu"

enum form {
    AS_IS,
    AS_TEXT, /* numbers and truth values become strings, also inside a map */
    AS_OVERLAY,
};

/* A word with several rows sets them all, in order. */
struct word {
    const char *key;
    const char *path; /* for set_at; for an overlay it is dotted, or NULL for the whole object */
    enum form form;
};

static const struct word common_words[] = {
    {"labels", "metadata labels", AS_TEXT},
    {"raw", NULL, AS_OVERLAY},
    {"ns", "metadata namespace", AS_IS},
    {0},
};

static const struct word node_words[] = {
    {"cpu", "status allocatable cpu", AS_TEXT},
    {"memory", "status allocatable memory", AS_TEXT},
    {"gpu", "status allocatable " GPU, AS_TEXT},
    {"pods", "status allocatable pods", AS_TEXT},
    {"cordoned", "spec unschedulable", AS_IS},
    {"taints", "spec taints", AS_IS},
    {"ready", "status conditions 0 status", AS_IS},
    {"maintenance", ANNOTATION MUSTER_PREFIX "maintenance", AS_IS},
    {"heartbeat", "status conditions 0 lastHeartbeatTime", AS_IS},
    {0},
};

/* For a pod, or a Job's template. */
static const struct word template_words[] = {
    {"cpu", MAIN "requests cpu", AS_TEXT},
    {"memory", MAIN "requests memory", AS_TEXT},
    {"gpu", MAIN "limits " GPU, AS_TEXT},
    {"limits", MAIN "limits", AS_TEXT},
    {"selector", "spec nodeSelector", AS_TEXT},
    {"tolerations", "spec tolerations", AS_IS},
    {"affinity",
     "spec affinity nodeAffinity requiredDuringSchedulingIgnoredDuringExecution nodeSelectorTerms",
     AS_IS},
    {"priority", "spec priorityClassName", AS_IS},
    {"runtime-class", "spec runtimeClassName", AS_IS},
    {"grace", "spec terminationGracePeriodSeconds", AS_IS},
    {"pull", ANNOTATION POD_PULL_TIME, AS_IS},
    {"run", ANNOTATION POD_RUN_TIME, AS_IS},
    {"exits-well", ANNOTATION POD_EXITS_WELL, AS_TEXT},
    {"stuck", ANNOTATION POD_IS_STUCK, AS_TEXT},
    {"spec", "spec", AS_OVERLAY},
    {0},
};

static const struct word pod_words[] = {
    {"node", "spec nodeName", AS_IS},
    {"nominated", "status nominatedNodeName", AS_IS},
    {0},
};

static const struct word job_words[] = {
    {"pods", "spec parallelism", AS_IS},
    {"pods", "spec completions", AS_IS},
    {"parallelism", "spec parallelism", AS_IS},
    {"completions", "spec completions", AS_IS},
    {"mode", "spec completionMode", AS_IS},
    {"retries", "spec backoffLimit", AS_IS},
    {"suspend", "spec suspend", AS_IS},
    {"hold", ANNOTATION MUSTER_PREFIX "hold", AS_TEXT},
    {"priority-class", ANNOTATION MUSTER_PREFIX "priority-class", AS_IS},
    {"start-timeout", ANNOTATION MUSTER_PREFIX "start-timeout", AS_IS},
    {"runtime", ANNOTATION MUSTER_PREFIX "runtime", AS_IS},
    {"takes", ANNOTATION MUSTER_PREFIX "runtime", AS_IS},
    {"takes", "spec template " ANNOTATION POD_RUN_TIME, AS_IS},
    {"min-members", ANNOTATION MUSTER_PREFIX "min-members", AS_TEXT},
    {"preemptible", ANNOTATION MUSTER_PREFIX "preemptible", AS_TEXT},
    {"group", ANNOTATION MUSTER_PREFIX "group", AS_IS},
    {"group-limit", ANNOTATION MUSTER_PREFIX "group-limit", AS_TEXT},
    {"after", ANNOTATION MUSTER_PREFIX "after", AS_IS},
    {"gpu-model", ANNOTATION MUSTER_PREFIX "gpu-model", AS_IS},
    {"gpu-memory", ANNOTATION MUSTER_PREFIX "gpu-memory", AS_IS},
    {"gpu-capability", ANNOTATION MUSTER_PREFIX "gpu-capability", AS_TEXT},
    {"gpu-driver", ANNOTATION MUSTER_PREFIX "gpu-driver", AS_TEXT},
    {"gpu-ecc", ANNOTATION MUSTER_PREFIX "gpu-ecc", AS_TEXT},
    {"submitted", ANNOTATION STAMP_SUBMITTED, AS_IS},
    {0},
};

static const struct word quota_words[] = {
    {"cpu", "spec hard requests.cpu", AS_TEXT},
    {"gpu", "spec hard requests." GPU, AS_TEXT},
    {"hard", "spec hard", AS_TEXT},
    {"scopes", "spec scopes", AS_IS},
    {"selector", "spec scopeSelector matchExpressions", AS_IS},
    {0},
};

static const struct word job_queue_words[] = {
    {"name", "metadata namespace", AS_IS},
    {"guarantee", "spec guarantee " GPU, AS_IS},
    {"limit", "spec limit " GPU, AS_IS},
    {"budgets", "spec budgets", AS_IS},
    {"pools", "spec pools", AS_IS},
    {"weight", "spec weight", AS_IS},
    {"ordering", "spec ordering", AS_IS},
    {"maxRunning", "spec maxRunning", AS_IS},
    {"paused", "spec paused", AS_IS},
    {"policy", "spec policy", AS_IS},
    {0},
};

static const struct word disruption_budget_words[] = {
    {"job", "spec selector matchLabels " JOB_NAME_LABEL, AS_IS},
    {"allows", "status disruptionsAllowed", AS_IS},
    {0},
};

static const struct word queue_config_words[] = {
    {"spec", "spec", AS_OVERLAY},
    {0},
};

static const struct word limit_range_words[] = {
    {"request", "spec limits 0 defaultRequest", AS_TEXT},
    {"limit", "spec limits 0 default", AS_TEXT},
    {"max", "spec limits 0 max", AS_TEXT},
    {0},
};

static const struct word priority_class_words[] = {
    {"value", "value", AS_IS},
    {"policy", "preemptionPolicy", AS_IS},
    {"default", "globalDefault", AS_IS},
    {0},
};

static const struct word runtime_class_words[] = {
    {"overhead", "overhead podFixed", AS_TEXT},
    {"selector", "scheduling nodeSelector", AS_TEXT},
    {"tolerations", "scheduling tolerations", AS_IS},
    {0},
};

#define IN_DEFAULT "'metadata': {'namespace': 'default'}"
#define POD_SPEC "'spec': {'restartPolicy': 'Never', 'containers': [{'name': 'main'}]}"

static const struct kind_words {
    const char *word;
    const char *api_version;
    const struct word *words;
    const char *blank; /* JSON with single quotes */
} kinds[KIND_COUNT] = {
    [KIND_NODE] = {"node", "v1", node_words,
                   "{'status': {'allocatable': {'cpu': '64', 'memory': '256Gi', 'pods': '110'},"
                   " 'conditions': [{'type': 'Ready', 'status': 'True'}]}}"},
    [KIND_PRIORITY_CLASS] = {"priority-class", "scheduling.k8s.io/v1", priority_class_words, "{}"},
    [KIND_RUNTIME_CLASS] = {"runtime-class", "node.k8s.io/v1", runtime_class_words, "{}"},
    [KIND_LIMIT_RANGE] = {"limit-range", "v1", limit_range_words,
                          "{" IN_DEFAULT ", 'spec': {'limits': [{'type': 'Container'}]}}"},
    [KIND_QUOTA] = {"quota", "v1", quota_words, "{" IN_DEFAULT "}"},
    [KIND_JOB_QUEUE] = {"queue", JOBQUEUE_API_VERSION, job_queue_words, "{'spec': {}}"},
    [KIND_DISRUPTION_BUDGET] = {"pdb", "policy/v1", disruption_budget_words,
                                "{" IN_DEFAULT ", 'status': {'observedGeneration': 1}}"},
    [KIND_QUEUE_CONFIG] = {"config", JOBQUEUE_API_VERSION, queue_config_words, "{'spec': {}}"},
    [KIND_JOB] = {"job", "batch/v1", job_words,
                  "{'metadata': {'namespace': 'default',"
                  " 'annotations': {'muster.dev/queued': 'true'}}, 'spec': {'parallelism': 1,"
                  " 'completions': 1, 'backoffLimit': 0, 'template': {" POD_SPEC "}}}"},
    [KIND_POD] = {"pod", "v1", pod_words, "{" IN_DEFAULT ", " POD_SPEC "}"},
};

enum object_kind shorthand_kind(const char *word)
{
    enum object_kind kind = 0;
    while (kind < KIND_COUNT && !text_equal(kinds[kind].word, word))
        kind++;
    return kind;
}

static json_t *blank_object(enum object_kind kind, const char *name)
{
    char *text = xstrndup(kinds[kind].blank, strlen(kinds[kind].blank));
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *object = json_loads(text, 0, NULL);
    free(text);
    set_at(object, "apiVersion", json_string(kinds[kind].api_version));
    set_at(object, "kind", json_string(object_kind_names[kind]));
    set_at(object, "metadata name", json_string(name));
    return object;
}

static json_t *as_text(json_t *value)
{
    if (json_is_boolean(value))
        return json_string(json_is_true(value) ? "true" : "false");
    if (json_is_number(value))
        return json_sprintf("%.15g", json_number_value(value));
    if (!json_is_object(value))
        return json_deep_copy(value);
    json_t *map = json_object(), *item;
    const char *key;
    json_object_foreach (value, key, item)
        json_object_set_new(map, key, as_text(item));
    return map;
}

/* Removes from `unknown` the words that it knows. */
static void apply_words(json_t *object, const struct word *table, json_t *words, json_t *unknown)
{
    for (const struct word *word = table; word->key; word++) {
        json_t *value = json_object_get(words, word->key);
        json_object_del(unknown, word->key);
        if (value && word->form == AS_OVERLAY)
            overlay(word->path ? field(object, word->path) : object, value);
        else if (value)
            set_at(object, word->path,
                   word->form == AS_TEXT ? as_text(value) : json_deep_copy(value));
    }
}

static bool apply_one(struct world *world, enum object_kind kind, const char *name, json_t *words,
                      struct error *error)
{
    const json_t *old = objects_find(&world->objects, kind, name);
    json_t *object = old ? json_deep_copy(old) : blank_object(kind, name);
    json_auto_t *unknown = json_copy(words);
    json_object_del(unknown, "name");
    json_object_del(unknown, "count");
    json_object_del(unknown, "own-namespace");
    if (field_true(words, "own-namespace"))
        set_at(object, "metadata namespace", json_string(name));
    json_object_del(unknown, "bypass-webhook");
    apply_words(object, kinds[kind].words, words, unknown);
    if (kind == KIND_POD || kind == KIND_JOB)
        apply_words(kind == KIND_POD ? object : field(object, "spec.template"), template_words,
                    words, unknown);
    apply_words(object, common_words, words, unknown);
    if (json_object_size(unknown) > 0)
        world_fail(world, "a %s has no key \"%s\"", kinds[kind].word,
                   json_object_iter_key(json_object_iter(unknown)));
    if (!field_true(words, "bypass-webhook"))
        return apiserver_apply(world, object, error);
    apiserver_store(world, object);
    return true;
}

bool shorthand_apply(struct world *world, enum object_kind kind, json_t *words, struct error *error)
{
    const char *name = field_text(words, "name");
    if (!name)
        world_fail(world, "a %s needs a name", kinds[kind].word);
    if (!field(words, "count"))
        return apply_one(world, kind, name, words, error);
    bool applied = true;
    for (int i = 1; applied && i <= field_integer(words, "count", 0); i++) {
        char *numbered = xasprintf("%s%d", name, i);
        applied = apply_one(world, kind, numbered, words, error);
        free(numbered);
    }
    return applied;
}
