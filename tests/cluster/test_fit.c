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
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answer_is_the_same_live_and_from_kubectl_output),
        cmocka_unit_test(a_tenant_is_told_which_right_is_missing),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
