/*
 * Follows KubeRay 1.7. A RayCluster makes its head and workers at once. A RayJob makes a RayCluster
 * with all of its own labels and annotations, and a submitter Job when that is ready; suspending
 * deletes both. No Ray runs here, so the submitter's end is the job's.
 */
#include "base/clock.h"
#include "tests/cluster/operators/parts.h"
#include "tests/testbed/manifest.h"

#define PREFIX "ray.io/"

static const char wait_for_head[] =
    "{name: wait-gcs-ready, image: rayproject/ray, resources: "
    "{requests: {cpu: 200m, memory: 256Mi}, limits: {cpu: 200m, memory: 256Mi}}}";

static json_t *new_node(const json_t *cluster, const json_t *group, const char *type, int64_t index)
{
    const char *group_name =
        field(group, "groupName") ? field_text(group, "groupName") : "headgroup";
    const char *name =
        pass_text("%s-%s-%s-%lld", name_of(cluster), group_name, type, (long long)index);
    json_t *pod = new_child("Pod", cluster, name, field(group, "template"));
    set_label(pod, PREFIX "is-ray-node", "yes");
    set_label(pod, PREFIX "cluster", name_of(cluster));
    set_label(pod, PREFIX "node-type", type);
    set_label(pod, PREFIX "group", group_name);
    return pod;
}

static int64_t replicas_of(const json_t *group)
{
    int64_t least = field_integer(group, "minReplicas", 0);
    int64_t most = field_integer(group, "maxReplicas", INT32_MAX);
    int64_t replicas = field_integer(group, "replicas", least);
    return field_true(group, "suspend") ? 0 : MAX_OF(least, MIN_OF(most, replicas));
}

static const json_t *wanted_pods(const json_t *cluster)
{
    json_t *pods = for_this_pass(json_array());
    if (field_true(cluster, "spec.suspend"))
        return pods;
    json_array_append(pods, new_node(cluster, field(cluster, "spec.headGroupSpec"), "head", 0));
    EACH_OF (group, field(cluster, "spec.workerGroupSpecs")) {
        int64_t hosts = field_integer(group, "numOfHosts", 1);
        for (int64_t index = 0; index < replicas_of(group) * hosts; index++) {
            json_t *pod = new_node(cluster, group, "worker", index);
            add_init_container(pod, wait_for_head);
            set_number_label(pod, PREFIX "worker-group-replica-index", index / hosts);
            if (hosts > 1)
                set_number_label(pod, PREFIX "replica-host-index", index % hosts);
            json_array_append(pods, pod);
        }
    }
    return pods;
}

void reconcile_ray_cluster(const json_t *object, json_t *status)
{
    const json_t *wanted = wanted_pods(object);
    const json_t *pods = seen_children("Pod", object);
    size_t ready = 0;
    EACH_OF (pod, pods) {
        if (pod_has_ended(pod) || !item_with(wanted, "metadata.name", name_of(pod)))
            discard(pod, CASCADE_BACKGROUND);
        ready += pod_is_ready(pod);
    }
    EACH_OF (pod, wanted)
        ensure_exists(pod);

    bool suspended = field_true(object, "spec.suspend");
    bool empty = json_array_size(pods) == 0;
    set_condition(status, "RayClusterSuspending", suspended && !empty);
    set_condition(status, "RayClusterSuspended", suspended && empty);
    if (suspended && empty) {
        set_text(status, "state", "suspended");
        set_condition(status, "RayClusterProvisioned", false);
    } else if (!suspended && ready == json_array_size(wanted)) {
        set_text(status, "state", "ready");
        set_condition(status, "RayClusterProvisioned", true);
    }
}

static void enter(json_t *status, const char *state)
{
    set_text(status, "jobDeploymentStatus", state);
}

static void mark_origin(json_t *child, const json_t *job)
{
    set_label(child, PREFIX "originated-from-cr-name", name_of(job));
    set_label(child, PREFIX "originated-from-crd", "RayJob");
}

