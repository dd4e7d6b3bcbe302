/* Each fault that `muster doctor` knows is planted, found, and gone once its advice is followed. */
#include "tests/cluster/cluster.h"

#define CONFIGURATION "mutatingwebhookconfiguration/muster"

static json_t *findings_of(enum user user)
{
    return field(keep_json(json_loads(muster(user, "doctor", "-ojson").out, 0, NULL)), "items");
}

static const json_t *find(const json_t *findings, const char *check, const char *result,
                          const char *words)
{
    size_t index;
    json_t *finding;
    json_array_foreach (findings, index, finding) {
        if (field_is(finding, "check", check) && field_is(finding, "result", result) &&
            strstr(field_text(finding, "message"), words))
            return finding;
    }
    return NULL;
}

static void expect_fault(enum user user, const char *check, const char *words, const char *advice)
{
    const json_t *finding;
    WAIT_UNTIL((finding = find(findings_of(user), check, "Fault", words)));
    assert_contains(field_text(finding, "advice"), advice);
}

static void expect_health(void)
{
    WAIT_UNTIL(strstr(muster(ADMIN, "doctor").out, "\nNo fault found.\n"));
}

static void edit(const char *object, const char *json_patch)
{
    output_of(kubectl(ADMIN, "patch", object, "--type=json", "-p", json_patch));
}

static void apply_deploy(void)
{
    output_of(kubectl(ADMIN, "apply", "-k", "deploy"));
}

TEST(what_a_tenant_may_not_check_is_never_shown_as_passed)
{
    expect_health();
    assert_contains(output_of(muster(ALICE, "doctor")), "checks could not be made");
    const json_t *findings = findings_of(ALICE);
    const char *const closed[] = {"crds",        "daemon-rights", "webhook",
                                  "certificate", "rivals",        "queues"};
    for (size_t i = 0; i < COUNT_OF(closed); i++) {
        assert_non_null(find(findings, closed[i], "NotChecked", "you lack the right"));
        assert_null(find(findings, closed[i], "OK", ""));
    }
    const char *const open[] = {"kubernetes", "lease", "versions", "webhook-call", "your-rights"};
    for (size_t i = 0; i < COUNT_OF(open); i++)
        assert_non_null(find(findings, open[i], "OK", ""));
    assert_int_equal(json_array_size(list_objects("Job")), 0);
}

TEST(a_user_without_a_role_is_told_which_to_ask_for)
{
    expect_fault(BOB, "your-rights", "you may not list jobs.batch", "`view` role");
    assert_null(strstr(muster(BOB, "doctor", "-ojson").out, "apply -k deploy"));
    assert_int_equal(muster(BOB, "doctor").status, 1);
    output_of(kubectl(ADMIN, "create", "rolebinding", "look", "--clusterrole=view", "--user",
                      testbed_user_name(BOB)));
    WAIT_UNTIL(muster(BOB, "doctor").status == 0);
    assert_non_null(find(findings_of(BOB), "your-rights", "Warning", "create jobs.batch"));
}

TEST(a_damaged_installation_is_mended_by_applying_it_again)
{
    edit("crd/jobqueues.muster.dev",
         "[{op: remove, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/"
         "weight}]");
    edit("crd/queuehistories.muster.dev",
         "[{op: add, path: /spec/versions/0/served, value: false}]");
    output_of(kubectl(ADMIN, "-n", MUSTER_NAMESPACE, "patch", "role/muster", "--type=json", "-p",
                      "[{op: remove, path: /rules/0}]"));
    edit(CONFIGURATION, "[{op: add, path: /webhooks/0/failurePolicy, value: Ignore}]");
    expect_fault(ADMIN, "crds", "it lacks spec.weight", "again as they were installed");
    expect_fault(ALICE, "crds", "queuehistories.muster.dev is not served", "kubectl apply");
    expect_fault(ADMIN, "daemon-rights", "may not create leases", "kubectl apply");
    expect_fault(ADMIN, "webhook", "fails open", "kubectl apply");

    output_of(kubectl(ADMIN, "-n", MUSTER_NAMESPACE, "delete", "role/muster-lease-reader"));
    WAIT_UNTIL(find(findings_of(ALICE), "daemon-rights", "NotChecked", "configmaps/muster-kinds"));

    edit(CONFIGURATION, "[{op: remove, path: /webhooks/0}]");
    expect_fault(ADMIN, "webhook", "lacks create.muster.dev", "kubectl apply");
    output_of(kubectl(ADMIN, "delete", CONFIGURATION));
    expect_fault(ADMIN, "webhook", "no MutatingWebhookConfiguration", "kubectl apply");
    expect_fault(ALICE, "webhook-call", "skipped the queue", "kubectl apply");
    apply_deploy();
    expect_health();
}

TEST(what_breaks_while_musterd_is_down_is_mended_by_starting_it)
{
    stop_muster();
    edit(CONFIGURATION, "[{op: remove, path: /webhooks/0/clientConfig/caBundle}]");
    output_of(kubectl(ADMIN, "-n", MUSTER_NAMESPACE, "annotate", "lease", MUSTER_LEASE,
                      "--overwrite", "muster.dev/version=0.0.1\033[2J"));
    expect_fault(ALICE, "lease", "musterd is down", "start musterd");
    expect_fault(ALICE, "webhook-call", "failed calling webhook", "start musterd");
    expect_fault(ADMIN, "certificate", "CA bundle is missing", "musterd renews it");
    assert_non_null(find(findings_of(ADMIN), "queues", "NotChecked", "running musterd"));
    const char *shown = muster(ALICE, "doctor").out;
    assert_contains(shown, "musterd is 0.0.1");
    assert_null(strchr(shown, '\033'));
    restart_component(MUSTERD);
    expect_health();
}

