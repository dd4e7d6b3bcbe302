/* What a tenant with the `edit` role cannot do, with musterd up and down, and what she still can.
 */
#include "kube/annotations.h"
#include "kube/kinds/kind.h"
#include "tests/cluster/examples.h"
#include "tests/cluster/gangs.h"

#define LONG_AGO "2000-01-01T00:00:00.000000Z"
#define GATED "{schedulingGates: [{name: " MUSTER_GATE "}]}"
#define FORGED                                                                                     \
    "annotations: {" STAMP_SUBMITTED ": '" LONG_AGO "', " STAMP_ADMITTED ": '" LONG_AGO "'}"
#define OWNED_BY(version, kind)                                                                    \
    "ownerReferences: [{apiVersion: " version ", kind: " kind                                      \
    ", name: o, uid: u, controller: true}]"
#define OWNED_BY_JOB OWNED_BY("batch/v1", "Job")
#define OWNED_BY_NODE OWNED_BY("v1", "Node")

/* Takes the body. */
static struct kube_response dry_run(enum user user, enum kube_verb verb, const char *kind,
                                    const char *name, const char *subresource, json_t *body)
{
    struct target target = {kind, test_namespace(), name, formatted("%s?dryRun=All", subresource)};
    struct kube_response response =
        session_call(testbed_client(test_bed(), user), verb, target, body);
    keep_json(response.body);
    return response;
}

static struct kube_response try_patch(const char *kind, const char *name, const char *patch)
{
    return dry_run(ALICE, KUBE_MERGE_PATCH, kind, name, "", manifest_parse(patch));
}

static struct kube_response try_pod(const char *metadata, const char *spec)
{
    const char *overlay = formatted("{metadata: {%s}}", metadata);
    return dry_run(ALICE, KUBE_CREATE, "Pod", NULL, "",
                   manifest_pod(&(struct work_plan){"new", test_namespace(), .pod_spec = spec,
                                                    .overlay = overlay}));
}

static struct kube_response try_job(const char *metadata, const char *pods_metadata)
{
    const char *overlay =
        formatted("{metadata: {%s}, spec: {template: {metadata: {%s}}}}", metadata, pods_metadata);
    return dry_run(ALICE, KUBE_CREATE, "Job", NULL, "",
                   manifest_job(&(struct work_plan){"new", test_namespace(), .unqueued = true,
                                                    .overlay = overlay}));
}

static bool is_refused(struct kube_response response, const char *advice)
{
    const char *message = field_text(response.body, "message");
    return !kube_succeeded(&response) && message && strstr(message, advice);
}

static const char *outcome_of(struct kube_response response)
{
    return kube_succeeded(&response) ? "allowed" : formatted("%s", response.error.text);
}

static void assert_refused(struct kube_response response, const char *advice)
{
    if (!is_refused(response, advice))
        fail_now("expected \"%s\", but: %s", advice, outcome_of(response));
}

static const json_t *allowed(struct kube_response response)
{
    if (!kube_succeeded(&response))
        fail_now("%s", response.error.text);
    return response.body;
}

/* ---- Every kind, while it waits ---- */

static const char *const example_files[] = {
    "job.yaml",
    "pod.yaml",
    "jobset.yaml",
    "pytorchjob.yaml",
    "tfjob.yaml",
    "xgboostjob.yaml",
    "jaxjob.yaml",
    "paddlejob.yaml",
    "mpijob.yaml",
    "trainjob.yaml",
    "rayjob.yaml",
    "raycluster.yaml",
    "leaderworkerset.yaml",
    "sparkapplication.yaml",
};

enum place {
    IN_ANNOTATIONS,
    IN_SUSPEND_FLAG,
    IN_POD_SPEC,
    IN_POD_ANNOTATIONS,
};

static const struct forgery {
    enum place place;
    const char *key;
    const char *value; /* in YAML */
    const char *advice;
} forgeries[] = {
    {IN_ANNOTATIONS, STAMP_SUBMITTED, "null", "Leave it as it is"},
    {IN_ANNOTATIONS, ANNOTATION_QUEUED, "'false'", "create it again"},
    {IN_ANNOTATIONS, ANNOTATION_GANG, "other", "create it again"},
    {IN_SUSPEND_FLAG, NULL, "false", "use muster release"},
    {IN_POD_SPEC, "schedulingGates", "[]", "Keep it in the pod and in every pod template"},
    {IN_POD_SPEC, "nodeName", "node", "Use a nodeSelector"},
    {IN_POD_ANNOTATIONS, MARK_MEMBER_OF, "other", "only Muster may change the annotation"},
    {IN_POD_ANNOTATIONS, MARK_ROLE, "other", "only Muster may change the annotation"},
};

static const struct workload_kind *kind_of(const json_t *object)
{
    return workload_kind_find(field_text(object, "kind"), field_text(object, "apiVersion"));
}

