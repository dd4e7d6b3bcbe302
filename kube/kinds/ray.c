/*
 * KubeRay adds containers to the templates that it is given. The same is done here to a copy of the
 * object, in place, so that a complaint about the copy names a field that the user wrote.
 */
#include "kube/kinds/ray.h"

#include "kube/json.h"
#include "kube/kinds/computed.h"
#include "kube/kinds/marks.h"

#define HEAD "head"
#define SUBMITTER "submitter"
#define SUBMITTER_CONTAINER "ray-job-submitter"
#define NODE_TYPE "ray.io/node-type"
#define COLLECTOR "historyServerOptions.collectorOptions"
#define JOB_HEAD "spec.rayClusterSpec.headGroupSpec.template.spec"

static json_t *resources_of(const char *cpu, const char *memory, const char *cpu_limit,
                            const char *memory_limit)
{
    return json_pack("{s{ssss} s{ssss}}", "requests", "cpu", cpu, "memory", memory, "limits", "cpu",
                     cpu_limit, "memory", memory_limit);
}

/* Takes the container. A template that has none is left as it is, to be complained of. */
static void add_container(json_t *pod_spec, const char *list, json_t *container)
{
    if (json_array_size(field(pod_spec, "containers")))
        computed_append(pod_spec, list, container);
    else
        json_decref(container);
}

/* Takes the default resources, which those at `path` replace. */
static void add_sidecar(json_t *pod_spec, const struct cursor *cluster, const char *path,
                        json_t *defaults)
{
    computed_check_resources(cluster, path);
    json_t *chosen = field(cluster->value, path);
    add_container(pod_spec, "containers",
                  json_pack("{sO}", "resources", chosen ? chosen : defaults));
    json_decref(defaults);
}

static struct role_info *add_group(struct workload *workload, const char *name,
                                   const struct cursor *cluster, const struct cursor *group,
                                   uint32_t needed)
{
    struct cursor template = cursor_at(group, "template");
    if (field(cluster->value, COLLECTOR))
        add_sidecar(field(template.value, "spec"), cluster, COLLECTOR ".resources",
                    resources_of("50m", "64Mi", "200m", "256Mi"));
    struct role_info *role = computed_add_role(workload, name, &template, needed);
    labels_set(&role->labels, NODE_TYPE, text_equal(name, HEAD) ? "head" : "worker");
    labels_set(&role->labels, "ray.io/group", cursor_text(group, "groupName", "headgroup"));
    if (text_equal(cluster->key, "spec") && workload->name)
        labels_set(&role->labels, "ray.io/cluster", workload->name);
    return role;
}

static bool is_autoscaled(const struct cursor *cluster)
{
    return cursor_flag(cluster, "enableInTreeAutoscaling");
}

static void read_head(const struct cursor *cluster, struct workload *workload)
{
    struct cursor head = cursor_at(cluster, "headGroupSpec");
    if (is_autoscaled(cluster))
        add_sidecar(field(head.value, "template.spec"), cluster, "autoscalerOptions.resources",
                    resources_of("500m", "512Mi", "500m", "512Mi"));
    add_group(workload, HEAD, cluster, &head, 1);
}

/* The group's name, unless another role has it. The caller frees it. */
static char *worker_role(const json_t *groups, size_t index)
{
    const char *name = field_text(json_array_get(groups, index), "groupName");
    bool taken = !name || text_equal(name, HEAD) || text_equal(name, SUBMITTER);
    for (size_t i = 0; !taken && i < index; i++)
        taken = field_is(json_array_get(groups, i), "groupName", name);
    return taken ? xasprintf("%s[%zu]", name ? name : "worker", index) : xstrdup(name);
}

static void read_workers(const struct cursor *cluster, const struct cursor *group,
                         struct workload *workload)
{
    int64_t least = cursor_integer(group, "minReplicas", 0, INT32_MAX, 0);
    int64_t most = cursor_integer(group, "maxReplicas", least, INT32_MAX, INT32_MAX);
    int64_t asked = cursor_integer(group, "replicas", 0, INT32_MAX, 0);
    int64_t hosts = cursor_integer(group, "numOfHosts", 0, INT32_MAX, 1);
    if (cursor_flag(group, "suspend"))
        hosts = 0;
    /* Once it runs, workers above the minimum come and go, and none of them is a lost member. */
    bool may_shrink = is_autoscaled(cluster) && workload->stamped_state == GANG_RUNNING;
    int64_t needed = hosts * (may_shrink ? least : MIN_OF(MAX_OF(asked, least), most));
    if (needed > INT32_MAX)
        cursor_complain(group, "replicas times numOfHosts must be at most %d", INT32_MAX);

