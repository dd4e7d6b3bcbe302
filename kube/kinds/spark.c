#include "kube/kinds/spark.h"

#include "kube/json.h"
#include "kube/kinds/computed.h"
#include "kube/kinds/spark_pod.h"

#define DRIVER "driver"
#define EXECUTOR "executor"
#define DYNAMIC "spark.dynamicAllocation."

static const char *const roles[] = {DRIVER, EXECUTOR};

static void spell_out(json_t *object)
{
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        spark_pod_spell_out(object, roles[i]);
}

static void find_templates(const struct workload_kind *kind, const json_t *object,
                           struct pod_templates *templates)
{
    (void)kind;
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        char *pointer = xasprintf("/spec/%s/template", roles[i]);
        if (json_is_object(field(pointer_find(object, pointer), "spec")))
            pod_templates_add(templates, roles[i], pointer);
        free(pointer);
    }
}

static bool has_driver_pod(const json_t *object)
{
    return !field_text(object, "spec.mode") || field_is(object, "spec.mode", "cluster");
}

static struct role_info *add_role(const struct spark_side *side, int64_t needed,
                                  struct workload *workload)
{
    struct cursor file = spark_property(side, "spark.kubernetes", "podTemplateFile");
    if (file.value)
        cursor_complain(&file,
                        "the operator replaces this file; put the template in spec.%s.template",
                        side->role);
    spark_pod_complete(side);
    struct cursor template = cursor_at(side->own, "template");
    struct role_info *role = computed_add_role(workload, side->role, &template, (uint32_t)needed);
    labels_set(&role->labels, "spark-role", side->role);
    if (workload->name)
        labels_set(&role->labels, "sparkoperator.k8s.io/app-name", workload->name);
    return role;
}

/* spec.dynamicAllocation is passed on only if it is enabled itself. */
static int64_t dynamic_count(const struct spark_side *side, const char *path, const char *property,
                             int64_t fallback)
{
    struct cursor setting = spark_property(side, property, NULL);
    if (cursor_flag(side->spec, "dynamicAllocation.enabled"))
        setting = spark_setting(side->spec, path, setting);
    return spark_count(setting, fallback);
}

static struct role_info *add_dynamic_executors(const struct spark_side *side, int64_t instances,
                                               const json_t *object, struct workload *workload)
{
    int64_t least =
        dynamic_count(side, "dynamicAllocation.minExecutors", DYNAMIC "minExecutors", 0);
    int64_t initial =
        dynamic_count(side, "dynamicAllocation.initialExecutors", DYNAMIC "initialExecutors", 0);
    int64_t most =
        dynamic_count(side, "dynamicAllocation.maxExecutors", DYNAMIC "maxExecutors", INT32_MAX);
    int64_t first = MAX_OF(MAX_OF(least, initial), instances);
    /* Once the first have appeared, those above the minimum come and go. */
    bool may_shrink = (int64_t)json_object_size(field(object, "status.executorState")) >= first;
    struct role_info *role = add_role(side, may_shrink ? least : first, workload);
    computed_allow_growth(role, MAX_OF(most, first));
    return role;
}

static void read_executors(const struct spark_side *side, const json_t *object,
                           struct workload *workload)
{
    struct cursor instances =
        spark_setting(side->own, "instances", spark_property(side, "spark", "instances"));
    /* The operator's webhook writes 1. If it was stored without that, Spark's own default holds. */
    int64_t by_default = field(object, "metadata.resourceVersion") ? 2 : 1;
    bool is_dynamic = cursor_flag(side->spec, "dynamicAllocation.enabled") ||
                      spark_flag(spark_property(side, DYNAMIC "enabled", NULL));
    struct role_info *role =
        is_dynamic ? add_dynamic_executors(side, spark_count(instances, 0), object, workload)
                   : add_role(side, spark_count(instances, by_default), workload);
    role->comes_later = has_driver_pod(object);
    /* The operator deletes only the driver. One that is killed leaves its executors behind. */
    role->is_deaf = field_is(object, "status.applicationState.state", "SUSPENDED");
}

static bool read_roles(const struct workload_kind *kind, const json_t *object,
                       struct workload *workload, struct error *error)
{
    static const char *const modes[] = {"", "cluster", "client", "in-cluster-client"};
    (void)kind;
    json_t *copy = json_deep_copy(object);
    spell_out(copy);
    struct cursor root = cursor_root(copy, error);
    struct cursor spec = cursor_at(&root, "spec");
    struct cursor conf = cursor_at(&spec, "sparkConf");
    struct cursor driver = cursor_at(&spec, DRIVER);
    struct cursor executor = cursor_at(&spec, EXECUTOR);
    CURSOR_CHOICE(&spec, "mode", modes);
    if (has_driver_pod(copy))
        add_role(&(struct spark_side){DRIVER, &spec, &driver, &conf}, 1, workload);
    read_executors(&(struct spark_side){EXECUTOR, &spec, &executor, &conf}, copy, workload);
    json_decref(copy);
    return cursor_ok(&root);
}

/* The first role that has one in sparkConf, or NULL. */
static const char *role_with_template_file(const json_t *object)
{
    const json_t *conf = field(object, "spec.sparkConf");
    if (json_object_get(conf, "spark.kubernetes." DRIVER ".podTemplateFile"))
        return DRIVER;
    return json_object_get(conf, "spark.kubernetes." EXECUTOR ".podTemplateFile") ? EXECUTOR : NULL;
}

static enum queueability check_queueable(const json_t *object, struct error *error)
{
    const char *version = field_text(object, "spec.sparkVersion");
    const char *role = role_with_template_file(object);
    if (!has_driver_pod(object))
        error_format(error, "spec.mode: must be cluster for a queued SparkApplication. In client "
                            "mode the driver has no pod, and suspending it stops nothing");
    else if (version && strtol(version + (*version == 'v'), NULL, 10) < 3)
        error_format(error, "spec.sparkVersion: must be 3.0.0 or later for a queued "
                            "SparkApplication, whose pods are gated through pod templates");
    else if (role)
        error_format(
            error,
            "spec.sparkConf.spark.kubernetes.%s.podTemplateFile: the operator replaces "
            "this file for a queued SparkApplication. Put the template in spec.%s.template",
            role, role);
    else
        return QUEUEABLE;
    return NOT_QUEUEABLE;
}

/* The restart policy may undo any other state, SUBMISSION_FAILED included. */
static enum outcome read_outcome(const struct workload_kind *kind, const json_t *object)
{
    (void)kind;
    if (field_is(object, "status.applicationState.state", "COMPLETED"))
        return OUTCOME_SUCCEEDED;
    if (field_is(object, "status.applicationState.state", "FAILED"))
        return OUTCOME_FAILED;
    return field(object, "metadata.deletionTimestamp") ? OUTCOME_DELETED : OUTCOME_NONE;
}

const struct workload_kind spark_application_kind = {
    .name = "SparkApplication",
    .api_version = "sparkoperator.k8s.io/v1beta2",
    .plural = "sparkapplications",
    .suspend_path = "spec.suspend",
    .is_custom = true,
    .spell_out = spell_out,
    .appended_volumes = spark_pod_appended_volumes,
    .find_templates = find_templates,
    .read_roles = read_roles,
    .read_outcome = read_outcome,
    .check_queueable = check_queueable,
};
