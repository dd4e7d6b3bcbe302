/* A namespace's rules and the presets, as tenants meet them. */
#include "kube/rules/timing_stamps.h"
#include "kube/yaml.h"
#include "tests/cluster/examples.h"
#include "tests/cluster/gangs.h"

#define GPU_TAINT "[{key: " GPU ", value: present, effect: NoSchedule}]"
#define SHM_PRESET(value)                                                                          \
    "presets: [{resource: " GPU ", env: [{name: NCCL_DEBUG, value: " value "}], "                  \
    "volumes: [{name: shm, emptyDir: {medium: Memory}}, {name: driver, hostPath: {path: /d}}], "   \
    "volumeMounts: [{name: shm, mountPath: /dev/shm}]}]"

#define job(...)                                                                                   \
    keep_json(manifest_job(&(struct work_plan){.name = __VA_ARGS__, .ns = test_namespace()}))

static void set_policy(const char *fields)
{
    apply_yaml(formatted("---\n{apiVersion: " JOBQUEUE_API_VERSION ", kind: JobQueue, metadata: "
                         "{name: default}, spec: {policy: {%s}}}",
                         fields));
}

static void set_config(const char *sections)
{
    apply_yaml(formatted("---\n{apiVersion: " JOBQUEUE_API_VERSION ", kind: QueueConfig, metadata: "
                         "{name: default}, spec: {%s}}",
                         sections));
}

static struct tool_run send_as_alice(const json_t *object, const char *verb, const char *flag)
{
    return run_tool(KUBECTL, ALICE, WORDS(verb, flag, "--validate=false", "-ojson", "-f-"),
                    keep_text(json_dumps(object, 0)));
}

/* Until the webhook has heard of a change, which shows as this text in a Job or in its refusal. */
static void wait_for_webhook(const json_t *object, const char *text)
{
    struct tool_run run;
    WAIT_UNTIL((run = send_as_alice(object, "apply", "--dry-run=server"),
                strstr(run.out, text) || strstr(run.err, text)));
}

static void assert_told(struct tool_run run, const char *rule, const char *remedy)
{
    assert_int_not_equal(run.status, 0);
    assert_contains(run.err, formatted("policy.%s of the", rule));
    assert_contains(run.err, remedy);
}

static void expect_refusal(const json_t *object, const char *rule, const char *remedy)
{
    wait_for_webhook(object, formatted("policy.%s of the", rule));
    assert_told(try_apply_json(object), rule, remedy);
    assert_null(get_object(field_text(object, "kind"), field_text(object, "metadata.name")));
}

static const json_t *spec_of_pod(const char *name)
{
    return field(json_array_get(pods_of(name), 0), "spec");
}

static const char *variable_of(const json_t *pod_spec, const char *name)
{
    const json_t *list = field(json_array_get(field(pod_spec, "containers"), 0), "env");
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (field_is(json_array_get(list, i), "name", name))
            return field_text(json_array_get(list, i), "value");
    }
    return "";
}

TEST(a_priority_class_is_refused_however_it_is_named)
{
    static const char rule[] = "allowedPriorityClasses";
    make_priority_class("low", 1);
    make_priority_class("high", 9);
    set_policy("allowedPriorityClasses: [low]");
    expect_refusal(job("a", .priority_class = "high"), rule, "use one of: low");
    expect_refusal(job("a", .annotations = "{muster.dev/priority-class: high}"), rule, "high");
    expect_refusal(job("a", .overlay = "{metadata: {labels: {kueue.x-k8s.io/queue-name: q, "
                                       "kueue.x-k8s.io/priority-class: high}}}"),
                   rule, "high");
    output_of(try_apply_json(job("a", .priority_class = "low")));
    assert_told(muster(ALICE, "set", "a", "--priority-class=high"), rule, "use one of: low");
}

TEST(a_toleration_is_refused_unless_it_is_listed)
{
    set_policy("allowedTolerations: [{key: spot}]");
    expect_refusal(job("a", .pod_spec = "{tolerations: [{operator: Exists}]}"),
                   "allowedTolerations", "Remove it, or use one of: spot");
    output_of(try_apply_json(job("a", .pod_spec = "{tolerations: [{key: spot, value: x}]}")));
}

