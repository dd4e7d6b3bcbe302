/* Manifests for Kueue, coscheduling and Volcano, applied as they are. */
#include "kube/kinds/kind.h"
#include "kube/manifests.h"
#include "kube/yaml.h"
#include "tests/cluster/cluster.h"

#define EXAMPLE(name) formatted("examples/kueue/%s.yaml", name)
#define ZONE(name) "{topology.kubernetes.io/zone: " name "}"

static void install_kind(const char *group, const char *version, const char *kind,
                         const char *plural, const char *scope)
{
    apply_yaml(formatted(
        "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, "
        "metadata: {name: %s.%s, annotations: {api-approved.kubernetes.io: unapproved}}, "
        "spec: {group: %s, scope: %s, names: {kind: %s, plural: %s}, versions: [{name: %s, "
        "served: true, storage: true, schema: {openAPIV3Schema: "
        "{type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}",
        plural, group, group, scope, kind, plural, version));
    WAIT_UNTIL(kubectl(ADMIN, "get", formatted("%s.%s", plural, group)).status == 0);
}

static void wait_for_priority(const char *name, int64_t priority)
{
    WAIT_UNTIL(field_integer(status_of(name), "priority", -1) == priority);
}

TEST(a_kueue_job_waits_for_room_in_one_zone)
{
    make_priority_class("deadline", 500);
    make_node("a-0", .gpus = 8, .labels = ZONE("a"));
    make_node("b-0", .gpus = 8, .labels = ZONE("b"));
    struct tool_run applied = kubectl(ALICE, "apply", "-f", EXAMPLE("job"));
    output_of(applied);
    assert_contains(applied.err, "is not enforced");
    wait_for_state("pretrain", "Blocked", NULL);
    wait_for_priority("pretrain", 500);

    make_node("b-1", .gpus = 8, .labels = ZONE("b"));
    wait_for_pods("pretrain", PODS_RUNNING, 2);
    size_t index;
    json_t *pod;
    json_t *pods = pods_of("pretrain");
    json_array_foreach (pods, index, pod)
        assert_true(text_starts_with(field_text(pod, "spec.nodeName"), "b-"));
}

TEST(a_kueue_pod_group_starts_whole)
{
    make_node("first", .gpus = 8);
    output_of(kubectl(ALICE, "apply", "-f", EXAMPLE("pod-group")));
    wait_for_state("self-play", "Blocked", NULL);
    assert_int_equal(count_pods("self-play", PODS_GATED), 2);
    make_node("second", .gpus = 8);
    wait_for_pods("self-play", PODS_RUNNING, 2);
}

TEST(a_workload_priority_class_outranks_a_priority_class_of_its_name)
{
    make_priority_class("deadline", 500);
    make_priority_class("routine", 10);
    make_job("native", .priority_class = "deadline");
    output_of(kubectl(ALICE, "apply", "-f", EXAMPLE("job")));
    install_kind("kueue.x-k8s.io", "v1beta1", "WorkloadPriorityClass", "workloadpriorityclasses",
                 "Cluster");
    apply_yaml("---\n{apiVersion: kueue.x-k8s.io/v1beta1, kind: WorkloadPriorityClass, "
               "metadata: {name: deadline}, value: 700}");
    wait_for_priority("pretrain", 700);
    wait_for_priority("native", 500);

    output_of(kubectl(ALICE, "label", "job", "pretrain", "--overwrite",
                      "kueue.x-k8s.io/priority-class=routine"));
    wait_for_priority("pretrain", 10);
    output_of(kubectl(ALICE, "apply", "-f", EXAMPLE("job")));
    wait_for_priority("pretrain", 700);
    output_of(kubectl(ADMIN, "delete", "workloadpriorityclass", "deadline"));
    wait_for_priority("pretrain", 500);
}

static void make_volcano_pod(const char *name)
{
    make_pod(name, .annotations = "{scheduling.k8s.io/group-name: ring}",
             .pod_spec = "{schedulerName: volcano}");
}

TEST(pods_wait_for_the_minimum_of_their_pod_group)
{
    make_node("node");
    install_kind("scheduling.volcano.sh", "v1beta1", "PodGroup", "podgroups", "Namespaced");
    make_volcano_pod("first");
    wait_for_state("ring", "Held", NULL);
    apply_yaml("---\n{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, "
               "metadata: {name: ring}, spec: {minMember: 2}}");
    STAYS(count_pods("ring", PODS_GATED) == 1);
    make_volcano_pod("second");
    wait_for_pods("ring", PODS_RUNNING, 2);
}

TEST(a_coscheduled_job_needs_no_pod_group_and_can_be_applied_again)
{
    const char *job = "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: train}, spec: "
                      "{parallelism: 2, template: {metadata: {labels: "
                      "{scheduling.x-k8s.io/pod-group: train}}, spec: {restartPolicy: Never, "
                      "schedulerName: scheduler-plugins-scheduler, "
                      "containers: [{name: main, image: example}]}}}}";
    make_node("node");
    output_of(try_apply(ALICE, job));
    wait_for_pods("train", PODS_RUNNING, 2);
    wait_for_state("train", "Running", NULL);
    output_of(try_apply(ALICE, job));
}