    json_t *wait_for_head =
        json_pack("{so}", "resources", resources_of("200m", "256Mi", "200m", "256Mi"));
    add_container(field(group->value, "template.spec"), "initContainers", wait_for_head);
    char *name = worker_role(group->parent->value, group->index);
    struct role_info *role =
        add_group(workload, name, cluster, group, (uint32_t)MIN_OF(needed, INT32_MAX));
    if (is_autoscaled(cluster))
        computed_allow_growth(role, hosts * most);
    free(name);
}

/* Edits what the cursor points to. */
static void read_cluster(const struct cursor *cluster, struct workload *workload)
{
    read_head(cluster, workload);
    struct cursor groups = cursor_at(cluster, "workerGroupSpecs");
    for (struct cursor group = {0}; cursor_next_item(&groups, &group);)
        read_workers(cluster, &group, workload);
}

/* Takes the pointer. */
static void add_template(const json_t *object, const char *role, char *pointer,
                         struct pod_templates *templates)
{
    if (json_is_object(field(pointer_find(object, pointer), "spec")))
        pod_templates_add(templates, role, pointer);
    free(pointer);
}

static void find_group_templates(const json_t *object, const char *cluster,
                                 struct pod_templates *templates)
{
    add_template(object, HEAD, xasprintf("%s/headGroupSpec/template", cluster), templates);
    const json_t *groups = field(pointer_find(object, cluster), "workerGroupSpecs");
    for (size_t i = 0; i < json_array_size(groups); i++) {
        char *role = worker_role(groups, i);
        add_template(object, role, xasprintf("%s/workerGroupSpecs/%zu/template", cluster, i),
                     templates);
        free(role);
    }
}

static void find_cluster_templates(const struct workload_kind *kind, const json_t *object,
                                   struct pod_templates *templates)
{
    (void)kind;
    find_group_templates(object, "/spec", templates);
}

static bool read_cluster_roles(const struct workload_kind *kind, const json_t *object,
                               struct workload *workload, struct error *error)
{
    (void)kind;
    json_t *copy = json_deep_copy(object);
    struct cursor root = cursor_root(copy, error);
    struct cursor cluster = cursor_at(&root, "spec");
    read_cluster(&cluster, workload);
    json_decref(copy);
    return cursor_ok(&root);
}

static enum outcome read_cluster_outcome(const struct workload_kind *kind, const json_t *object)
{
    (void)kind;
    return field(object, "metadata.deletionTimestamp") ? OUTCOME_DELETED : OUTCOME_NONE;
}

/*
 * This Job is made from the head's template when the cluster is deleted, and the deletion waits for
 * it. By then there is no gang left to release its pod.
 */
static void free_redis_cleanup(const struct workload_kind *child_kind, json_t *child)
{
    if (!text_equal(object_label(child, NODE_TYPE), "redis-cleanup"))
        return;
    struct pod_templates templates = {0};
    child_kind->find_templates(child_kind, child, &templates);
    ARRAY_EACH (template, &templates)
        marks_set_with_gate(child, template, NULL, NULL);
    pod_templates_free(&templates);
}

const struct workload_kind ray_cluster_kind = {
    .name = "RayCluster",
    .api_version = "ray.io/v1",
    .plural = "rayclusters",
    .suspend_path = "spec.suspend",
    .is_custom = true,
    .find_templates = find_cluster_templates,
    .read_roles = read_cluster_roles,
    .read_outcome = read_cluster_outcome,
    .adjust_child = free_redis_cleanup,
};

static bool borrows_cluster(const json_t *job)
{
    return json_object_size(field(job, "spec.clusterSelector")) > 0;
}

static bool has_submitter_pod(const json_t *job)
{
    const char *mode = field_text(job, "spec.submissionMode");
    return !mode || text_equal(mode, "K8sJobMode");
}

static const char *head_image(const json_t *job)
{
    return field_text(json_array_get(field(job, JOB_HEAD ".containers"), 0), "image");
}

/* KubeRay gives a container that has no command the one that submits the job. */
static json_t *default_submitter(const json_t *job)
{
    return json_pack("{ss ss* so}", "name", SUBMITTER_CONTAINER, "image", head_image(job),
                     "resources", resources_of("500m", "200Mi", "1", "1Gi"));
}

