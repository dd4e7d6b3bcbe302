/* A file through everything that reads objects: adapters, decoders and the import from Kueue. */
#include "cli/import/kueue.h"
#include "kube/decode/decode.h"
#include "kube/decode/policy.h"
#include "kube/decode/queue_config.h"
#include "kube/decode/storage.h"
#include "kube/json.h"
#include "kube/kinds/companions.h"
#include "kube/kinds/cronjob.h"
#include "kube/scheduler_config.h"
#include "tests/fuzz/fuzz.h"

#define DECODE_AS(object, name, type, decode)                                                      \
    do {                                                                                           \
        struct type decoded = {0};                                                                 \
        struct error error = {""};                                                                 \
        if (field_is(object, "kind", name))                                                        \
            fuzz_explained(decode(object, &decoded, &error), &error);                              \
        type##_free(&decoded);                                                                     \
    } while (0)

static void decode_surroundings(const json_t *object)
{
    DECODE_AS(object, "Node", node_info, decode_node);
    DECODE_AS(object, "Pod", pod_info, decode_pod);
    DECODE_AS(object, "DaemonSet", daemon_set, decode_daemon_set);
    DECODE_AS(object, "RuntimeClass", runtime_class, decode_runtime_class);
    DECODE_AS(object, "KubeSchedulerConfiguration", scheduler_config, scheduler_config_decode);
}

static void decode_policies(const json_t *object)
{
    DECODE_AS(object, "ResourceQuota", resource_quota, decode_resource_quota);
    DECODE_AS(object, "LimitRange", limit_range, decode_limit_range);
    DECODE_AS(object, "PriorityClass", priority_class, decode_priority_class);
    DECODE_AS(object, "JobQueue", queue_policy, decode_queue_policy);
    DECODE_AS(object, "QueueConfig", queue_config, decode_queue_config);
    DECODE_AS(object, "PodDisruptionBudget", disruption_budget, decode_disruption_budget);
}

static void decode_storage(const json_t *object)
{
    DECODE_AS(object, "PersistentVolumeClaim", volume_claim, decode_volume_claim);
    DECODE_AS(object, "PersistentVolume", volume, decode_volume);
    DECODE_AS(object, "StorageClass", storage_class, decode_storage_class);
    DECODE_AS(object, "CSINode", csi_node, decode_csi_node);
    DECODE_AS(object, "CSIDriver", csi_driver, decode_csi_driver);
}

/* Spoils each request and limit that the containers of one template have. */
static bool spoil_quantities(const json_t *spec)
{
    bool spoiled = false;
    size_t index;
    json_t *container;
    json_array_foreach (field(spec, "containers"), index, container) {
        const char *side;
        json_t *amounts;
        json_object_foreach (field(container, "resources"), side, amounts) {
            if ((text_equal(side, "requests") || text_equal(side, "limits")) &&
                json_object_set_new(amounts, "example.com/gpu", json_string("a few")) == 0)
                spoiled = true;
        }
    }
    return spoiled;
}

/* Spark's operator replaces the resources of its templates, so those count for nothing. */
static void size_workload(const struct workload_kind *kind, json_t *object)
{
    if (!fuzz_size(kind, object) || text_equal(kind->name, "SparkApplication"))
        return;
    struct pod_templates templates = {0};
    kind->find_templates(kind, object, &templates);
    if (templates.count && spoil_quantities(pointer_find(object, templates.items[0].spec)))
        HOLDS(!fuzz_size(kind, object));
    pod_templates_free(&templates);
}

static void read_object(const struct manifest *manifest)
{
    json_t *object = manifest->object;
    decode_surroundings(object);
    decode_policies(object);
    decode_storage(object);
    if (strstr(manifest->kind, "TrainingRuntime"))
        companions_put(manifest->kind, object);
    object =
        text_equal(manifest->kind, "CronJob") ? cronjob_next_job(object) : json_deep_copy(object);
    for (size_t i = 0; i < workload_kind_count(); i++) {
        if (field_is(object, "kind", workload_kind_at(i)->name))
            size_workload(workload_kind_at(i), object);
    }
    json_decref(object);
}

static void import_queues(const struct manifests *manifests)
{
    struct imported imported;
    struct error error = {""};
    bool ok = fuzz_explained(import_kueue(manifests, "default", &imported, &error), &error);
    for (size_t i = 0; ok && i < json_array_size(imported.objects); i++) {
        const json_t *object = json_array_get(imported.objects, i);
        struct queue_policy policy = {0};
        HOLDS(!field_is(object, "kind", "JobQueue") ||
              decode_queue_policy(object, &policy, &error));
        queue_policy_free(&policy);
    }
    imported_free(&imported);
}

int fuzz_one(const char *bytes, size_t length)
{
    struct manifests manifests = {0};
    struct error error = {""};
    if (fuzz_explained(manifests_read_text(&manifests, "input", bytes, length, &error), &error)) {
        ARRAY_EACH (manifest, &manifests)
            read_object(manifest);
        import_queues(&manifests);
    }
    companions_clear();
    manifests_free(&manifests);
    return 0;
}