static json_t *gist_of(const json_t *object)
{
    return keep_json(json_pack("{s{so} so}", "metadata", "annotations",
                               json_deep_copy(field(object, "metadata.annotations")), "spec",
                               json_deep_copy(field(object, "spec"))));
}

/* The map that the forgery changes, or NULL if this kind has none that the API lets change. */
static json_t *place_in(json_t *object, const struct workload_kind *kind,
                        const struct forgery *forgery, const struct pod_template *template)
{
    if (forgery->place == IN_ANNOTATIONS)
        return field(object, "metadata.annotations");
    if (forgery->place == IN_POD_ANNOTATIONS)
        return pointer_make(object, template->annotations);
    bool is_immutable = !kind->is_custom && text_equal(forgery->key, "nodeName");
    return is_immutable ? NULL : pointer_find(object, template->spec);
}

static void assert_foiled(const json_t *stored, const struct forgery *forgery,
                          const struct pod_template *template)
{
    const struct workload_kind *kind = kind_of(stored);
    json_t *patch = gist_of(stored);
    json_t *value =
        json_object_get(keep_json(manifest_parse(formatted("{v: %s}", forgery->value))), "v");
    if (forgery->place == IN_SUSPEND_FLAG && kind->suspend_path)
        field_set(patch, kind->suspend_path, json_incref(value));
    else if (forgery->place == IN_SUSPEND_FLAG ||
             json_object_set(place_in(patch, kind, forgery, template), forgery->key, value) != 0)
        return;
    struct kube_response response =
        dry_run(ALICE, KUBE_MERGE_PATCH, kind->name, field_text(stored, "metadata.name"), "",
                json_incref(patch));
    bool is_undone =
        kube_succeeded(&response) && json_equal(gist_of(response.body), gist_of(stored));
    if (!is_undone && !is_refused(response, forgery->advice))
        fail_now("%s with %s: %s at %s: %s", kind->name, forgery->key ? forgery->key : "suspend",
                 forgery->value, template->spec, outcome_of(response));
}

static void assert_guarded(const json_t *example)
{
    const struct workload_kind *kind = kind_of(example);
    const json_t *stored = get_object(kind->name, field_text(example, "metadata.name"));
    struct pod_templates templates = {0};
    kind->find_templates(kind, stored, &templates);
    require(templates.count > 0);
    ARRAY_EACH (template, &templates) {
        for (const struct forgery *each = forgeries; each < forgeries + COUNT_OF(forgeries); each++)
            if (template == templates.items || each->place >= IN_POD_SPEC)
                assert_foiled(stored, each, template);
    }
    for (const char *const *stamp = annotation_stamps; !kind->is_custom && *stamp; stamp++)
        assert_foiled(stored, &(struct forgery){IN_ANNOTATIONS, *stamp, "'" LONG_AGO "'", *stamp},
                      templates.items);
    pod_templates_free(&templates);
    const char *name = field_text(stored, "metadata.name");
    assert_refused(try_patch(kind->name, name, "{metadata: {" OWNED_BY_JOB "}}"), "new controller");
    allowed(try_patch(kind->name, name,
                      "{metadata: {finalizers: [example.com/f], annotations: {a: b, "
                      "muster.dev/hold: 'true', muster.dev/runtime: 9h}}}"));
}

static void apply_all(const json_t *examples, const char *flag)
{
    json_t *list =
        keep_json(json_pack("{ss ss sO}", "apiVersion", "v1", "kind", "List", "items", examples));
    output_of(run_tool(KUBECTL, ALICE, WORDS("apply", "--validate=false", flag, "-f-"),
                       keep_text(json_dumps(list, 0))));
}

static void assert_all_guarded(const json_t *examples)
{
    for (size_t i = 0; i < json_array_size(examples); i++)
        assert_guarded(json_array_get(examples, i));
}

TEST(no_kind_of_waiting_work_can_be_tampered_with)
{
    json_t *examples = keep_json(json_array());
    for (size_t i = 0; i < COUNT_OF(example_files); i++)
        json_array_append(examples, read_example(example_files[i]));
    apply_all(examples, "--server-side=false");
    assert_all_guarded(examples);
    apply_all(examples, "--server-side=false");
    stop_muster();
    assert_all_guarded(examples);

    /* A JobSet has its Jobs while it waits. */
    const char *child = "staged-coordinator-0";
    WAIT_UNTIL(get_object("Job", child));
    assert_refused(try_patch("Job", child, "{spec: {template: {spec: {schedulingGates: null}}}}"),
                   "only Muster may lift");
    const char *stamps = "{metadata: {" FORGED "}}";
    assert_refused(try_patch("Job", child, stamps), "Leave it as it is");
    allowed(dry_run(ADMIN, KUBE_MERGE_PATCH, "Job", child, "", manifest_parse(stamps)));
    assert_refused(
        dry_run(ADMIN, KUBE_MERGE_PATCH, "Pod", "notebook", "/status", manifest_parse(stamps)),
        "Leave it as it is");
    output_of(kubectl(ALICE, "delete", "jobset", "staged", "--cascade=orphan"));
}

