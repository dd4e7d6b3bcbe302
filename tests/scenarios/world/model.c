#include "tests/scenarios/world/model.h"

#include <math.h>

static const char *const dimension_names[DIMENSION_COUNT] = {"cpu", "memory", "nvidia.com/gpu",
                                                             "pods"};

/* More than any test's node or quota, and small enough to add up. */
#define ABSURD_AMOUNT 1e14L

static bool counts_thousandths(const char *key)
{
    const char *dot = strrchr(key, '.');
    return text_equal(dot ? dot + 1 : key, "cpu");
}

int64_t model_amount(const json_t *list, const char *key)
{
    const char *text = json_string_value(json_object_get(list, key));
    if (!text)
        return 0;
    char *suffix;
    long double amount = strtold(text, &suffix);
    static const char multiples[] = "KMGTPE";
    const char *multiple = *suffix ? strchr(multiples, *suffix == 'k' ? 'K' : *suffix) : NULL;
    if (multiple)
        amount *= powl(suffix[1] == 'i' ? 1024 : 1000, (long double)(multiple - multiples + 1));
    if (*suffix == 'm')
        amount /= 1000;
    if (counts_thousandths(key))
        amount *= 1000;
    return (int64_t)ceill(fminl(amount, ABSURD_AMOUNT) - 1e-6L);
}

json_t *model_quantity(const char *key, int64_t amount)
{
    return json_sprintf("%lld%s", (long long)amount, counts_thousandths(key) ? "m" : "");
}

/* `side` is "resources.requests" or "resources.limits". */
static int64_t pod_amount(const json_t *pod, const char *side, const char *name)
{
    const json_t *spec = field(pod, "spec");
    int64_t steady = 0, peak = 0;
    EACH_ITEM (container, field(spec, "initContainers")) {
        int64_t amount = model_amount(field(container, side), name);
        peak = MAX_OF(peak, steady + amount);
        if (field_is(container, "restartPolicy", "Always"))
            steady += amount;
    }
    EACH_ITEM (container, field(spec, "containers"))
        steady += model_amount(field(container, side), name);
    int64_t whole = model_amount(field(spec, side), name);
    return (whole ? whole : MAX_OF(steady, peak)) + model_amount(field(spec, "overhead"), name);
}

struct load model_request(const json_t *pod)
{
    struct load load = {.of[DIMENSION_PODS] = 1};
    for (size_t i = 0; i < DIMENSION_PODS; i++)
        load.of[i] = pod_amount(pod, "resources.requests", dimension_names[i]);
    return load;
}

struct load model_allocatable(const json_t *node)
{
    struct load load;
    for (size_t i = 0; i < DIMENSION_COUNT; i++)
        load.of[i] = model_amount(field(node, "status.allocatable"), dimension_names[i]);
    return load;
}

void model_add(struct load *total, struct load more, int64_t times)
{
    for (size_t i = 0; i < DIMENSION_COUNT; i++)
        total->of[i] += more.of[i] * times;
}

int64_t model_room(const json_t *node, struct load used, const json_t *pod)
{
    struct load has = model_allocatable(node), request = model_request(pod);
    int64_t room = INT64_MAX;
    for (size_t i = 0; i < DIMENSION_COUNT; i++) {
        if (request.of[i] > 0)
            room = MIN_OF(room, (has.of[i] - used.of[i]) / request.of[i]);
    }
    return MAX_OF(room, 0);
}

static bool tolerates(const json_t *pod, const json_t *taint)
{
    EACH_ITEM (toleration, field(pod, "spec.tolerations")) {
        const char *key = field_text(toleration, "key"), *effect = field_text(toleration, "effect");
        if ((!key || field_is(taint, "key", key)) &&
            (!effect || field_is(taint, "effect", effect)) &&
            (field_is(toleration, "operator", "Exists") ||
             field_is(taint, "value", field_text(toleration, "value"))))
            return true;
    }
    return field_is(taint, "effect", "PreferNoSchedule");
}

