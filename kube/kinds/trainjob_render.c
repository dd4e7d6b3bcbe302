#include "kube/kinds/trainjob_render.h"

#include "kube/json.h"
#include "kube/kinds/computed.h"

#define STEP_LABEL "trainer.kubeflow.org/trainjob-ancestor-step"
#define NODE "node" /* the name of the container that trains, and of MPI's job of workers */

static bool is_merged_by_name(const char *key)
{
    static const char *const lists[] = {"replicatedJobs", "containers", "initContainers", "volumes",
                                        "schedulingGates"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (text_equal(key, lists[i]))
            return true;
    }
    return false;
}

static void merge(json_t *target, json_t *patch);

static void merge_list(json_t *list, const json_t *patches)
{
    size_t index;
    json_t *patch;
    json_array_foreach (patches, index, patch) {
        json_t *item = computed_find_named(list, field_text(patch, "name"));
        if (item)
            merge(item, patch);
        else
            json_array_append_new(list, json_deep_copy(patch));
    }
}

/* A strategic merge patch, of the fields that a TrainJob may override. */
static void merge(json_t *target, json_t *patch)
{
    const char *key;
    json_t *value;
    json_object_foreach (patch, key, value) {
        json_t *present = json_object_get(target, key);
        if (json_is_object(present) && json_is_object(value))
            merge(present, value);
        else if (json_is_array(present) && json_is_array(value) && is_merged_by_name(key))
            merge_list(present, value);
        else if (!json_is_null(value))
            json_object_set_new(target, key, json_deep_copy(value));
    }
}

/* Each item of the list at `path` is a patch for what is at `target` in the jobs that it names. */
static void apply_overrides(const struct cursor *spec, const char *path, json_t *jobs,
                            const char *target)
{
    struct cursor overrides = cursor_at(spec, path);
    for (struct cursor override = {0}; cursor_next_item(&overrides, &override);) {
        struct cursor names = cursor_at(&override, "targetJobs");
        for (struct cursor name = {0}; cursor_next_item(&names, &name);) {
            json_t *job = computed_find_named(jobs, cursor_text(&name, "name", NULL));
            merge(field(job, target), override.value);
        }
    }
}

static void apply_patches(const struct cursor *spec, json_t *job_set_spec)
{
    /* The field of Trainer 2.0, that of 2.1, and that of later releases. */
    json_t *jobs = field(job_set_spec, "replicatedJobs");
    apply_overrides(spec, "podSpecOverrides", jobs, "template.spec.template.spec");
    apply_overrides(spec, "podTemplateOverrides", jobs, "template.spec.template");
    struct cursor patches = cursor_at(spec, "runtimePatches");
    for (struct cursor patch = {0}; cursor_next_item(&patches, &patch);)
        merge(job_set_spec, cursor_at(&patch, "trainingRuntimeSpec.template.spec").value);
}

static bool is_trainer(const json_t *job)
{
    return text_equal(object_label(field(job, "template"), STEP_LABEL), "trainer");
}

static bool launcher_trains(const json_t *policy)
{
    return field_true(policy, "mpi.runLauncherAsNode");
}

/* NULL leaves the job as the runtime has it. */
static json_t *pod_count(const struct cursor *spec, const json_t *policy, const json_t *job)
{
    int64_t nodes = cursor_integer(spec, "trainer.numNodes", 0, INT32_MAX, -1);
    bool takes_nodes = field(policy, "mpi") ? field_is(job, "name", NODE) : is_trainer(job);
    if (nodes >= 0 && takes_nodes)
        return json_integer(launcher_trains(policy) ? MAX_OF(nodes - 1, 1) : nodes);
    if (!is_trainer(job) || !policy)
        return NULL;
    return field(policy, "numNodes") ? json_deep_copy(field(policy, "numNodes")) : json_integer(1);
}

static void complete_job(const struct cursor *spec, const json_t *policy, json_t *job)
{
    if (object_label(field(job, "template"), STEP_LABEL))
        json_object_set_new(job, "replicas", json_integer(1));
    json_t *job_spec = field(job, "template.spec");
    json_t *count = pod_count(spec, policy, job);
    if (count)
        json_object_set_new(job_spec, "parallelism", count);
    json_object_set(job_spec, "completions", field(job_spec, "parallelism"));
    if (is_trainer(job) || (launcher_trains(policy) && field_is(job, "name", NODE))) {
        json_t *container = computed_find_named(field(job_spec, "template.spec.containers"), NODE);
        merge(pointer_make(container, "/resources"),
              field(spec->value, "trainer.resourcesPerNode"));
    }
}

json_t *train_job_render(const struct cursor *spec, const json_t *runtime_spec)
{
    computed_check_resources(spec, "trainer.resourcesPerNode");
    json_t *job_set_spec = json_deep_copy(field(runtime_spec, "template.spec"));
    apply_patches(spec, job_set_spec);
    size_t index;
    json_t *job;
    json_array_foreach (field(job_set_spec, "replicatedJobs"), index, job)
        complete_job(spec, field(runtime_spec, "mlPolicy"), job);
    return json_pack("{so*}", "spec", job_set_spec);
}