static void spell_out_submitter(json_t *job)
{
    if (has_submitter_pod(job) && !field(job, "spec.submitterPodTemplate"))
        json_object_set_new(field(job, "spec"), "submitterPodTemplate",
                            json_pack("{s{s[o] ss}}", "spec", "containers", default_submitter(job),
                                      "restartPolicy", "Never"));
}

static json_t *find_default_submitter(const json_t *job)
{
    return computed_find_named(field(job, "spec.submitterPodTemplate.spec.containers"),
                               SUBMITTER_CONTAINER);
}

/* A patch leaves the written-out template in place, where KubeRay would have made it anew. */
static void follow_head_image(json_t *job, const json_t *old)
{
    json_t *submitter = find_default_submitter(job);
    const json_t *before = find_default_submitter(old);
    const char *image = field_text(before, "image");
    if (before && head_image(job) && text_equal(image, head_image(old)) &&
        text_equal(image, field_text(submitter, "image")))
        json_object_set_new(submitter, "image", json_string(head_image(job)));
}

static void find_job_templates(const struct workload_kind *kind, const json_t *object,
                               struct pod_templates *templates)
{
    (void)kind;
    find_group_templates(object, "/spec/rayClusterSpec", templates);
    if (has_submitter_pod(object))
        add_template(object, SUBMITTER, xstrdup("/spec/submitterPodTemplate"), templates);
}

static bool read_job_roles(const struct workload_kind *kind, const json_t *object,
                           struct workload *workload, struct error *error)
{
    static const char *const modes[] = {"", "K8sJobMode", "HTTPMode", "InteractiveMode",
                                        "SidecarMode"};
    (void)kind;
    json_t *job = json_deep_copy(object);
    spell_out_submitter(job);
    struct cursor root = cursor_root(job, error);
    if (text_equal(modes[CURSOR_CHOICE(&root, "spec.submissionMode", modes)], "SidecarMode"))
        add_container(field(job, JOB_HEAD), "containers", default_submitter(job));
    struct cursor cluster = cursor_at(&root, "spec.rayClusterSpec");
    if (!borrows_cluster(job))
        read_cluster(&cluster, workload);
    if (has_submitter_pod(job)) {
        struct cursor template = cursor_at(&root, "spec.submitterPodTemplate");
        computed_add_role(workload, SUBMITTER, &template, 1)->comes_later = !borrows_cluster(job);
    }
    /* While an interactive one waits for its jobId, KubeRay does not look at spec.suspend. */
    ARRAY_EACH (role, &workload->roles)
        role->is_deaf = field_is(job, "status.jobDeploymentStatus", "Waiting");
    workload_read_deadline(&root, "spec.activeDeadlineSeconds", workload);
    json_decref(job);
    return cursor_ok(&root);
}

static enum queueability check_job_queueable(const json_t *job, struct error *error)
{
    if (borrows_cluster(job)) {
        error_format(error, "spec.clusterSelector: this RayJob runs on a RayCluster that exists "
                            "already, so it is not queued. Queue that RayCluster instead");
        return NOTHING_TO_QUEUE;
    }
    if (field_true(job, "spec.shutdownAfterJobFinishes"))
        return QUEUEABLE;
    error_format(
        error, "spec.shutdownAfterJobFinishes: must be true for a queued RayJob, or KubeRay fails "
               "it as soon as it is suspended. To keep its cluster for a while after the end, "
               "set spec.ttlSecondsAfterFinished");
    return NOT_QUEUEABLE;
}

/* A job that is to be tried again goes straight to Retrying, and one that was stopped is Complete.
 */
static enum outcome read_job_outcome(const struct workload_kind *kind, const json_t *job)
{
    const char *status = field_text(job, "status.jobDeploymentStatus");
    if (text_equal(status, "Complete"))
        return field_is(job, "status.jobStatus", "SUCCEEDED") ? OUTCOME_SUCCEEDED : OUTCOME_FAILED;
    if (text_equal(status, "Failed") || text_equal(status, "ValidationFailed"))
        return OUTCOME_FAILED;
    return read_cluster_outcome(kind, job);
}

const struct workload_kind ray_job_kind = {
    .name = "RayJob",
    .api_version = "ray.io/v1",
    .plural = "rayjobs",
    .suspend_path = "spec.suspend",
    .is_custom = true,
    .spell_out = spell_out_submitter,
    .follow_edit = follow_head_image,
    .find_templates = find_job_templates,
    .read_roles = read_job_roles,
    .read_outcome = read_job_outcome,
    .check_queueable = check_job_queueable,
};
