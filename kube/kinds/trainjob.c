#include "kube/kinds/trainjob.h"

#include "kube/decode/parts.h"
#include "kube/json.h"
#include "kube/kinds/companions.h"
#include "kube/kinds/computed.h"
#include "kube/kinds/marks.h"
#include "kube/kinds/trainjob_render.h"
#include "kube/names.h"
#include "kube/rules/additions.h"

#define GROUP "trainer.kubeflow.org"
#define API_VERSION GROUP "/v1alpha1"
#define RUNTIME "TrainingRuntime"
#define CLUSTER_RUNTIME "ClusterTrainingRuntime"
#define JOB_SET "JobSet"
#define JOB_SET_VERSION "jobset.x-k8s.io/v1alpha2"
#define PATCH_MANAGER MUSTER_PREFIX "queue"

/* Where the JobSet's annotations came from before Trainer 2.2. */
#define OLDER_ANNOTATIONS "/spec/annotations"

static bool find_our_patch(const json_t *object, size_t *index)
{
    const json_t *patches = field(object, "spec.runtimePatches");
    for (*index = 0; *index < json_array_size(patches); ++*index) {
        if (field_is(json_array_get(patches, *index), "manager", PATCH_MANAGER))
            return true;
    }
    return false;
}

/* Neither place has a pod spec. */
static void find_templates(const struct workload_kind *kind, const json_t *object,
                           struct pod_templates *templates)
{
    (void)kind;
    size_t index;
    if (find_our_patch(object, &index)) {
        char *pointer = xasprintf("/spec/runtimePatches/%zu/trainingRuntimeSpec/template", index);
        pod_templates_add(templates, NULL, pointer);
        free(pointer);
    }
    if (json_is_object(pointer_find(object, OLDER_ANNOTATIONS)))
        ARRAY_PUSH(templates, {.spec = xstrdup("/spec/template/spec"),
                               .annotations = xstrdup(OLDER_ANNOTATIONS)});
}

static bool hands_down_marks(const json_t *object)
{
    struct pod_templates places = {0};
    find_templates(&train_job_kind, object, &places);
    bool found = false;
    ARRAY_EACH (place, &places)
        found = found || json_object_get(pointer_find(object, place->annotations), MARK_MEMBER_OF);
    pod_templates_free(&places);
    return found;
}

/* Makes both places. The API server drops the one that the installed CRD does not have. */
static void spell_out(json_t *object)
{
    if (hands_down_marks(object))
        return;
    pointer_make(object, OLDER_ANNOTATIONS);
    size_t index;
    if (!find_our_patch(object, &index))
        computed_append(field(object, "spec"), "runtimePatches",
                        json_pack("{ss}", "manager", PATCH_MANAGER));
}

static void adjust_job_set(const struct workload_kind *child_kind, json_t *child)
{
    const char *member_of = object_annotation(child, MARK_MEMBER_OF);
    if (!member_of)
        return;
    /* Only a TrainJob that is in a gang has a role mark, and the roles there start with it. */
    const char *id = object_annotation(child, MARK_ROLE);
    struct pod_templates templates = {0};
    child_kind->find_templates(child_kind, child, &templates);
    ARRAY_EACH (template, &templates) {
        char *role = id && template->role ? xasprintf("%s/%s", id, template->role)
                                          : xstrdup(id ? id : template->role);
        marks_set_with_gate(child, template, member_of, role);
        free(role);
    }
    pod_templates_free(&templates);
    additions_replay(child_kind, child, child);
}

struct runtime {
    const char *kind;
    const char *name;
    const json_t *spec;
};