static const json_t *job_apart_by(const char *key)
{
    return job("a", .pod_spec = formatted("{affinity: {podAntiAffinity: {requiredDuringScheduling"
                                          "IgnoredDuringExecution: [{topologyKey: %s, "
                                          "labelSelector: {}}]}}}",
                                          key));
}

TEST(one_pod_may_not_fence_off_a_zone)
{
    set_policy("allowedAntiAffinityKeys: [kubernetes.io/hostname]");
    expect_refusal(job_apart_by("topology.kubernetes.io/zone"), "allowedAntiAffinityKeys",
                   "use one of: kubernetes.io/hostname");
    output_of(try_apply_json(job_apart_by("kubernetes.io/hostname")));
}

TEST(the_node_selector_is_added_and_may_not_be_contradicted)
{
    make_node("theirs", .labels = "{pool: b}");
    make_node("ours", .labels = "{pool: a}");
    set_policy("nodeSelector: {pool: a}");
    expect_refusal(job("a", .pod_spec = "{nodeSelector: {pool: b}}"), "nodeSelector",
                   "Leave that key out");
    output_of(try_apply_json(job("a")));
    wait_for_pods("a", PODS_RUNNING, 1);
    assert_true(field_is(spec_of_pod("a"), "nodeSelector.pool", "a"));
    assert_true(field_is(spec_of_pod("a"), "nodeName", "ours"));
}

TEST(a_gang_may_neither_be_nor_become_too_large)
{
    set_policy("maxGangSize: 2");
    expect_refusal(job("a", .members = 3), "maxGangSize", "Ask for fewer");
    output_of(try_apply_json(job("a", .members = 2)));
    assert_told(try_apply_json(job("a", .members = 3)), "maxGangSize", "this gang has 3");
}

TEST(a_run_time_above_the_maximum_is_refused_and_the_default_gives_an_estimate)
{
    make_node("node");
    set_policy("maxRuntime: 4h, defaultRuntime: 1h");
    expect_refusal(job("a", .annotations = "{muster.dev/runtime: 5h}"), "maxRuntime",
                   "Set muster.dev/runtime");
    expect_refusal(job("a", .overlay = "{spec: {activeDeadlineSeconds: 86400}}"), "maxRuntime",
                   "asks for 1d");
    make_job("a");
    WAIT_UNTIL(field_instant(status_of("a"), "estimatedEnd"));
    assert_in_range(field_instant(status_of("a"), "estimatedEnd") - clock_now(), 50 * MINUTE,
                    70 * MINUTE);
}

TEST(a_namespace_replaces_the_clusters_rules_one_by_one_and_tenants_only_read_them)
{
    set_config("policy: {maxGangSize: 2, maxRuntime: 1h}");
    expect_refusal(job("a", .members = 3), "maxGangSize", "QueueConfig");
    set_policy("maxGangSize: 4");
    wait_for_webhook(job("a", .members = 5), "allows 4 pods");
    expect_refusal(job("a", .annotations = "{muster.dev/runtime: 2h}"), "maxRuntime",
                   "QueueConfig");
    output_of(try_apply_json(job("a", .members = 3)));

    assert_contains(output_of(kubectl(ALICE, "get", "queueconfigs", "-oyaml")), "maxGangSize: 2");
    assert_contains(kubectl(ALICE, "delete", "queueconfig", "default").err, "forbidden");
}

TEST(the_schema_takes_the_example_and_refuses_mistakes)
{
    static const char *const mistakes[][2] = {
        {"metadata: {name: other}", "must be \"default\""},
        {"metadata: {name: default}, spec: {policy: {maxRuntime: 2 days}}", "policy.maxRuntime"},
        {"metadata: {name: default}, spec: {presets: [{resource: r, volumeMounts: [{name: v, "
         "mountPath: /v}]}]}",
         "must name one of its volumes"},
    };
    output_of(kubectl(ADMIN, "create", "namespace", "vision"));
    output_of(kubectl(ADMIN, "apply", "--dry-run=server", "-f", "examples/policy.yaml"));
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const char *yaml = formatted(
            "---\n{apiVersion: " JOBQUEUE_API_VERSION ", kind: QueueConfig, %s}", mistakes[i][0]);
        assert_contains(try_apply(ADMIN, yaml).err, mistakes[i][1]);
    }
}

