/* The test bed's own promises, on which the other cluster tests depend. */
#include "tests/cluster/cluster.h"

TEST(the_kubelet_ends_a_pod_as_it_is_told)
{
    make_node("only", .gpus = 8);
    make_job("good", .members = 2, .run_for = "200ms");
    make_job("bad", .run_for = "200ms", .exit_code = "3");
    make_job("nap", .pod_spec = "{containers: [{name: main, image: a, command: [sleep, '1']}]}");
    make_pod("endless", .gpus = 1);
    WAIT_UNTIL(job_has_condition("nap", "Complete"));
    WAIT_UNTIL(job_has_condition("good", "Complete"));
    WAIT_UNTIL(job_has_condition("bad", "Failed"));
    wait_for_pods("endless", PODS_RUNNING, 1);
}

TEST(the_kubelet_can_fail_to_pull_an_image)
{
    make_node("only", .gpus = 8);
    make_pod("stuck", .start_after = "never");
    WAIT_UNTIL(strstr(output_of(kubectl(ALICE, "get", "pods")), "ImagePullBackOff"));
    STAYS(count_pods("stuck", PODS_RUNNING) == 0);
    patch_object("Pod", "stuck", "{metadata: {annotations: {" KUBELET_START_AFTER ": null}}}");
    wait_for_pods("stuck", PODS_RUNNING, 1);
}

TEST(the_history_tells_what_happened_in_order)
{
    make_node("only", .gpus = 8);
    make_pod("member", .pod_spec = "{schedulingGates: [{name: example.com/gate}]}");
    patch_status("Pod", "member", "{status: {nominatedNodeName: only}}");
    patch_object("Pod", "member", "{spec: {schedulingGates: null}}");
    wait_for_pods("member", PODS_RUNNING, 1);
    delete_object("Pod", "member");
    const struct pod_story *story = pod_history("member").items[0];
    WAIT_UNTIL(story->removed.at);

    const struct moment order[] = {story->created,  story->nominated, story->ungated, story->bound,
                                   story->deleting, story->ended,     story->removed};
    for (size_t i = 1; i < COUNT_OF(order); i++)
        assert_true(order[i - 1].revision < order[i].revision);
    assert_string_equal(story->nominated_node, "only");
    assert_string_equal(story->node, "only");
}

TEST(a_tenant_is_kept_to_its_own_namespace)
{
    const char *speech = make_namespace("speech", BOB);
    make_job_as(BOB, in_namespace(speech, "train"), .gpus = 1);
    assert_contains(output_of(kubectl(BOB, "get", "jobs", "-n", speech)), "train");
    struct tool_run refused = kubectl(ALICE, "get", "jobs", "-n", speech);
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "Forbidden");
}

TEST(the_scheduler_reads_the_given_configuration)
{
    make_node("only", .gpus = 8);
    make_pod("other", .pod_spec = "{schedulerName: second-scheduler}");
    wait_for_pods("other", PODS_BOUND, 1);
}

TEST(work_goes_on_after_the_api_server_restarts)
{
    make_node("only", .gpus = 8);
    restart_component(API_SERVER);
    make_job("train", .members = 2);
    wait_for_pods("train", PODS_RUNNING, 2);
}

TEST(a_test_finds_nothing_of_those_before_it)
{
    assert_string_equal(output_of(kubectl(ADMIN, "get", "nodes,jobs,pods", "-A", "-o", "name")),
                        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kubelet_ends_a_pod_as_it_is_told),
        cmocka_unit_test(the_kubelet_can_fail_to_pull_an_image),
        cmocka_unit_test(the_history_tells_what_happened_in_order),
        cmocka_unit_test(a_tenant_is_kept_to_its_own_namespace),
        cmocka_unit_test(the_scheduler_reads_the_given_configuration),
        cmocka_unit_test(work_goes_on_after_the_api_server_restarts),
        cmocka_unit_test(a_test_finds_nothing_of_those_before_it),
    };
    struct testbed_options options = {.without_muster = true,
                                      .stock_rate_limits = true,
                                      .scheduler_config = "tests/cluster/two-schedulers.yaml"};
    return RUN_CLUSTER_TESTS(tests, &options);
}