static struct runtime find_runtime(const struct cursor *root)
{
    static const char *const groups[] = {"", GROUP};
    static const char *const kinds[] = {"", CLUSTER_RUNTIME, RUNTIME};
    struct cursor reference = cursor_at(root, "spec.runtimeRef");
    CURSOR_CHOICE(&reference, "apiGroup", groups);
    bool is_namespaced = text_equal(kinds[CURSOR_CHOICE(&reference, "kind", kinds)], RUNTIME);
    struct runtime runtime = {.kind = is_namespaced ? RUNTIME : CLUSTER_RUNTIME,
                              .name = cursor_text(&reference, "name", NULL)};
    char *ns = is_namespaced ? decode_namespace(root) : NULL;
    const json_t *found = companions_find(runtime.kind, ns, runtime.name);
    if (!runtime.name)
        cursor_complain(&reference, "must name a runtime");
    else if (!found)
        cursor_complain(&reference, "%s %.100s was not found%s%s", runtime.kind, runtime.name,
                        ns ? " in namespace " : "", ns ? ns : "");
    runtime.spec = field(found, "spec");
    free(ns);
    return runtime;
}

static json_t *render_job_set(const json_t *object)
{
    struct error left_to_read_roles;
    struct cursor root = cursor_root(object, &left_to_read_roles);
    struct cursor spec = cursor_at(&root, "spec");
    struct runtime runtime = find_runtime(&root);
    if (!runtime.spec)
        return NULL;
    json_t *job_set = train_job_render(&spec, runtime.spec);
    field_set(job_set, "kind", json_string(JOB_SET));
    field_set(job_set, "apiVersion", json_string(JOB_SET_VERSION));
    return job_set;
}

static bool read_job_set(json_t *job_set, const json_t *train_job, const struct runtime *runtime,
                         struct workload *workload, struct error *error)
{
    const struct workload_kind *kind = workload_kind_find(JOB_SET, JOB_SET_VERSION);
    additions_replay(kind, job_set, train_job);
    return kind->read_roles(kind, job_set, workload, error) ||
           FAIL_IN(error, "spec.runtimeRef: in the JobSet made from %s %.100s", runtime->kind,
                   runtime->name);
}

static bool read_roles(const struct workload_kind *kind, const json_t *object,
                       struct workload *workload, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    struct cursor spec = cursor_at(&root, "spec");
    if (object_annotation(object, STAMP_SUBMITTED) && !hands_down_marks(object))
        cursor_complain(&spec, "the annotation " MARK_MEMBER_OF " for its JobSet is gone. Delete "
                               "the TrainJob and create it again");
    if (object_annotation(object, STAMP_SUBMITTED) && !additions_are_handed_down(kind, object))
        cursor_complain(&spec, "the annotation " MARK_ADDED " for its JobSet has changed. Delete "
                               "the TrainJob and create it again");
    workload_read_deadline(&spec, "activeDeadlineSeconds", workload);
    struct runtime runtime = find_runtime(&root);
    json_t *job_set = train_job_render(&spec, runtime.spec);
    field_set(job_set, "metadata.name", json_string(workload->name));
    field_set(job_set, "status.replicatedJobsStatus",
              json_deep_copy(field(object, "status.jobsStatus")));
    bool ok = cursor_ok(&root) && read_job_set(job_set, object, &runtime, workload, error);
    json_decref(job_set);
    return ok;
}

static enum outcome read_outcome(const struct workload_kind *kind, const json_t *object)
{
    (void)kind;
    if (condition_holds(object, "Failed"))
        return OUTCOME_FAILED;
    if (condition_holds(object, "Complete"))
        return OUTCOME_SUCCEEDED;
    return field(object, "metadata.deletionTimestamp") ? OUTCOME_DELETED : OUTCOME_NONE;
}

static const struct companion_kind runtimes[] = {
    {RUNTIME, API_VERSION, "trainingruntimes", .is_namespaced = true},
    {CLUSTER_RUNTIME, API_VERSION, "clustertrainingruntimes", .is_namespaced = false},
    {0},
};

const struct workload_kind train_job_kind = {
    .name = "TrainJob",
    .api_version = API_VERSION,
    .plural = "trainjobs",
    .suspend_path = "spec.suspend",
    .is_custom = true,
    .companions = runtimes,
    .spell_out = spell_out,
    .find_templates = find_templates,
    .read_roles = read_roles,
    .read_outcome = read_outcome,
    .adjust_child = adjust_job_set,
    .render_child = render_job_set,
};