static void create_cluster(const json_t *job, const char *name)
{
    json_t *cluster = new_child("RayCluster", job, name, NULL);
    copy_metadata(cluster, job);
    mark_origin(cluster, job);
    json_object_set(cluster, "spec", field(job, "spec.rayClusterSpec"));
    ensure_exists(cluster);
}

static void create_submitter(const json_t *job)
{
    json_t *template = field(job, "spec.submitterPodTemplate");
    if (!template)
        template = for_this_pass(manifest_parse(
            "{spec: {restartPolicy: Never, containers: [{name: ray-job-submitter,"
            " image: rayproject/ray, resources: {requests: {cpu: 500m, memory: 200Mi},"
            " limits: {cpu: '1', memory: 1Gi}}}]}}"));
    json_t *submitter = new_child("Job", job, name_of(job), NULL);
    mark_origin(submitter, job);
    json_object_set_new(
        submitter, "spec",
        json_pack("{sO sI}", "template", template, "backoffLimit",
                  (json_int_t)field_integer(job, "spec.submitterConfig.backoffLimit", 2)));
    ensure_exists(submitter);
}

static void begin(const json_t *job, json_t *status)
{
    unsigned suffix = (unsigned)(clock_now() & 0xfffff);
    set_text(status, "rayClusterName", pass_text("%s-%05x", name_of(job), suffix));
    enter(status, "Initializing");
}

static void initialize(const json_t *job, json_t *status)
{
    const char *name = field_text(status, "rayClusterName");
    create_cluster(job, name);
    if (!field_is(seen_object("RayCluster", job, name), "status.state", "ready"))
        return;
    if (!field(job, "spec.submissionMode") || field_is(job, "spec.submissionMode", "K8sJobMode")) {
        create_submitter(job);
        if (!seen_object("Job", job, name_of(job)))
            return;
    }
    enter(status, "Running");
    set_text(status, "jobStatus", "RUNNING");
}

static void follow_submitter(const json_t *job, json_t *status)
{
    const json_t *submitter = seen_object("Job", job, name_of(job));
    bool succeeded = holds(submitter, "Complete");
    if (!succeeded && !holds(submitter, "Failed"))
        return;
    enter(status, succeeded ? "Complete" : "Failed");
    set_text(status, "jobStatus", succeeded ? "SUCCEEDED" : "FAILED");
}

static void wind_down(const json_t *job, json_t *status)
{
    const json_t *clusters = seen_children("RayCluster", job);
    const json_t *submitters = seen_children("Job", job);
    discard_all(clusters);
    discard_all(submitters);
    if (json_array_size(clusters) + json_array_size(submitters) > 0)
        return;
    json_object_clear(status);
    enter(status, "Suspended");
}

static bool is_in(const json_t *job, const char *state)
{
    return field_is(job, "status.jobDeploymentStatus", state);
}

void reconcile_ray_job(const json_t *object, json_t *status)
{
    bool suspended = field_true(object, "spec.suspend");
    bool shuts_down = field_true(object, "spec.shutdownAfterJobFinishes");
    if (suspended && (!shuts_down || field(object, "spec.clusterSelector")))
        enter(status, "ValidationFailed");
    else if (!field(status, "jobDeploymentStatus") || (is_in(object, "Suspended") && !suspended))
        begin(object, status);
    else if (suspended && (is_in(object, "Initializing") || is_in(object, "Running")))
        enter(status, "Suspending");
    else if (is_in(object, "Initializing"))
        initialize(object, status);
    else if (is_in(object, "Running"))
        follow_submitter(object, status);
    else if (is_in(object, "Suspending"))
        wind_down(object, status);
    else if (shuts_down && (is_in(object, "Complete") || is_in(object, "Failed")))
        discard_all(seen_children("RayCluster", object));
}
