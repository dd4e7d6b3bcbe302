/*
 * The kinds of kubeflow.org/v1 follow training-operator 1.9, which makes all pods at once. MPIJob
 * v2beta1 follows mpi-operator 0.8, which makes the workers' pods and a Job for the launcher. Both
 * delete the pods that they made when they are suspended.
 */
#include <ctype.h>

#include "tests/cluster/operators/parts.h"

#define PREFIX "training.kubeflow.org/"

static const struct framework {
    const char *kind;
    const char *roles;
} frameworks[] = {
    {"PyTorchJob", "spec.pytorchReplicaSpecs"}, {"TFJob", "spec.tfReplicaSpecs"},
    {"XGBoostJob", "spec.xgbReplicaSpecs"},     {"JAXJob", "spec.jaxReplicaSpecs"},
    {"PaddleJob", "spec.paddleReplicaSpecs"},
};

static json_t *roles_of(const json_t *job)
{
    for (size_t i = 0; i < COUNT_OF(frameworks); i++)
        if (field_is(job, "kind", frameworks[i].kind))
            return field(job, frameworks[i].roles);
    return NULL;
}

static const char *lower_case(const char *text)
{
    char lowered[64] = "";
    for (size_t i = 0; text[i] && i + 1 < sizeof lowered; i++)
        lowered[i] = (char)tolower((unsigned char)text[i]);
    return pass_text("%s", lowered);
}

static int64_t replicas_of(const json_t *role)
{
    return role ? field_integer(role, "replicas", 1) : 0;
}

static bool is_suspended(const json_t *job)
{
    return field_true(job, "spec.runPolicy.suspend");
}

static const char *pod_name_for(const json_t *job, const char *type, int64_t index)
{
    return pass_text("%s-%s-%lld", name_of(job), lower_case(type), (long long)index);
}

static json_t *template_for(const json_t *job, const json_t *role, const char *operator_name)
{
    json_t *template = copy_of(field(role, "template"));
    bool restarts =
        field_is(role, "restartPolicy", "OnFailure") || field_is(role, "restartPolicy", "Always");
    set_text(section(template, "spec"), "restartPolicy",
             restarts ? field_text(role, "restartPolicy") : "Never");
    set_label(template, PREFIX "operator-name", operator_name);
    set_label(template, PREFIX "job-name", name_of(job));
    return template;
}

/* How many of a role's first `count` pods are in this phase. */
static int64_t count_in_phase(const json_t *job, const char *type, int64_t count, const char *phase)
{
    int64_t found = 0;
    for (int64_t index = 0; index < count; index++) {
        const json_t *pod = seen_object("Pod", job, pod_name_for(job, type, index));
        found += field_is(pod, "status.phase", phase) && !is_being_deleted(pod);
    }
    return found;
}

/* By default, pods that still run when the job ends are left running. */
static bool clean_up_if_finished(const json_t *job)
{
    if (!holds(job, "Succeeded") && !holds(job, "Failed"))
        return false;
    EACH_OF (pod, seen_children("Pod", job))
        if (field_is(job, "spec.runPolicy.cleanPodPolicy", "All") ||
            (field_is(job, "spec.runPolicy.cleanPodPolicy", "Running") && !pod_has_ended(pod)))
            discard(pod, CASCADE_BACKGROUND);
    return true;
}

static void report(const json_t *job, json_t *status, bool running, bool succeeded, bool failed)
{
    set_condition(status, "Created", true);
    set_condition(status, "Suspended", is_suspended(job));
    set_condition(status, "Running", running && !succeeded && !failed && !is_suspended(job));
    set_condition(status, "Succeeded", succeeded);
    set_condition(status, "Failed", failed && !succeeded);
}

static bool empty_if_suspended(const json_t *job, json_t *status)
{
    if (!is_suspended(job))
        return false;
    discard_all(seen_children("Pod", job));
    report(job, status, false, false, false);
    return true;
}

/* The role whose pods decide whether the job runs or has succeeded. */
static const char *leading_type(const json_t *job)
{
    const json_t *roles = roles_of(job);
    return field(roles, "Chief") ? "Chief" : field(roles, "Master") ? "Master" : "Worker";
}

static void create_pods(const json_t *job, const char *type, const json_t *role)
{
    const char *operator_name = pass_text("%s-controller", lower_case(field_text(job, "kind")));
    for (int64_t index = 0; index < replicas_of(role); index++) {
        json_t *pod = new_child("Pod", job, pod_name_for(job, type, index),
                                template_for(job, role, operator_name));
        set_label(pod, PREFIX "replica-type", lower_case(type));
        set_number_label(pod, PREFIX "replica-index", index);
        if (index == 0 && text_equal(type, leading_type(job)))
            set_label(pod, PREFIX "job-role", "master");
        ensure_exists(pod);
    }
}