TEST(a_later_rule_blocks_what_waits_and_spares_what_runs)
{
    make_node("node", .gpus = 2);
    make_job("running", .members = 2, .gpus = 1);
    wait_for_pods("running", PODS_RUNNING, 2);
    make_job("waiting", .members = 2, .gpus = 1);
    set_config("policy: {maxGangSize: 1, maxRuntime: 1s}");
    assert_contains(field_text(wait_for_state("waiting", "Blocked", "Policy"), "message"),
                    "policy.maxGangSize");
    assert_contains(muster(ALICE, "why", "waiting").out, "maxGangSize");
    output_of(muster(ALICE, "hold", "waiting"));
    output_of(muster(ALICE, "release", "waiting"));
    STAYS(!job_is_suspended("running"));

    /* The schema admits this, but it is more than the ten years that Muster can read. */
    set_config("policy: {maxRuntime: 999999999s}");
    WAIT_UNTIL(strstr(status_text("waiting", "message"), "cannot be read"));
    delete_object("QueueConfig", "default");
    finish_pods("running", 0);
    expect_single_start("waiting", 2);
}

TEST(a_bare_pod_gets_its_defaults_despite_what_kubernetes_has_filled_in)
{
    make_node("node", .gpus = 1, .taints = GPU_TAINT);
    make_priority_class("low", 1);
    apply_yaml("---\n{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: "
               "usual}, value: 5, globalDefault: true}\n"
               "---\n{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: nvidia}, "
               "handler: nvidia, overhead: {podFixed: {cpu: 100m}}, "
               "scheduling: {tolerations: [{key: sandbox, operator: Exists}]}}");
    set_config("presets: [{resource: " GPU ", runtimeClassName: nvidia}], policy: "
               "{defaultPriorityClass: low, allowedPriorityClasses: [], allowedTolerations: []}");
    struct work_plan plan = {"a", test_namespace(), .gpus = 1, .priority_class = "usual",
                             .annotations = "{muster.dev/queued: 'true'}"};
    expect_refusal(keep_json(manifest_pod(&plan)), "allowedPriorityClasses", "usual");
    plan.priority_class = NULL;
    const json_t *pod = keep_json(manifest_pod(&plan));
    output_of(try_apply_json(pod));
    wait_for_pods("a", PODS_RUNNING, 1);
    assert_true(field_is(spec_of_pod("a"), "priorityClassName", "low"));
    assert_int_equal(field_integer(spec_of_pod("a"), "priority", 0), 1);
    assert_true(field_is(spec_of_pod("a"), "overhead.cpu", "100m"));
    output_of(try_apply_json(pod));
}

TEST(pods_that_name_no_scheduler_get_the_default_one)
{
    set_policy("defaultSchedulerName: packer");
    wait_for_webhook(job("a"), "packer");
    make_job("a");
    make_job("b", .pod_spec = "{schedulerName: own}");
    assert_true(field_is(get_object("Job", "a"), "spec.template.spec.schedulerName", "packer"));
    assert_true(field_is(get_object("Job", "b"), "spec.template.spec.schedulerName", "own"));
}

/* It has an item of its own in each list and map that is added to. */
static const json_t *particular_job(const char *name)
{
    return job(name, .pod_spec = "{nodeSelector: {kubernetes.io/os: linux}, "
                                 "tolerations: [{key: own, operator: Exists}], "
                                 "volumes: [{name: own, emptyDir: {}}], "
                                 "containers: [{name: main, image: example, "
                                 "resources: {limits: {" GPU ": 1}}, env: [{name: OWN, value: x}], "
                                 "volumeMounts: [{name: own, mountPath: /own}]}]}");
}

