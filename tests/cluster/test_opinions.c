/* Extenders, load and named checks, beside the real scheduler and behind the real guards. */
#include <unistd.h>

#include "tests/cluster/extender.h"
#include "tests/cluster/gangs.h"

#define FURNITURE "{" SEAT ": '4', " DESK ": '4'}"
#define WITH_SEATS "{status: {allocatable: " FURNITURE ", capacity: " FURNITURE "}}"
#define ON_A_SEAT "{containers: [{name: main, image: none, resources: {limits: " FURNITURE "}}]}"
#define IN_A_MOOD(mood)                                                                            \
    "{spec: {template: {metadata: {annotations: {testbed/extender: " mood "}}}}}"
#define ANSWER "checks.muster.dev/data"
#define FORBIDDEN "only the controller of that check may change the annotation " ANSWER

static char config_path[] = "/tmp/muster-extenders-XXXXXX";

/* The first to this path from this caller. */
static const json_t *arguments_of(const char *by, const char *path)
{
    for (size_t i = 0; i < json_array_size(extender_calls()); i++) {
        const json_t *call = json_array_get(extender_calls(), i);
        if (field_is(call, "by", by) && field_is(call, "path", path))
            return field(call, "arguments");
    }
    fail_now("%s made no call to %s", by, path);
}

static void assert_sent_alike(const char *path, const char *nodes_at)
{
    const json_t *ours = arguments_of("musterd", path);
    json_t *theirs = (json_t *)arguments_of("scheduler", path);
    const char *key;
    json_t *value;
    assert_int_equal(json_object_size(ours), json_object_size(theirs));
    json_object_foreach (theirs, key, value) {
        require(json_object_get(ours, key));
        assert_int_equal(json_typeof(json_object_get(ours, key)), json_typeof(value));
    }
    assert_int_equal(json_array_size(field(ours, nodes_at)), 4);
    assert_true(
        json_equal(field(json_array_get(field(ours, "Pod.spec.containers"), 0), "resources"),
                   field(json_array_get(field(theirs, "Pod.spec.containers"), 0), "resources")));
}

static const char *node_of_member(const char *job, size_t index)
{
    return field_text(json_array_get(pods_of(job), index), "spec.nodeName");
}

TEST(one_extender_serves_the_scheduler_and_muster)
{
    extender_open();
    make_node("dusty", .labels = "{score: '10'}", .overlay = WITH_SEATS);
    make_node("fair", .labels = "{score: '1'}", .overlay = WITH_SEATS);
    make_node("good", .labels = "{score: '5'}", .overlay = WITH_SEATS);
    make_node("great", .labels = "{score: '9'}", .overlay = WITH_SEATS);
    make_pod("plain", .pod_spec = ON_A_SEAT);
    wait_for_pods("plain", PODS_RUNNING, 1);
    assert_string_equal(node_of("plain"), "great");

    make_job("wide", .members = 3, .pod_spec = ON_A_SEAT);
    wait_for_state("wide", "Blocked", "Nodes");
    assert_contains(status_text("wide", "message"), "refuses 1 node: it is dusty");
    make_job("one", .pod_spec = ON_A_SEAT);
    expect_single_start("one", 1);
    assert_string_equal(node_of_member("one", 0), "good");
    assert_sent_alike("/names/filter", "NodeNames");
    assert_sent_alike("/nodes/prioritize", "Nodes.items");

    finish_pods("plain", 0);
    finish_pods("one", 0);
    expect_single_start("wide", 3);
    extender_close();
}

TEST(other_gangs_go_on_when_an_extender_hangs_or_babbles)
{
    extender_open();
    make_nodes(3, "node", .overlay = WITH_SEATS);
    make_job("hung", .pod_spec = ON_A_SEAT, .overlay = IN_A_MOOD("hang"));
    make_job("garbled", .pod_spec = ON_A_SEAT, .overlay = IN_A_MOOD("babble"));
    make_job("seated", .pod_spec = ON_A_SEAT);
    make_job("standing");
    expect_single_start("seated", 1);
    expect_single_start("standing", 1);
    wait_for_state("hung", "Held", "Extender");
    WAIT_UNTIL(strstr(status_text("garbled", "message"), "its reply is not JSON"));
    WAIT_UNTIL(strstr(status_text("hung", "message"), "timed out"));
    assert_contains(output_of(muster(ALICE, "why", "hung")), "scheduler extender");
    assert_int_equal(muster_writes("jobs", "hung") + muster_writes("jobs", "garbled"), 0);

    extender_recover();
    expect_single_start("hung", 1);
    expect_single_start("garbled", 1);
    extender_close();
}