TEST(a_rival_queue_counts_while_it_runs)
{
    static const struct {
        const char *name;
        const char *image;
    } rivals[] = {
        {"Kueue", "registry.k8s.io/kueue/kueue:v0.14.5"},
        {"Volcano", "docker.io/volcanosh/vc-scheduler:v1.10.0"},
        {"KAI", "ghcr.io/nvidia/kai-scheduler/scheduler:v0.12.10"},
        {"YuniKorn", "apache/yunikorn:scheduler-1.5.1"},
        {"coscheduling", "registry.k8s.io/scheduler-plugins/kube-scheduler:v0.30.6"},
    };
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        apply_yaml(
            formatted("{apiVersion: apps/v1, kind: Deployment,\n"
                      " metadata: {name: rival-%zu, namespace: %s},\n"
                      " spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: "
                      "{a: b}},\n  spec: {containers: [{name: main, image: '%s'}]}}}}",
                      i, test_namespace(), rivals[i].image));
    const json_t *findings = findings_of(ADMIN);
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        assert_contains(field_text(find(findings, "rivals", "Fault", rivals[i].name), "advice"),
                        formatted("rival-%zu", i));
    output_of(kubectl(ADMIN, "scale", "deployments", "--all", "--replicas=0"));
    expect_health();
}

TEST(a_kind_that_was_added_needs_its_rights)
{
    apply_yaml("{apiVersion: v1, kind: ConfigMap, metadata: {name: muster-kinds, namespace: "
               "muster-system},\n data: {kinds.yaml: '[{kind: Widget, apiVersion: example.com/v1, "
               "plural: widgets, suspend: spec.paused, roles: [{template: spec.template}]}, "
               "{kind: Gadget, apiVersion: example.com/v1, plural: gadgets, gatesOnly: true, "
               "roles: [{template: spec.template}]}]'}}");
    expect_fault(ADMIN, "daemon-rights", "patch widgets.example.com", "aggregate-to-muster");
    apply_yaml(
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole,\n"
        " metadata: {name: widgets, labels: {muster.dev/aggregate-to-muster: 'true'}},\n"
        " rules: [{apiGroups: [example.com], resources: [widgets], verbs: [list, watch, patch]},\n"
        "  {apiGroups: [example.com], resources: [gadgets], verbs: [list, watch]}]}");
    expect_fault(ADMIN, "daemon-rights", "may not patch gadgets.example.com",
                 "aggregate-to-muster");
    edit("clusterrole/widgets", "[{op: add, path: /rules/1/verbs/-, value: patch}]");
    expect_health();

    output_of(kubectl(ADMIN, "-n", MUSTER_NAMESPACE, "patch", "configmap/muster-kinds",
                      "--type=merge", "-p", "{\"data\": {\"kinds.yaml\": \"[{kind: Widget}]\"}}"));
    expect_fault(ADMIN, "daemon-rights",
                 "ConfigMap muster-system/muster-kinds: ", "edit configmap");
    output_of(kubectl(ADMIN, "-n", MUSTER_NAMESPACE, "delete", "configmap/muster-kinds"));
}

TEST(guarantees_above_capacity_are_found_by_the_tenant_too)
{
    make_node("only", .gpus = 8);
    apply_yaml(formatted("{apiVersion: " JOBQUEUE_API_VERSION ", kind: JobQueue, metadata: {name: "
                         "default, namespace: %s}, spec: {guarantee: {nvidia.com/gpu: 16}}}",
                         test_namespace()));
    expect_fault(ALICE, "queues", "add up to 16, but the cluster has 8", "edit jobqueue");
    expect_fault(ADMIN, "queues", test_namespace(), "edit jobqueue");
    patch_object("JobQueue", JOBQUEUE_NAME, "{spec: {guarantee: {nvidia.com/gpu: 8}}}");
    expect_health();
}

TEST(a_fault_of_the_queue_config_is_reported_once)
{
    const char *const namespaces[] = {test_namespace(), make_namespace("other", BOB)};
    for (size_t i = 0; i < COUNT_OF(namespaces); i++)
        make_job(in_namespace(namespaces[i], "waiting"), .gpus = 1);
    /* The schema admits this, but it is more than Muster can read. */
    apply_yaml("{apiVersion: " JOBQUEUE_API_VERSION
               ", kind: QueueConfig, metadata: {name: default}, spec: {policy: {maxRuntime: "
               "999999999s}}}");
    for (size_t i = 0; i < COUNT_OF(namespaces); i++)
        WAIT_UNTIL(strstr(kubectl(ADMIN, "-n", namespaces[i], "get", "jobqueues", "-ojson").out,
                          "QueueConfig: "));
    expect_fault(ADMIN, "queues", "maxRuntime", "edit queueconfig default");
    assert_contains(muster(ADMIN, "doctor").out, "\n1 fault.\n");
    delete_object("QueueConfig", "default");
    expect_health();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_tenant_may_not_check_is_never_shown_as_passed),
        cmocka_unit_test(a_user_without_a_role_is_told_which_to_ask_for),
        cmocka_unit_test(a_rival_queue_counts_while_it_runs),
        cmocka_unit_test(a_kind_that_was_added_needs_its_rights),
        cmocka_unit_test(guarantees_above_capacity_are_found_by_the_tenant_too),
        cmocka_unit_test(a_fault_of_the_queue_config_is_reported_once),
        cmocka_unit_test(what_breaks_while_musterd_is_down_is_mended_by_starting_it),
        cmocka_unit_test(a_damaged_installation_is_mended_by_applying_it_again),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
