#include "tests/cluster/sweep.h"

#include <stdio.h>

#include "kube/json.h"
#include "tests/testbed/session.h"

/* Whatever could refuse a deletion goes first, and owners go before their pods. */
static const char *const swept_kinds[] = {
    "ValidatingAdmissionPolicyBinding",
    "ValidatingAdmissionPolicy",
    "ValidatingWebhookConfiguration",
    "MutatingWebhookConfiguration",
    "TrainJob",
    "TrainingRuntime",
    "ClusterTrainingRuntime",
    "JobSet",
    "PyTorchJob",
    "TFJob",
    "XGBoostJob",
    "JAXJob",
    "PaddleJob",
    "MPIJob",
    "MPIJob.v1",
    "RayJob",
    "RayCluster",
    "SparkApplication",
    "LeaderWorkerSet",
    "StatefulSet",
    "CronJob",
    "DaemonSet",
    "Job",
    "Pod",
    "JobQueue",
    "QueueConfig",
    "Node",
    "ResourceQuota",
    "LimitRange",
    "PersistentVolumeClaim",
    "PersistentVolume",
    "StorageClass",
    "ResourceClaim",
    "ResourceClaimTemplate",
    "ResourceSlice",
    "DeviceClass",
    "PriorityClass",
    "RuntimeClass",
};

/* Every object of the swept kinds, with its kind filled in. */
static json_t *list_everything(struct testbed *bed, struct error *error)
{
    json_t *objects = json_array();
    for (size_t i = 0; i < COUNT_OF(swept_kinds); i++) {
        struct kube_response list =
            session_call(testbed_client(bed, ADMIN), KUBE_GET, TARGET(swept_kinds[i]), NULL);
        size_t index;
        json_t *object;
        json_array_foreach (field(list.body, "items"), index, object) {
            json_object_set_new(object, "kind", json_string(swept_kinds[i]));
            json_array_append(objects, object);
        }
        json_decref(list.body);
        /* A test bed may be without Muster's CRD, or the operators'. */
        if (!kube_succeeded(&list) && list.status != 404) {
            *error = list.error;
            json_decref(objects);
            return NULL;
        }
    }
    return objects;
}

/* By path and not by UID, so that a part of Muster that a test installs again is left alone. */
static char *key_of(const json_t *object)
{
    return target_path(target_of(field_text(object, "kind"), object, NULL));
}

json_t *sweep_baseline(struct testbed *bed, struct error *error)
{
    json_t *objects = list_everything(bed, error);
    json_t *baseline = objects ? json_object() : NULL;
    size_t index;
    json_t *object;
    json_array_foreach (objects, index, object) {
        char *key = key_of(object);
        json_object_set_new(baseline, key, json_true());
        free(key);
    }
    json_decref(objects);
    return baseline;
}

/* A failure needs no handling: the object is found again in the next round. */
static void remove_object(struct kube_client *admin, const json_t *object)
{
    struct target target = target_of(field_text(object, "kind"), object, NULL);
    struct error ignored;
    session_write(admin, KUBE_DELETE, target, delete_at_once(), &ignored);
    if (field(object, "metadata.finalizers") && field(object, "metadata.deletionTimestamp"))
        session_write(admin, KUBE_MERGE_PATCH, target,
                      json_pack("{s{sn}}", "metadata", "finalizers"), &ignored);
}

static size_t remove_new(struct testbed *bed, const json_t *objects, const json_t *baseline)
{
    size_t found = 0;
    size_t index;
    json_t *object;
    json_array_foreach (objects, index, object) {
        char *key = key_of(object);
        if (!json_object_get(baseline, key)) {
            remove_object(testbed_client(bed, ADMIN), object);
            found++;
        }
        free(key);
    }
    return found;
}

bool sweep_cluster(struct testbed *bed, const json_t *baseline, struct error *error)
{
    struct patience patience = {.what = "the test's objects to go"};
    do {
        json_t *objects = list_everything(bed, error);
        if (!objects)
            return false;
        size_t found = remove_new(bed, objects, baseline);
        json_decref(objects);
        if (found == 0)
            return true;
    } while (testbed_keep_waiting(bed, &patience, error));
    return false;
}

static void show(struct testbed *bed, const char *title, enum tool tool,
                 const char *const *arguments)
{
    struct tool_run outcome =
        testbed_run(bed, &(struct invocation){.tool = tool, .arguments = arguments});
    fprintf(stderr, "--- %s\n%.6000s\n%.1000s", title, outcome.out, outcome.err);
    tool_run_free(&outcome);
}

void show_cluster(struct testbed *bed)
{
    if (!testbed_process(bed, API_SERVER)->pid)
        return;
    show(bed, "Jobs and quotas", KUBECTL, WORDS("get", "jobs,resourcequotas", "-A"));
    if (testbed_process(bed, OPERATORS)->pid)
        show(bed, "other workloads", KUBECTL, WORDS("get", "stand-ins,statefulsets", "-A"));
    show(bed, "pods", KUBECTL, WORDS("get", "pods", "-A", "-o", "wide"));
    if (testbed_process(bed, MUSTERD)->pid)
        show(bed, "muster status", MUSTER, WORDS("status", "-A"));
}