/* Whether the webhook would queue it. */
static bool is_queued_in_a_dry_run(const json_t *object)
{
    const char *answer = output_of(run_tool(
        KUBECTL, ADMIN, WORDS("create", "--dry-run=server", "--validate=false", "-ojson", "-f-"),
        keep_text(yaml_write(object))));
    return object_annotation(keep_json(json_loads(answer, 0, NULL)), STAMP_SUBMITTED);
}

static void check_last_template_is_matched(const struct workload_kind *kind, json_t *object)
{
    json_object_del(field(object, "metadata"), "annotations");
    if (is_queued_in_a_dry_run(object))
        fail_now("an unmarked %s was queued", kind->name);
    struct pod_templates templates = {0};
    kind->find_templates(kind, object, &templates);
    require(templates.count);
    json_object_set_new(pointer_make(object, templates.items[templates.count - 1].annotations),
                        "scheduling.k8s.io/group-name", json_string("ring"));
    pod_templates_free(&templates);
    if (!is_queued_in_a_dry_run(object))
        fail_now("a marked %s was not queued", kind->name);
}

TEST(a_marker_is_found_in_each_shape_of_workload)
{
    static const char *const examples[] = {"jobset", "pytorchjob", "mpijob",
                                           "rayjob", "raycluster", "leaderworkerset"};
    struct manifests manifests = {0};
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        MUST(manifests_read(&manifests, formatted("examples/kinds/%s.yaml", examples[i]), &error));
    ARRAY_EACH (manifest, &manifests)
        check_last_template_is_matched(
            workload_kind_find(manifest->kind, field_text(manifest->object, "apiVersion")),
            manifest->object);
    manifests_free(&manifests);
}

TEST(a_controlled_pod_is_queued_by_its_marker_where_all_are_queued)
{
    static const struct {
        const char *labels;
        const char *scheduler;
        bool is_queued;
    } rows[] = {
        {"", "default-scheduler", false},
        {"kueue.x-k8s.io/queue-name: q", "default-scheduler", true},
        {"", "volcano", true},
    };
    output_of(kubectl(ADMIN, "label", "namespace", test_namespace(), "muster.dev/queue-all=true"));
    json_t *bare = keep_json(json_pack("{ss ss s{ss} s{s[{ss ss}]}}", "apiVersion", "v1", "kind",
                                       "Pod", "metadata", "name", "bare", "spec", "containers",
                                       "name", "main", "image", "example"));
    WAIT_UNTIL(is_queued_in_a_dry_run(bare));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        apply_yaml(formatted(
            "---\n{apiVersion: v1, kind: Pod, metadata: {name: step-%zu, labels: {%s}, "
            "ownerReferences: [{apiVersion: example.com/v1, kind: Workflow, name: w, uid: u, "
            "controller: true}]}, spec: {schedulerName: %s, "
            "containers: [{name: main, image: example}]}}",
            i, rows[i].labels, rows[i].scheduler));
        const json_t *pod = get_object("Pod", formatted("step-%zu", i));
        assert_int_equal(object_annotation(pod, STAMP_SUBMITTED) != NULL, rows[i].is_queued);
    }
}

TEST(what_is_imported_can_be_applied)
{
    output_of(kubectl(ADMIN, "create", "namespace", "vision"));
    output_of(kubectl(ADMIN, "create", "namespace", "speech"));
    const char *yaml = output_of(muster(ADMIN, "import", "kueue", "-f", EXAMPLE("queues")));
    apply_yaml(yaml);
    assert_true(field_is(get_object("JobQueue", "speech/default"), "spec.ordering", "Strict"));
    assert_int_equal(json_array_size(field(get_object("JobQueue", "vision/default"), "spec.pools")),
                     2);
    assert_int_equal(field_integer(get_object("PriorityClass", "deadline"), "value", 0), 500);
}

TEST(without_the_flag_they_never_reach_the_webhook)
{
    make_node("node", .gpus = 16);
    start_muster(WORDS("--peers="));
    stop_muster();
    output_of(kubectl(ALICE, "apply", "-f", EXAMPLE("job"), "-f", EXAMPLE("pod-group")));
    wait_for_pods("learner", PODS_RUNNING, 1);
    const json_t *job = get_object("Job", "pretrain");
    assert_null(object_annotation(job, MUSTER_PREFIX "queued"));
    assert_null(field(job, "spec.template.spec.schedulingGates"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kueue_job_waits_for_room_in_one_zone),
        cmocka_unit_test(a_kueue_pod_group_starts_whole),
        cmocka_unit_test(a_workload_priority_class_outranks_a_priority_class_of_its_name),
        cmocka_unit_test(pods_wait_for_the_minimum_of_their_pod_group),
        cmocka_unit_test(a_coscheduled_job_needs_no_pod_group_and_can_be_applied_again),
        cmocka_unit_test(a_marker_is_found_in_each_shape_of_workload),
        cmocka_unit_test(a_controlled_pod_is_queued_by_its_marker_where_all_are_queued),
        cmocka_unit_test(what_is_imported_can_be_applied),
        cmocka_unit_test(without_the_flag_they_never_reach_the_webhook),
    };
    struct testbed_options options = {
        .with_operators = true,
        .muster_flags = WORDS("--peers=kueue,coscheduling,volcano"),
    };
    return RUN_CLUSTER_TESTS(tests, &options);
}