/* A label requirement or a quota's scope requirement. `value` is NULL if there is none. */
static bool requirement_holds(const json_t *requirement, const char *value)
{
    bool listed = false;
    EACH_ITEM (item, field(requirement, "values"))
        listed |= text_equal(json_string_value(item), value);
    if (field_is(requirement, "operator", "In"))
        return listed;
    if (field_is(requirement, "operator", "NotIn"))
        return !listed;
    return field_is(requirement, "operator", "Exists") == (value != NULL);
}

static bool affinity_holds(const json_t *node, const json_t *pod)
{
    json_t *terms = field(pod, "spec.affinity.nodeAffinity."
                               "requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms");
    EACH_ITEM (term, terms) {
        bool holds = true;
        EACH_ITEM (rule, field(term, "matchExpressions"))
            holds &= requirement_holds(rule, object_label(node, field_text(rule, "key")));
        EACH_ITEM (rule, field(term, "matchFields"))
            holds &= requirement_holds(rule, name_of(node));
        if (holds)
            return true;
    }
    return !terms;
}

bool model_accepts(const json_t *node, const json_t *pod)
{
    if (field_true(node, "spec.unschedulable") ||
        !field_is(json_array_get(field(node, "status.conditions"), 0), "status", "True"))
        return false;
    EACH_ITEM (taint, field(node, "spec.taints")) {
        if (!tolerates(pod, taint))
            return false;
    }
    const char *key;
    json_t *value;
    json_object_foreach (field(pod, "spec.nodeSelector"), key, value) {
        if (!text_equal(object_label(node, key), json_string_value(value)))
            return false;
    }
    return affinity_holds(node, pod);
}

static bool scope_holds(const char *scope, const json_t *pod)
{
    struct load request = model_request(pod);
    bool best_effort = !request.of[DIMENSION_CPU] && !request.of[DIMENSION_MEMORY];
    bool terminating = field(pod, "spec.activeDeadlineSeconds") != NULL;
    return text_equal(scope, best_effort ? "BestEffort" : "NotBestEffort") ||
           text_equal(scope, terminating ? "Terminating" : "NotTerminating");
}

static bool quota_covers(const json_t *quota, const json_t *pod)
{
    bool covers = text_equal(namespace_of(quota), namespace_of(pod));
    EACH_ITEM (scope, field(quota, "spec.scopes"))
        covers &= scope_holds(json_string_value(scope), pod);
    EACH_ITEM (rule, field(quota, "spec.scopeSelector.matchExpressions")) {
        covers &= field_is(rule, "scopeName", "PriorityClass")
                      ? requirement_holds(rule, field_text(pod, "spec.priorityClassName"))
                      : scope_holds(field_text(rule, "scopeName"), pod);
    }
    return covers;
}

int64_t model_quota_cost(const json_t *quota, const char *key, const json_t *pod)
{
    if (!quota_covers(quota, pod))
        return 0;
    if (text_equal(key, "pods"))
        return 1;
    if (text_starts_with(key, "limits."))
        return pod_amount(pod, "resources.limits", key + strlen("limits."));
    if (text_starts_with(key, "requests."))
        key += strlen("requests.");
    return pod_amount(pod, "resources.requests", key);
}

int64_t model_quota_use(const struct object_store *store, const json_t *quota, const char *key)
{
    int64_t use = 0;
    EACH_OBJECT (pod, store, KIND_POD) {
        if (!pod_json_is_over(pod))
            use += model_quota_cost(quota, key, pod);
    }
    return use;
}

static void fill_side(json_t *container, const char *side, json_t *defaults)
{
    if (!defaults)
        return;
    json_t *filled = json_deep_copy(defaults);
    json_object_update(filled, json_object_get(field(container, "resources"), side));
    char *path = xasprintf("resources %s", side);
    set_at(container, path, filled);
    free(path);
}