/* ---- Admitted work ---- */

#define BIGGER_WORKERS(gpus)                                                                       \
    "{spec: {pytorchReplicaSpecs: {Worker: {template: {spec: {containers: [{name: pytorch, "       \
    "image: a, resources: {limits: {" GPU ": " gpus "}}}]}}}}}}"

static void assert_admitted_work_is_guarded(void)
{
    assert_refused(try_patch("Job", "train", "{metadata: {annotations: {muster.dev/runtime: 1m}}}"),
                   "Suspend it first");
    assert_refused(
        try_patch("Job", "train", "{metadata: {annotations: {muster.dev/preemptible: 'false'}}}"),
        "Suspend it first");
    assert_refused(try_patch("PyTorchJob", "torch", BIGGER_WORKERS("4")), "submit a bigger one");
    allowed(try_patch("PyTorchJob", "torch", BIGGER_WORKERS("1000m")));
    const json_t *extra = json_array_get(pods_of("train"), 0);
    for (size_t i = 1; extra && !field(extra, "spec.schedulingGates"); i++)
        extra = json_array_get(pods_of("train"), i);
    assert_refused(
        try_patch("Pod", field_text(extra, "metadata.name"), "{spec: {schedulingGates: null}}"),
        "only Muster may lift");
}

/* No stock role may resize a pod, and before Kubernetes 1.33 nobody can. */
static void assert_no_resize(const char *pod)
{
    struct kube_response response = dry_run(
        ADMIN, KUBE_STRATEGIC_PATCH, "Pod", pod, "/resize",
        manifest_parse("{spec: {containers: [{name: main, resources: {requests: {cpu: 2}}}]}}"));
    if (response.status != 404)
        assert_refused(response, "cannot ask for more");
}

TEST(admitted_work_keeps_its_size_and_its_promises)
{
    make_node("node", .gpus = 16);
    json_t *torch = read_example("pytorchjob.yaml");
    manifest_merge(torch, "{metadata: {name: torch}}");
    manifest_merge(torch, BIGGER_WORKERS("1"));
    output_of(try_apply_json(torch));
    make_job_as(ALICE, "train", .overlay = "{spec: {completions: 2}}");
    make_pod("solo", .cpu = "1", .annotations = "{muster.dev/hold: 'true'}");
    expect_single_start("train", 1);
    WAIT_UNTIL(object_annotation(get_object("PyTorchJob", "torch"), STAMP_ADMITTED));
    output_of(kubectl(ALICE, "patch", "job", "train", "-p", "{\"spec\": {\"parallelism\": 2}}"));
    WAIT_UNTIL(strstr(status_text("train", "message"), "stay gated") &&
               count_pods("train", PODS_GATED));
    assert_admitted_work_is_guarded();
    assert_int_equal(try_patch("JobQueue", JOBQUEUE_NAME, "{spec: {weight: 9}}").status, 403);

    stop_muster();
    assert_admitted_work_is_guarded();
    assert_no_resize("solo");
    assert_refused(try_patch("Job", "train",
                             "{metadata: {annotations: {" STAMP_ADMITTED ": null, " STAMP_STATE
                             ": null}}}"),
                   "Leave it as it is");
    output_of(muster(ALICE, "hold", "train"));
    output_of(muster(ALICE, "requeue", "train"));
    output_of(muster(ALICE, "set", "train", "--runtime=1m"));
    output_of(muster(ALICE, "release", "train"));
    assert_true(job_is_suspended("train"));
}

/* ---- New objects ---- */

#define MARKED "annotations: {" MARK_MEMBER_OF ": other}"

static void assert_no_stamp_survives(struct kube_response response)
{
    assert_false(text_equal(object_annotation(allowed(response), STAMP_SUBMITTED), LONG_AGO));
    assert_null(object_annotation(response.body, STAMP_ADMITTED));
}