TEST(a_preset_lets_a_job_past_the_taint_and_its_manifest_can_always_be_applied_again)
{
    static const char *const ways[][2] = {{"client", "--server-side=false"},
                                          {"server", "--server-side"}};
    make_node("node", .gpus = 2, .taints = GPU_TAINT, .labels = "{pool: a}");
    make_job("early", .gpus = 1);
    wait_for_state("early", "Blocked", "Nodes");
    set_config(SHM_PRESET("WARN") ", policy: {nodeSelector: {pool: a}}");
    wait_for_webhook(particular_job("probe"), "WARN");
    assert_int_equal(run_tool(MUSTER, ADMIN, WORDS("fit", "-f", "-"),
                              keep_text(json_dumps(particular_job("probe"), 0)))
                         .status,
                     0);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        output_of(send_as_alice(particular_job(ways[i][0]), "apply", ways[i][1]));
        wait_for_pods(ways[i][0], PODS_RUNNING, 1);
        assert_string_equal(variable_of(spec_of_pod(ways[i][0]), "NCCL_DEBUG"), "WARN");
    }
    static const char *const configs[] = {NULL, SHM_PRESET("INFO"), "presets: []"};
    for (size_t round = 0; round < COUNT_OF(configs); round++) {
        if (configs[round]) {
            set_config(configs[round]);
            WAIT_UNTIL(
                !strstr(send_as_alice(particular_job("probe"), "apply", "--dry-run=server").out,
                        round == 1 ? "WARN" : "INFO"));
        }
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            const json_t *before = field(get_object("Job", ways[i][0]), "spec");
            output_of(send_as_alice(particular_job(ways[i][0]), "apply", ways[i][1]));
            assert_true(json_equal(before, field(get_object("Job", ways[i][0]), "spec")));
        }
    }
}

static const struct example {
    const char *file;
    const char *name; /* of the workload or the `gang` */
    size_t pods;
    size_t replicas;
    bool is_bare;
} examples[] = {
    {"job.yaml", "train", .pods = 4},
    {"job-group.yaml", "agent", .pods = 3},
    {"pod-group.yaml", "ring", .pods = 3, .is_bare = true},
    {"jobset.yaml", "staged", .pods = 3},
    {"pytorchjob.yaml", "pytorch-train", .pods = 3},
    {"mpijob.yaml", "allreduce", .pods = 3},
    {"trainjob.yaml", "finetune", .pods = 2},
    {"rayjob.yaml", "tune", .pods = 4},
    {"raycluster.yaml", "notebook", .pods = 3},
    {"leaderworkerset.yaml", "serve", .pods = 4, .replicas = 2},
    {"sparkapplication.yaml", "pi", .pods = 3},
};

static const struct example *const examples_end = examples + COUNT_OF(examples);

/* Without the run times that they state, and with the webhook aware of a TrainJob's runtime. */
static void submit(const struct example *example)
{
    json_t *documents;
    MUST((documents = yaml_read_file(formatted(EXAMPLES "%s", example->file), &error)));
    keep_json(documents);
    size_t index;
    json_t *object;
    json_array_foreach (documents, index, object) {
        field_set(object, "metadata.namespace", json_string(test_namespace()));
        if (object_annotation(object, MUSTER_PREFIX "runtime"))
            object_annotate(object, MUSTER_PREFIX "queued", "true");
        object_annotate(object, MUSTER_PREFIX "runtime", NULL);
        if (field_is(object, "kind", "TrainJob"))
            wait_for_webhook(object, MARK_ADDED);
        MUST(session_create(testbed_client(test_bed(), ALICE), json_incref(object), &error));
    }
}

static void submit_examples(const char *rules)
{
    make_node("gpus", .gpus = 64, .taints = GPU_TAINT, .labels = "{pool: a}");
    make_node("cpus", .labels = "{pool: a}");
    set_config(formatted(SHM_PRESET("WARN") ", policy: {nodeSelector: {pool: a}, %s}", rules));
    wait_for_webhook(job("probe", .gpus = 1), "WARN");
    for (const struct example *example = examples; example < examples_end; example++)
        submit(example);
}

