/*
 * Follows Kubeflow Trainer 2.3. A TrainJob becomes a JobSet of the same name, even while it is
 * suspended: the runtime's, with the TrainJob's patches and overrides. The TrainJob's own labels
 * and annotations stay behind.
 */
#include "tests/cluster/operators/parts.h"

/* As a strategic merge does: maps merge by key, and lists of named items by name. */
static void merge_into(json_t *target, json_t *patch)
{
    const char *key;
    json_t *value;
    json_object_foreach (patch, key, value) {
        json_t *present = json_object_get(target, key);
        if (json_is_object(present) && json_is_object(value)) {
            merge_into(present, value);
        } else if (json_is_array(present) && field(json_array_get(value, 0), "name")) {
            EACH_OF (item, value) {
                json_t *namesake = item_with(present, "name", field_text(item, "name"));
                if (namesake)
                    merge_into(namesake, item);
                else
                    json_array_append(present, copy_of(item));
            }
        } else {
            json_object_set(target, key, copy_of(value));
        }
    }
}

static void size_trainer(json_t *role, const json_t *job, const json_t *runtime)
{
    int64_t nodes = field_integer(job, "spec.trainer.numNodes",
                                  field_integer(runtime, "spec.mlPolicy.numNodes", 1));
    json_object_set_new(role, "replicas", json_integer(1));
    json_t *spec = section(role, "template.spec");
    json_object_set_new(spec, "parallelism", json_integer(nodes));
    json_object_set_new(spec, "completions", json_integer(nodes));
    json_t *container = item_with(field(spec, "template.spec.containers"), "name", "node");
    if (container)
        merge_into(section(container, "resources"), field(job, "spec.trainer.resourcesPerNode"));
}

static void create_jobset(const json_t *job)
{
    bool local = field_is(job, "spec.runtimeRef.kind", "TrainingRuntime");
    const json_t *runtime = seen_object(local ? "TrainingRuntime" : "ClusterTrainingRuntime", job,
                                        field_text(job, "spec.runtimeRef.name"));
    if (!runtime)
        return;
    json_t *template = copy_of(field(runtime, "spec.template"));
    EACH_OF (patch, field(job, "spec.runtimePatches"))
        merge_into(template, field(patch, "trainingRuntimeSpec.template"));
    EACH_OF (role, field(template, "spec.replicatedJobs")) {
        const char *step =
            object_label(field(role, "template"), "trainer.kubeflow.org/trainjob-ancestor-step");
        if (text_equal(step, "trainer"))
            size_trainer(role, job, runtime);
    }
    json_object_set_new(section(template, "spec"), "suspend",
                        json_boolean(field_true(job, "spec.suspend")));
    ensure_exists(new_child("JobSet", job, name_of(job), template));
}

void reconcile_train_job(const json_t *object, json_t *status)
{
    if (holds(object, "Complete") || holds(object, "Failed"))
        return;
    bool suspended = field_true(object, "spec.suspend");
    const json_t *set = json_array_get(seen_children("JobSet", object), 0);
    if (!set)
        create_jobset(object);
    else if (field_true(set, "spec.suspend") != suspended)
        amend(set, suspended ? "{spec: {suspend: true}}" : "{spec: {suspend: false}}");
    set_condition(status, "Suspended", suspended);
    set_condition(status, "Complete", holds(set, "Completed"));
    set_condition(status, "Failed", holds(set, "Failed"));
}