void reconcile_kubeflow_job(const json_t *object, json_t *status)
{
    if (clean_up_if_finished(object) || empty_if_suspended(object, status))
        return;
    bool failed = false;
    const char *type;
    json_t *role;
    json_object_foreach (roles_of(object), type, role) {
        create_pods(object, type, role);
        failed |= count_in_phase(object, type, replicas_of(role), "Failed") > 0;
    }
    type = leading_type(object);
    int64_t leaders = replicas_of(field(roles_of(object), type));
    if (field_is(object, "kind", "TFJob") && !field_is(object, "spec.successPolicy", "AllWorkers"))
        leaders = 1;
    report(object, status, count_in_phase(object, type, leaders, "Running") > 0,
           count_in_phase(object, type, leaders, "Succeeded") == leaders, failed);
}

static json_t *mpi_template_for(const json_t *job, const char *type)
{
    const json_t *role = field(field(job, "spec.mpiReplicaSpecs"), type);
    json_t *template = template_for(job, role, "mpi-operator");
    set_label(template, PREFIX "job-role", lower_case(type));
    return template;
}

static void create_mpi_workers(const json_t *job, int64_t workers)
{
    int64_t first_rank = field_true(job, "spec.runLauncherAsWorker") ? 1 : 0;
    for (int64_t index = 0; index < workers; index++) {
        json_t *pod = new_child("Pod", job, pod_name_for(job, "Worker", index),
                                mpi_template_for(job, "Worker"));
        set_number_label(pod, PREFIX "replica-index", first_rank + index);
        ensure_exists(pod);
    }
}

static void create_launcher(const json_t *job, const char *name)
{
    json_t *template = mpi_template_for(job, "Launcher");
    if (field_true(job, "spec.runLauncherAsWorker"))
        set_number_label(template, PREFIX "replica-index", 0);
    json_t *launcher = new_child("Job", job, name, NULL);
    set_label(launcher, "app", name_of(job));
    json_object_set_new(launcher, "spec",
                        json_pack("{sO sO* ss sb}", "template", template, "backoffLimit",
                                  field(job, "spec.runPolicy.backoffLimit"), "podReplacementPolicy",
                                  "Failed", "suspend", is_suspended(job)));
    ensure_exists(launcher);
}

/*
 * A suspended MPIJob wants no workers, so "all workers are ready" holds and it gets its launcher
 * Job. Only one that the operator never saw suspended has a launcher that waits.
 */
void reconcile_mpi_job(const json_t *object, json_t *status)
{
    if (clean_up_if_finished(object))
        return;
    int64_t workers =
        is_suspended(object) ? 0 : replicas_of(field(object, "spec.mpiReplicaSpecs.Worker"));
    create_mpi_workers(object, workers);
    bool ready = count_in_phase(object, "Worker", workers, "Running") == workers;

    const json_t *launcher = json_array_get(seen_children("Job", object), 0);
    if (launcher)
        set_job_suspended(launcher, is_suspended(object));
    else if (ready || !field_is(object, "spec.launcherCreationPolicy", "WaitForWorkersReady"))
        create_launcher(object, pass_text("%s-launcher", name_of(object)));
    if (is_suspended(object))
        discard_all(seen_children("Pod", object));
    report(object, status, ready && field_integer(launcher, "status.ready", 0) > 0,
           holds(launcher, "Complete"), holds(launcher, "Failed"));
}

static void create_v1_mpi_pod(const json_t *job, const char *type, const char *name)
{
    const json_t *role = field(field(job, "spec.mpiReplicaSpecs"), type);
    json_t *pod = new_child("Pod", job, name, template_for(job, role, "mpijob-controller"));
    set_label(pod, PREFIX "replica-type", lower_case(type));
    if (text_equal(type, "Launcher"))
        add_init_container(pod, "{name: kubectl-delivery, image: kubeflow/kubectl-delivery, "
                                "resources: {limits: "
                                "{cpu: 100m, memory: 512Mi, ephemeral-storage: 5Gi}}}");
    ensure_exists(pod);
}

void reconcile_mpi_job_v1(const json_t *object, json_t *status)
{
    if (clean_up_if_finished(object) || empty_if_suspended(object, status))
        return;
    const json_t *workers = field(object, "spec.mpiReplicaSpecs.Worker");
    for (int64_t index = 0; index < replicas_of(workers); index++)
        create_v1_mpi_pod(object, "Worker", pod_name_for(object, "Worker", index));
    const char *name = pass_text("%s-launcher", name_of(object));
    create_v1_mpi_pod(object, "Launcher", name);
    const json_t *launcher = seen_object("Pod", object, name);
    if (launcher && !is_being_deleted(launcher))
        report(object, status, field_is(launcher, "status.phase", "Running"),
               field_is(launcher, "status.phase", "Succeeded"),
               field_is(launcher, "status.phase", "Failed"));
}
