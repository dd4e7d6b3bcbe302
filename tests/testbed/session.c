#include "tests/testbed/session.h"

#include <stdio.h>

#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/path.h"

static const struct resource {
    const char *kind;
    const char *api_version;
    const char *plural;
    bool namespaced;
} resources[] = {
    {"ClusterRole", "rbac.authorization.k8s.io/v1", "clusterroles", false},
    {"ClusterRoleBinding", "rbac.authorization.k8s.io/v1", "clusterrolebindings", false},
    {"ConfigMap", "v1", "configmaps", true},
    {"CronJob", "batch/v1", "cronjobs", true},
    {"CustomResourceDefinition", "apiextensions.k8s.io/v1", "customresourcedefinitions", false},
    {"DaemonSet", "apps/v1", "daemonsets", true},
    {"Event", "v1", "events", true},
    {"Job", "batch/v1", "jobs", true},
    {"JobQueue", JOBQUEUE_API_VERSION, "jobqueues", true},
    {"Lease", "coordination.k8s.io/v1", "leases", true},
    {"LimitRange", "v1", "limitranges", true},
    {"MutatingWebhookConfiguration", "admissionregistration.k8s.io/v1",
     "mutatingwebhookconfigurations", false},
    {"Namespace", "v1", "namespaces", false},
    {"Node", "v1", "nodes", false},
    {"PersistentVolume", "v1", "persistentvolumes", false},
    {"PersistentVolumeClaim", "v1", "persistentvolumeclaims", true},
    {"Pod", "v1", "pods", true},
    {"PodTemplate", "v1", "podtemplates", true},
    {"PriorityClass", "scheduling.k8s.io/v1", "priorityclasses", false},
    {"ProvisioningRequest", "autoscaling.x-k8s.io/v1", "provisioningrequests", true},
    {"QueueConfig", JOBQUEUE_API_VERSION, "queueconfigs", false},
    {"ResourceQuota", "v1", "resourcequotas", true},
    {"RoleBinding", "rbac.authorization.k8s.io/v1", "rolebindings", true},
    {"RuntimeClass", "node.k8s.io/v1", "runtimeclasses", false},
    {"Secret", "v1", "secrets", true},
    {"ServiceAccount", "v1", "serviceaccounts", true},
    {"StatefulSet", "apps/v1", "statefulsets", true},
    {"StorageClass", "storage.k8s.io/v1", "storageclasses", false},
    {"ValidatingAdmissionPolicy", "admissionregistration.k8s.io/v1", "validatingadmissionpolicies",
     false},
    {"ValidatingAdmissionPolicyBinding", "admissionregistration.k8s.io/v1",
     "validatingadmissionpolicybindings", false},
    {"ValidatingWebhookConfiguration", "admissionregistration.k8s.io/v1",
     "validatingwebhookconfigurations", false},

    /* Served from Kubernetes 1.34 on. */
    {"DeviceClass", "resource.k8s.io/v1", "deviceclasses", false},
    {"ResourceClaim", "resource.k8s.io/v1", "resourceclaims", true},
    {"ResourceClaimTemplate", "resource.k8s.io/v1", "resourceclaimtemplates", true},
    {"ResourceSlice", "resource.k8s.io/v1", "resourceslices", false},

    /* Served only on a test bed with operators. */
    {"JobSet", "jobset.x-k8s.io/v1alpha2", "jobsets", true},
    {"PyTorchJob", "kubeflow.org/v1", "pytorchjobs", true},
    {"TFJob", "kubeflow.org/v1", "tfjobs", true},
    {"XGBoostJob", "kubeflow.org/v1", "xgboostjobs", true},
    {"JAXJob", "kubeflow.org/v1", "jaxjobs", true},
    {"PaddleJob", "kubeflow.org/v1", "paddlejobs", true},
    {"MPIJob", "kubeflow.org/v2beta1", "mpijobs", true},
    {"MPIJob.v1", "kubeflow.org/v1", "mpijobs", true}, /* once a test has changed the CRD */
    {"TrainJob", "trainer.kubeflow.org/v1alpha1", "trainjobs", true},
    {"TrainingRuntime", "trainer.kubeflow.org/v1alpha1", "trainingruntimes", true},
    {"ClusterTrainingRuntime", "trainer.kubeflow.org/v1alpha1", "clustertrainingruntimes", false},
    {"RayCluster", "ray.io/v1", "rayclusters", true},
    {"RayJob", "ray.io/v1", "rayjobs", true},
    {"LeaderWorkerSet", "leaderworkerset.x-k8s.io/v1", "leaderworkersets", true},
    {"SparkApplication", "sparkoperator.k8s.io/v1beta2", "sparkapplications", true},
};

static const struct resource *find_resource(const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(resources); i++)
        if (text_equal(resources[i].kind, kind))
            return &resources[i];
    fprintf(stderr, "%s lists no kind \"%s\"\n", __FILE__, kind ? kind : "");
    abort();
}

const char *api_version_of(const char *kind)
{
    return find_resource(kind)->api_version;
}

struct target target_of(const char *kind, const json_t *object, const char *suffix)
{
    return (struct target){kind, field_text(object, "metadata.namespace"),
                           field_text(object, "metadata.name"), suffix};
}

char *target_path(struct target target)
{
    const struct resource *resource = find_resource(target.kind);
    char *object = kube_path(resource->api_version, resource->namespaced ? target.ns : NULL,
                             resource->plural, target.name);
    char *path = xasprintf("%s%s", object, target.suffix ? target.suffix : "");
    free(object);
    return path;
}

struct kube_client *session_open(struct event_base *loop, const char *kubeconfig,
                                 struct error *error)
{
    struct kube_config *config = kube_config_load(kubeconfig, NULL, error);
    struct kube_client_options options = {.user_agent = "testbed"};
    return config ? kube_client_create(loop, config, &options, error) : NULL;
}

struct kube_response session_call(struct kube_client *client, enum kube_verb verb,
                                  struct target target, json_t *body)
{
    char *path = target_path(target);
    struct kube_response response =
        kube_call(client, &(struct kube_request){.verb = verb, .path = path, .body = body});
    if (!kube_succeeded(&response))
        error_prefix(&response.error, "%s", path);
    free(path);
    json_decref(body);
    return response;
}

bool session_write(struct kube_client *client, enum kube_verb verb, struct target target,
                   json_t *body, struct error *error)
{
    struct kube_response response = session_call(client, verb, target, body);
    json_decref(response.body);
    if (!kube_succeeded(&response))
        *error = response.error;
    return kube_succeeded(&response);
}

bool session_create(struct kube_client *client, json_t *object, struct error *error)
{
    struct target collection = {.kind = field_text(object, "kind"),
                                .ns = field_text(object, "metadata.namespace"),
                                .suffix = "?fieldValidation=Strict"};
    return session_write(client, KUBE_CREATE, collection, object, error);
}

void session_send(struct kube_client *client, enum kube_verb verb, struct target target,
                  json_t *body, kube_reply_fn *reply, void *context)
{
    char *path = target_path(target);
    struct kube_request request = {.verb = verb, .path = path, .body = body, .ignore_reply = true};
    kube_send(client, &request, reply, context);
    free(path);
    json_decref(body);
}

json_t *session_get(struct kube_client *client, struct target target)
{
    struct kube_response response = session_call(client, KUBE_GET, target, NULL);
    if (kube_succeeded(&response))
        return response.body;
    json_decref(response.body);
    return NULL;
}

json_t *delete_at_once(void)
{
    return json_pack("{si ss}", "gracePeriodSeconds", 0, "propagationPolicy", "Background");
}