static struct tool_run answer_as(enum user user, const char *answer)
{
    return kubectl(user, "annotate", "--overwrite", "job/train", answer);
}

static void assert_refused(struct tool_run run, const char *advice)
{
    assert_int_not_equal(run.status, 0);
    assert_contains(run.err, advice);
}

static struct tool_run try_to_create(enum user user, json_t *object)
{
    return try_apply(user, keep_text(json_dumps(keep_json(object), 0)));
}

static void assert_cannot_be_forged(void)
{
    static const char ready[] = "{muster.dev/checks: data, " ANSWER ": Ready}";
    static const char at_creation[] = "cannot be created with the answer to a check";
    struct work_plan forged = {"forged", test_namespace(), .annotations = ready};
    assert_refused(answer_as(ALICE, ANSWER "=Ready"), FORBIDDEN);
    assert_refused(answer_as(ALICE, ANSWER "-"), FORBIDDEN);
    assert_refused(try_to_create(ALICE, manifest_job(&forged)), at_creation);
    assert_refused(try_to_create(ALICE, manifest_pod(&forged)), at_creation);
    /* The CronJob controller would create a tenant's Job with such rights. */
    assert_refused(try_to_create(ADMIN, manifest_job(&forged)), at_creation);
    assert_refused(answer_as(BOB, "checks.muster.dev/licence=Ready"), "only the controller");
    assert_refused(kubectl(BOB, "annotate", "--overwrite", "job/train", (ANSWER "=Ready"),
                           "checks.muster.dev/licence=Ready"),
                   "one check in each write");
    assert_refused(
        kubectl(BOB, "patch", "job/train", "--subresource=status", "--type=merge", "-p",
                "{\"metadata\":{\"annotations\":{\"checks.muster.dev/licence\":\"Ready\"}}}"),
        "only the controller");
    output_of(answer_as(ALICE, "note=mine"));
}

TEST(only_its_controller_can_answer_a_check)
{
    make_node("node", .gpus = 8);
    apply_yaml(formatted(
        "---\n{apiVersion: muster.dev/v1alpha1, kind: QueueConfig, metadata: {name: default}, "
        "spec: "
        "{checks: [{name: data, namespaces: [%s], resources: [" GPU "]}, "
        "{name: licence, timeout: 2s, onTimeout: Proceed}]}}\n"
        "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: stager}, "
        "rules: "
        "[{apiGroups: [muster.dev], resources: [checks], resourceNames: [data], verbs: [answer]}, "
        "{apiGroups: [batch], resources: [jobs, jobs/status], verbs: [get, patch]}]}\n",
        test_namespace()));
    output_of(kubectl(ADMIN, "create", "rolebinding", "stager", "--role=stager", "--user",
                      testbed_user_name(BOB)));
    make_job_as(ALICE, "licensed", .annotations = "{muster.dev/checks: licence}");
    expect_single_start("licensed", 1);
    make_job_as(ALICE, "train", .gpus = 8);
    make_job_as(ALICE, "later");
    expect_single_start("later", 1);
    output_of(answer_as(BOB, ANSWER "=Pending: 40% copied"));
    WAIT_UNTIL(strstr(status_text("train", "message"), "waits for check data: 40% copied"));
    wait_for_state("train", "Held", "Check");
    assert_contains(output_of(muster(ALICE, "why", "train")), "check data");
    assert_cannot_be_forged();
    assert_int_equal(muster_writes("jobs", "train"), 0);

    stop_muster();
    assert_refused(answer_as(ALICE, ANSWER "=Ready"), FORBIDDEN);
    output_of(answer_as(BOB, ANSWER "=Ready"));
    restart_component(MUSTERD);
    expect_single_start("train", 1);
    output_of(kubectl(ADMIN, "delete", "queueconfig", "default"));
}

#define COPIED STAMP_SUBMITTED "=2000-01-01T00:00:00Z", ANSWER "=Ready"
#define OWNED_BY(version, kind)                                                                    \
    "{metadata: {ownerReferences: [{apiVersion: " version ", kind: " kind                          \
    ", name: o, uid: u, controller: true}]}, spec: {suspend: true}}"