TEST(every_kinds_pods_get_what_is_added_and_run_on_under_new_rules)
{
    submit_examples("allowedTolerations: []");
    for (const struct example *example = examples; example < examples_end; example++) {
        wait_for_pods(example->name, PODS_RUNNING, example->pods);
        const json_t *pods = pods_of(example->name);
        size_t with_gpus = 0;
        for (size_t i = 0; i < json_array_size(pods); i++) {
            const json_t *spec = field(json_array_get(pods, i), "spec");
            const json_t *main = json_array_get(field(spec, "containers"), 0);
            bool asks = json_object_get(field(main, "resources.limits"), GPU);
            with_gpus += asks;
            assert_true(field_is(spec, "nodeSelector.pool", "a"));
            assert_string_equal(variable_of(spec, "NCCL_DEBUG"), asks ? "WARN" : "");
        }
        require(with_gpus > 0);
    }
    set_config("policy: {maxRuntime: 1s, maxGangSize: 1, nodeSelector: {pool: b}}");
    restart_without_database();
    STAYS(count_pods("serve", PODS_RUNNING) == 4);
    for (const struct example *example = examples; example < examples_end; example++) {
        assert_int_equal(count_pods(example->name, PODS_RUNNING), example->pods);
        assert_int_equal(count_ever_bound(example->name), example->pods);
    }
}

/* On a slow machine its time may be up before any pod is bound. */
static bool has_had_its_turn(const struct example *example)
{
    const char *gang = example->replicas ? formatted("%s-0", example->name) : example->name;
    return count_ever_bound(example->name) > 0 || text_equal(status_text(gang, "state"), "Held");
}

static void expect_held_for_its_time(const char *gang)
{
    assert_contains(field_text(wait_for_state(gang, "Held", "Hold"), "message"),
                    "maximum run time of 5s");
}

TEST(every_kind_is_stopped_at_its_maximum_even_by_a_successor_and_is_kept)
{
    submit_examples("maxRuntime: 5s");
    for (const struct example *example = examples; example < examples_end; example++)
        WAIT_UNTIL(has_had_its_turn(example));
    restart_without_database();
    for (const struct example *example = examples; example < examples_end; example++) {
        wait_for_pods(example->name, PODS_BOUND, 0);
        for (size_t i = 0; i < example->replicas; i++)
            expect_held_for_its_time(formatted("%s-%zu", example->name, i));
        if (!example->is_bare && !example->replicas)
            expect_held_for_its_time(example->name);
        assert_in_range(count_ever_bound(example->name), 0, example->pods);
    }
    assert_contains(events_of("train", "TakenBack"), "policy.maxRuntime");
    assert_no_pod_failed("train");

    set_config("policy: {}");
    output_of(muster(ALICE, "release", "train", "serve"));
    wait_for_pods("train", PODS_RUNNING, 4);
    wait_for_pods("serve", PODS_RUNNING, 4);
    WAIT_UNTIL(!object_annotation(get_object("LeaderWorkerSet", "serve"), STAMP_OVERRAN));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_priority_class_is_refused_however_it_is_named),
        cmocka_unit_test(a_toleration_is_refused_unless_it_is_listed),
        cmocka_unit_test(one_pod_may_not_fence_off_a_zone),
        cmocka_unit_test(the_node_selector_is_added_and_may_not_be_contradicted),
        cmocka_unit_test(a_gang_may_neither_be_nor_become_too_large),
        cmocka_unit_test(a_run_time_above_the_maximum_is_refused_and_the_default_gives_an_estimate),
        cmocka_unit_test(
            a_namespace_replaces_the_clusters_rules_one_by_one_and_tenants_only_read_them),
        cmocka_unit_test(the_schema_takes_the_example_and_refuses_mistakes),
        cmocka_unit_test(a_later_rule_blocks_what_waits_and_spares_what_runs),
        cmocka_unit_test(a_bare_pod_gets_its_defaults_despite_what_kubernetes_has_filled_in),
        cmocka_unit_test(pods_that_name_no_scheduler_get_the_default_one),
        cmocka_unit_test(
            a_preset_lets_a_job_past_the_taint_and_its_manifest_can_always_be_applied_again),
        cmocka_unit_test(every_kinds_pods_get_what_is_added_and_run_on_under_new_rules),
        cmocka_unit_test(every_kind_is_stopped_at_its_maximum_even_by_a_successor_and_is_kept),
    };
    const struct testbed_options options = {.with_operators = true,
                                            .muster_flags = WORDS("--peers=kueue")};
    return RUN_CLUSTER_TESTS(tests, &options);
}