static bool default_container(const struct object_store *store, const char *ns, json_t *container,
                              struct error *error)
{
    fill_side(container, "requests", field(container, "resources.limits"));
    EACH_OBJECT (range, store, KIND_LIMIT_RANGE) {
        if (!text_equal(namespace_of(range), ns))
            continue;
        json_t *item = json_array_get(field(range, "spec.limits"), 0);
        fill_side(container, "limits", field(item, "default"));
        fill_side(container, "requests", field(item, "defaultRequest"));
        const char *key;
        json_t *most;
        json_object_foreach (field(item, "max"), key, most) {
            if (model_amount(field(container, "resources.requests"), key) >
                model_amount(field(item, "max"), key))
                return FAIL(error, "maximum %s usage per Container is %s", key,
                            json_string_value(most));
        }
    }
    return true;
}

static bool apply_runtime_class(const struct object_store *store, json_t *pod, struct error *error)
{
    const char *name = field_text(pod, "spec.runtimeClassName");
    const json_t *class = objects_find(store, KIND_RUNTIME_CLASS, name);
    if (!class)
        return !name || FAIL(error, "RuntimeClass \"%s\" not found", name);
    json_auto_t *patch = json_pack("{s:O*, s:O*}", "overhead", field(class, "overhead.podFixed"),
                                   "nodeSelector", field(class, "scheduling.nodeSelector"));
    overlay(field(pod, "spec"), patch);
    json_t *tolerations = json_array();
    json_array_extend(tolerations, field(pod, "spec.tolerations"));
    json_array_extend(tolerations, field(class, "scheduling.tolerations"));
    set_at(pod, "spec tolerations", tolerations);
    return true;
}

static const json_t *find_priority_class(const struct object_store *store, const char *name)
{
    if (name)
        return objects_find(store, KIND_PRIORITY_CLASS, name);
    EACH_OBJECT (class, store, KIND_PRIORITY_CLASS) {
        if (field_true(class, "globalDefault"))
            return class;
    }
    return NULL;
}

int64_t model_priority(const struct object_store *store, const char *class_name)
{
    return field_integer(find_priority_class(store, class_name), "value", 0);
}

bool model_default_pod(const struct object_store *store, json_t *pod, struct error *error)
{
    static const char *const lists[] = {"spec.initContainers", "spec.containers"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        EACH_ITEM (container, field(pod, lists[i])) {
            if (!default_container(store, namespace_of(pod), container, error))
                return false;
        }
    }
    const char *name = field_text(pod, "spec.priorityClassName");
    const json_t *class = find_priority_class(store, name);
    if (name && !class)
        return FAIL(error, "no PriorityClass with name %s was found", name);
    set_at(pod, "spec priority", json_integer(field_integer(class, "value", 0)));
    set_at(pod, "spec priorityClassName", json_string(name_of(class)));
    return apply_runtime_class(store, pod, error);
}

json_t *model_template_pod(const json_t *job)
{
    json_t *pod = json_deep_copy(field(job, "spec.template"));
    set_at(pod, "apiVersion", json_string("v1"));
    set_at(pod, "kind", json_string("Pod"));
    set_at(pod, "metadata namespace", json_string(namespace_of(job)));
    set_at(pod, "metadata labels " JOB_NAME_LABEL, json_string(name_of(job)));
    set_at(pod, "metadata ownerReferences",
           json_pack("[{s:s, s:s, s:s, s:s, s:b}]", "apiVersion", "batch/v1", "kind", "Job", "name",
                     name_of(job), "uid", uid_of(job), "controller", true));
    return pod;
}

int64_t model_members(const json_t *job, int64_t succeeded)
{
    int64_t width = field_integer(job, "spec.parallelism", 1);
    if (!field(job, "spec.completions"))
        return MAX_OF(width - succeeded, 0);
    int64_t left = field_integer(job, "spec.completions", 0) - succeeded;
    for (const char *list = field_text(job, "status.failedIndexes"); list;
         list = strchr(list + 1, ','))
        left--;
    return MAX_OF(MIN_OF(width, left), 0);
}