/* The owners' kinds are not served, so the garbage collector leaves these Jobs alone. */
TEST(an_operator_may_copy_answers_only_to_what_is_not_queued)
{
    output_of(kubectl(ADMIN, "create", "clusterrole", "operator", "--verb=create,get,patch",
                      "--resource=jobs"));
    output_of(kubectl(ADMIN, "create", "clusterrolebinding", "operator", "--clusterrole=operator",
                      "--user", testbed_user_name(BOB)));
    make_job("child", .unqueued = true, .overlay = OWNED_BY("ray.io/v1", "RayJob"));
    make_job("step", .overlay = OWNED_BY("example.com/v1", "Pipeline"));
    output_of(kubectl(BOB, "annotate", "job/child", COPIED));
    assert_refused(kubectl(BOB, "annotate", "job/step", ANSWER "=Ready"), FORBIDDEN);
    make_job("posing", .overlay = OWNED_BY("ray.io/v1", "Nothing"));
    assert_refused(kubectl(ALICE, "annotate", "job/posing", ANSWER "=Ready"), FORBIDDEN);
    output_of(kubectl(ADMIN, "delete", "clusterrolebinding", "operator"));
}

static bool musterd_has_logged(const char *words)
{
    return strstr(keep_text(file_contents(testbed_log_path(test_bed(), MUSTERD))), words) != NULL;
}

/*
 * The test bed's API server sends an APIService's requests only to a Service's endpoints, and none
 * may be on loopback. So a CRD serves the metrics API's path, under the same rights.
 */
static const char node_metrics_crd[] =
    "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: "
    "nodes.metrics.k8s.io, annotations: {api-approved.kubernetes.io: 'unapproved, for a test'}}, "
    "spec: {group: metrics.k8s.io, scope: Cluster, names: {kind: NodeMetrics, plural: nodes}, "
    "versions: [{name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: "
    "object, x-kubernetes-preserve-unknown-fields: true}}}]}}";

static void report_cpu(const char *node, const char *cpu)
{
    apply_yaml(formatted("---\n{apiVersion: metrics.k8s.io/v1beta1, kind: NodeMetrics, metadata: "
                         "{name: %s}, timestamp: '%s', window: 20s, usage: {cpu: %s, memory: 9Ki}}",
                         node, instant_format(clock_now()).text, cpu));
}

TEST(load_from_the_metrics_api_steers_gangs_and_causes_no_pass)
{
    make_nodes(3, "node", .gpus = 8);
    apply_yaml(node_metrics_crd);
    output_of(kubectl(ADMIN, "wait", "--for=condition=Established", "crd/nodes.metrics.k8s.io"));
    report_cpu("node-0", "60000000000n");
    report_cpu("node-1", "2000m");
    start_muster(WORDS("--load-every=100ms"));
    WAIT_UNTIL(musterd_has_logged("steering by the load of 2 nodes"));
    make_job("too-wide", .members = 4, .gpus = 8);
    wait_for_state("too-wide", "Blocked", "Nodes");

    long passes = muster_metric("muster_passes_total");
    report_cpu("node-2", "20000m");
    STAYS(muster_metric("muster_passes_total") == passes);
    make_job("first", .gpus = 8);
    make_job("second", .gpus = 8);
    expect_single_start("first", 1);
    expect_single_start("second", 1);
    assert_string_equal(node_of_member("first", 0), "node-1");
    assert_string_equal(node_of_member("second", 0), "node-2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_extender_serves_the_scheduler_and_muster),
        cmocka_unit_test(other_gangs_go_on_when_an_extender_hangs_or_babbles),
        cmocka_unit_test(only_its_controller_can_answer_a_check),
        cmocka_unit_test(an_operator_may_copy_answers_only_to_what_is_not_queued),
        cmocka_unit_test(load_from_the_metrics_api_steers_gangs_and_causes_no_pass),
    };
    int file = mkstemp(config_path);
    require(file >= 0 && close(file) == 0);
    extender_prepare(config_path);
    struct testbed_options options = {.scheduler_config = config_path,
                                      .muster_flags = WORDS("--scheduler-config", config_path)};
    int failed = RUN_CLUSTER_TESTS(tests, &options);
    unlink(config_path);
    return failed;
}