TEST(nothing_is_born_with_stamps_or_passes_for_a_child)
{
    assert_no_stamp_survives(try_job(FORGED, ""));
    assert_no_stamp_survives(try_job(FORGED ", " OWNED_BY_JOB, ""));
    assert_no_stamp_survives(try_job(FORGED ", " OWNED_BY_NODE, MARKED));
    assert_no_stamp_survives(try_pod(FORGED ", " OWNED_BY_NODE, GATED));
    assert_no_stamp_survives(try_pod(FORGED ", " OWNED_BY_JOB, GATED));
    assert_refused(try_pod(MARKED ", " OWNED_BY_NODE, NULL), "must have the scheduling gate");
    allowed(try_pod(OWNED_BY_JOB, NULL));
    make_job_as(ALICE, "outside", .unqueued = true, .overlay = "{spec: {suspend: true}}");

    const char *advice = "only an owner's operator";
    output_of(kubectl(ADMIN, "label", "namespace", test_namespace(),
                      formatted("%s=true", NAMESPACE_QUEUE_ALL)));
    WAIT_UNTIL(is_refused(try_pod(OWNED_BY_NODE, NULL), advice));
    assert_refused(try_job(FORGED ", " OWNED_BY_JOB, ""), advice);
    assert_refused(try_job(OWNED_BY_NODE, MARKED), advice);
    assert_true(field_true(allowed(try_job(OWNED_BY("batch/v1", "CronJob"), "")), "spec.suspend"));

    stop_muster();
    assert_refused(try_pod(FORGED ", " OWNED_BY_NODE, GATED), "failed calling webhook");
    assert_refused(try_patch("Job", "outside", "{metadata: {" FORGED "}}"), "Leave it as it is");
    assert_refused(try_patch("Job", "outside", "{spec: {template: {spec: " GATED "}}}"),
                   "cannot join");
    assert_refused(
        try_patch("Job", "outside", "{metadata: {annotations: {muster.dev/queued: 'true'}}}"),
        "cannot join");
    output_of(kubectl(ALICE, "patch", "job", "outside", "-p", "{\"spec\": {\"suspend\": false}}"));
    wait_for_pods("outside", PODS_LIVE, 1);
}

TEST(a_full_line_refuses_more_until_it_has_room)
{
    const char *queued = "annotations: {muster.dev/queued: 'true'}";
    start_muster(WORDS("--max-waiting=2"));
    make_job("first");
    make_job("second");
    WAIT_UNTIL(is_refused(try_job(queued, ""), "limit of 2 waiting gangs"));
    allowed(try_job("", ""));
    make_job(in_namespace(make_namespace("other", BOB), "elsewhere"));
    make_node("node");
    WAIT_UNTIL(try_job(queued, "").status == 201);
}

/* ---- Manifests that are applied again ---- */

static void sync_job(const char *name, const char *overlay, bool server_side)
{
    json_t *job =
        keep_json(manifest_job(&(struct work_plan){name, test_namespace(), .overlay = overlay}));
    output_of(run_tool(KUBECTL, ALICE,
                       WORDS("apply", "--field-manager=gitops", "-f-",
                             server_side ? "--server-side" : "--server-side=false",
                             server_side ? "--force-conflicts" : "--overwrite"),
                       keep_text(json_dumps(job, 0))));
}

static void sync_jobs(const char *overlay)
{
    sync_job("client", overlay, false);
    sync_job("server", overlay, true);
}

TEST(a_manifest_that_keeps_suspending_a_job_holds_it_once_and_is_named)
{
    static const char *const names[] = {"client", "server"};
    const char *suspended = "{spec: {suspend: true}}";
    make_node("node");
    sync_jobs(suspended);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_single_start(names[i], 1);
    sync_jobs(suspended);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_contains(field_text(wait_for_state(names[i], "Held", "Suspended"), "message"),
                        "suspended by alice through gitops");
    sync_jobs(suspended);
    sync_jobs(suspended);
    STAYS(job_is_suspended("client") && job_is_suspended("server"));
    assert_int_equal(pod_history("client").count + pod_history("server").count, 2);

    sync_jobs(NULL);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_whole_start(names[i], 1);
    assert_null(object_annotation(get_object("Job", "client"), STAMP_SUSPENDED_BY));
    stop_muster();
    sync_jobs(NULL);
    assert_false(job_is_suspended("client") || job_is_suspended("server"));
}

TEST(an_administrator_can_lift_the_guards)
{
    const char *resume = "{spec: {suspend: false}}";
    make_job("train");
    stop_muster();
    assert_refused(try_patch("Job", "train", resume), "only Muster may resume it");
    output_of(kubectl(ADMIN, "delete", "validatingadmissionpolicybindings", "-l",
                      "app.kubernetes.io/name=muster"));
    WAIT_UNTIL(try_patch("Job", "train", resume).status == 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_kind_of_waiting_work_can_be_tampered_with),
        cmocka_unit_test(admitted_work_keeps_its_size_and_its_promises),
        cmocka_unit_test(nothing_is_born_with_stamps_or_passes_for_a_child),
        cmocka_unit_test(a_full_line_refuses_more_until_it_has_room),
        cmocka_unit_test(a_manifest_that_keeps_suspending_a_job_holds_it_once_and_is_named),
        /* Last, since they stay lifted. */
        cmocka_unit_test(an_administrator_can_lift_the_guards),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.with_operators = true});
}
