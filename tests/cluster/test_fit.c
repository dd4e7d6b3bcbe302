/* `muster fit` and `muster capacity` on a real API server, and under a tenant's rights. */
#include "tests/cluster/cluster.h"

static const char *job_of(int members, int gpus)
{
    struct work_plan plan = {
        .name = "next", .ns = test_namespace(), .members = members, .gpus = gpus};
    return keep_text(json_dumps(keep_json(manifest_job(&plan)), 0));
}

static struct tool_run fit(enum user user, const char *manifest)
{
    return run_tool(MUSTER, user, WORDS("fit", "-f", "-"), manifest);
}

TEST(the_answer_is_the_same_live_and_from_kubectl_output)
{
    make_nodes(3, "node", .gpus = 8);
    make_quota("gpus", "{hard: {requests.nvidia.com/gpu: 64}}");
    make_job("running", .members = 1, .gpus = 8);
    wait_for_state("running", "Running", NULL);
    make_job("big", .members = 3, .gpus = 8);
    wait_for_state("big", "Waiting", NULL);

    struct tool_run behind = fit(ADMIN, job_of(2, 8));
    assert_int_equal(behind.status, 1);
    assert_contains(behind.out, "big waits ahead");
    assert_contains(output_of(fit(ADMIN, job_of(2, 0))), "would start now");
    struct tool_run no = fit(ADMIN, job_of(3, 8));
    assert_int_equal(no.status, 1);
    assert_contains(no.out, "would not start now");
    assert_contains(no.out, "fits now is 2 pods");
    assert_null(get_object("Job", "next"));

    const char *live = output_of(muster(ADMIN, "capacity", "--gpus=3"));
    assert_contains(live, "4 more pods fit");
    for (const char *const *format = WORDS("json", "yaml"); *format; format++) {
        const char *snapshot =
            output_of(kubectl(ADMIN, "get", "nodes,pods,resourcequotas", "-A", "-o", *format));
        struct tool_run offline = run_tool(
            MUSTER, ALICE, WORDS("capacity", "--gpus=3", "-n", test_namespace(), "--snapshot", "-"),
            snapshot);
        assert_string_equal(output_of(offline), live);
    }
}

static void let_alice_list(const char *plural)
{
    const char *role = formatted("list-%s", plural);
    if (kubectl(ADMIN, "get", "clusterrolebinding", role).status == 0)
        return;
    output_of(kubectl(ADMIN, "create", "clusterrole", role, "--verb=list", "--resource", plural));
    output_of(kubectl(ADMIN, "create", "clusterrolebinding", role, "--clusterrole", role, "--user",
                      testbed_user_name(ALICE)));
    WAIT_UNTIL(kubectl(ALICE, "auth", "can-i", "list", plural, "-A").status == 0);
}

TEST(a_tenant_is_told_which_right_is_missing)
{
    make_node("only", .gpus = 8);
    make_quota("gpus", "{hard: {requests.nvidia.com/gpu: 4}}");
    for (const char *const *plural = WORDS("nodes", "pods"); *plural; plural++) {
        struct tool_run refused = fit(ALICE, job_of(1, 1));
        assert_int_equal(refused.status, 2);
        assert_contains(refused.err, formatted("right to list %s in the whole cluster", *plural));
        assert_contains(refused.err, "--snapshot");
        assert_contains(refused.err, "muster why");
        let_alice_list(*plural);
    }
    struct tool_run answered = fit(ALICE, job_of(1, 8));
    assert_int_equal(answered.status, 1);
    assert_contains(answered.out, "ResourceQuota gpus allows only 4");
    assert_contains(answered.err, "right to list runtimeclasses");
    assert_null(strstr(answered.err, "resourcequotas"));
    assert_null(strstr(answered.err, "RayJob"));
}

#define WIDGETS                                                                                    \
    "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: "      \
    "widgets.example.com}, spec: {group: example.com, scope: Namespaced, names: {kind: Widget, "   \
    "plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: "                \
    "{openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}\n---\n"     \
    "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: muster-system, name: muster-kinds}, " \
    "data: {kinds.yaml: '[{kind: Widget, apiVersion: example.com/v1, plural: widgets, suspend: "   \
    "spec.paused, roles: [{name: main, template: spec.template}]}]'}}"

TEST(a_described_kind_is_known_and_not_being_allowed_to_list_it_is_a_warning)
{
    make_node("only", .gpus = 8);
    /* musterd has no right to this kind, and has no part in the answer. */
    stop_muster();
    apply_yaml(WIDGETS);
    WAIT_UNTIL(kubectl(ADMIN, "get", "widgets").status == 0);
    let_alice_list("nodes");
    let_alice_list("pods");
    struct tool_run answered =
        fit(ALICE, "{kind: Widget, metadata: {name: w}, spec: {template: {spec: {containers: "
                   "[{resources: {limits: {nvidia.com/gpu: 8}}}]}}}}");
    assert_contains(output_of(answered), "would start now. It asks for 1 pod, 8 GPUs");
    assert_contains(answered.err, "leaves them out: Widget");
    output_of(run_tool(KUBECTL, ADMIN, WORDS("delete", "-f", "-"), "---\n" WIDGETS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answer_is_the_same_live_and_from_kubectl_output),
        cmocka_unit_test(a_tenant_is_told_which_right_is_missing),
        cmocka_unit_test(a_described_kind_is_known_and_not_being_allowed_to_list_it_is_a_warning),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
