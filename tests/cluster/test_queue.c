/* Order, quota and node fit, on a real control plane. */
#include "tests/cluster/gangs.h"

static void make_class_that_evicts_nobody(const char *name, int value)
{
    apply_yaml(formatted("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass,"
                         " metadata: {name: %s}, value: %d, preemptionPolicy: Never}",
                         name, value));
}

/* One node of 8 GPUs, all held by the Job "running". */
static void fill_cluster(void)
{
    make_node("node", .gpus = 8);
    make_job("running", .gpus = 8);
    wait_for_pods("running", PODS_RUNNING, 1);
}

static void wait_for_message(const char *name, const char *part)
{
    WAIT_UNTIL(strstr(status_text(name, "message"), part));
}

static void wait_for_position(const char *name, int position)
{
    WAIT_UNTIL(field_integer(status_of(name), "position", 0) == position);
}

TEST(a_job_waits_untouched_and_then_starts_whole)
{
    make_nodes(2, "node", .gpus = 8);
    make_job("first", .gpus = 8);
    expect_single_start("first", 1);
    make_job_as(ALICE, "second", .members = 4, .gpus = 4);
    wait_for_state("second", "Waiting", "Nodes");
    wait_for_message("second", "room for 2 of 4 pods");
    assert_int_equal(count_pods("second", PODS_ALL), 0);
    assert_int_equal(muster_writes("jobs", "second"), 0);

    finish_pods("first", 0);
    expect_single_start("second", 4);
    assert_int_equal(field_integer(wait_for_state("second", "Running", NULL), "bound", 0), 4);
    WAIT_UNTIL(strstr(events_of("second", "Admitted"), "with 4 pods on node-"));
    assert_contains(output_of(kubectl(ALICE, "describe", "job", "second")), "Admitted after");
}

TEST(priority_goes_before_arrival_and_can_be_edited_while_waiting)
{
    make_class_that_evicts_nobody("high", 100);
    make_class_that_evicts_nobody("urgent", 200);
    fill_cluster();
    make_job("early", .gpus = 8, .run_for = "0s");
    make_job("promoted", .gpus = 8, .run_for = "0s");
    make_job("late", .gpus = 8, .run_for = "0s");
    make_job("important", .gpus = 8, .run_for = "0s", .priority_class = "high");
    wait_for_position("important", 1);

    output_of(kubectl(ALICE, "annotate", "job", "promoted", "muster.dev/priority-class=urgent"));
    output_of(kubectl(ALICE, "label", "job", "early", "edited=yes"));
    wait_for_position("promoted", 1);
    finish_pods("running", 0);
    expect_completion_in_order(WORDS("promoted", "important", "early", "late"));
}

/* creationTimestamp counts whole seconds, and these names sort against the order of arrival. */
TEST(jobs_submitted_in_a_burst_keep_their_order)
{
    enum {
        JOBS = 20
    };
    const char *names[JOBS + 1] = {0};
    fill_cluster();
    for (int i = 0; i < JOBS; i++) {
        names[i] = formatted("job-%02d", JOBS - i);
        make_job(names[i], .gpus = 8, .run_for = "0s");
    }
    finish_pods("running", 0);
    expect_completion_in_order(names);
}

TEST(no_pod_is_created_until_the_whole_gang_fits_the_quota)
{
    make_nodes(2, "node", .gpus = 8);
    make_quota("gpus", "{hard: {requests.nvidia.com/gpu: 6}}");
    make_job("first", .members = 4, .gpus = 1);
    make_job("second", .members = 4, .gpus = 1);
    expect_single_start("first", 4);
    wait_for_state("second", "Waiting", "Quota");
    wait_for_message("second", "gpus");
    assert_int_equal(pod_history("second").count, 0);

    finish_pods("first", 0);
    expect_single_start("second", 4);
    assert_string_equal(events_of("second", "FailedCreate"), "");
}

TEST(a_scoped_quota_binds_only_the_jobs_that_it_covers)
{
    make_class_that_evicts_nobody("high", 100);
    make_quota("of-high", "{hard: {pods: 1}, scopeSelector: {matchExpressions:"
                          " [{scopeName: PriorityClass, operator: In, values: [high]}]}}");
    make_quota("of-timed", "{hard: {pods: 1}, scopes: [Terminating]}");
    make_node("node", .gpus = 8);
    make_job("high", .members = 2, .gpus = 1, .priority_class = "high");
    make_job("timed", .members = 2, .gpus = 1, .pod_spec = "{activeDeadlineSeconds: 3600}");
    make_job("plain", .members = 2, .gpus = 1);
    expect_single_start("plain", 2);
    assert_contains(field_text(wait_for_state("high", "Blocked", "Quota"), "message"), "of-high");
    assert_contains(field_text(wait_for_state("timed", "Blocked", "Quota"), "message"), "of-timed");

    patch_object("ResourceQuota", "of-high", "{spec: {hard: {pods: 2}}}");
    expect_single_start("high", 2);
    assert_string_equal(events_of("high", "FailedCreate"), "");
    assert_int_equal(pod_history("timed").count, 0);
}

/* Four pods of 2 CPUs by default, and 250m of overhead each, need exactly 9. */
TEST(defaults_and_overhead_are_counted_as_the_scheduler_counts_them)
{
    apply_yaml("{apiVersion: v1, kind: LimitRange, metadata: {name: defaults},"
               " spec: {limits: [{type: Container, defaultRequest: {cpu: 2}}]}}\n---\n"
               "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox},"
               " handler: sandbox, overhead: {podFixed: {cpu: 250m}}}");
    make_job("train", .members = 4, .pod_spec = "{runtimeClassName: sandbox}");
    wait_for_state("train", "Blocked", "Nodes");
    make_node("node", .cpu = "8999m");
    wait_for_message("train", "room for 3 of 4 pods");

    patch_status("Node", "node", "{status: {capacity: {cpu: 9}, allocatable: {cpu: 9}}}");
    expect_single_start("train", 4);
    make_pod("crumb", .cpu = "1m");
    wait_for_pods("crumb", PODS_UNSCHEDULABLE, 1);
}

TEST(cordoned_tainted_and_unready_nodes_are_not_room)
{
    make_node("good", .gpus = 8);
    make_node("cordoned", .gpus = 8, .overlay = "{spec: {unschedulable: true}}");
    make_node("tainted", .gpus = 8, .taints = "[{key: repair, effect: NoSchedule}]");
    make_node("unready", .gpus = 8,
              .overlay = "{status: {conditions: [{type: Ready, status: 'False'}]}}");
    make_job("train", .members = 3, .gpus = 8);
    wait_for_message("train", "room for 1 of 3 pods (of 4 nodes");

    output_of(kubectl(ADMIN, "uncordon", "cordoned"));
    wait_for_message("train", "room for 2 of 3 pods");
    patch_object("Node", "tainted", "{spec: {taints: null}}");
    expect_single_start("train", 3);
    struct pod_stories pods = pod_history("train");
    ARRAY_EACH (pod, &pods)
        assert_string_not_equal((*pod)->node, "unready");
}

TEST(a_job_that_can_never_fit_blocks_nobody_and_keeps_its_place)
{
    make_node("node", .gpus = 8);
    make_job("wide", .members = 2, .gpus = 8, .run_for = "0s");
    make_job("running", .gpus = 8);
    expect_single_start("running", 1);
    wait_for_state("wide", "Blocked", "Nodes");

    make_job("later", .members = 2, .gpus = 8, .run_for = "0s");
    make_node("added", .gpus = 8);
    wait_for_state("wide", "Waiting", "Nodes");
    wait_for_state("later", "Waiting", "Behind");
    finish_pods("running", 0);
    expect_completion_in_order(WORDS("wide", "later"));
}

TEST(node_heartbeats_cause_no_pass_and_no_write)
{
    fill_cluster();
    make_job("waiting", .gpus = 8);
    wait_for_state("running", "Running", NULL);
    wait_for_state("waiting", "Waiting", "Nodes");

    long passes = muster_metric("muster_passes_total");
    for (int second = 10; second < 40; second++)
        patch_status("Node", "node",
                     formatted("{status: {conditions: [{type: Ready, status: 'True',"
                               " lastHeartbeatTime: '2030-01-01T00:00:%dZ'}]}}",
                               second));
    STAYS(muster_metric("muster_passes_total") == passes);
    assert_int_equal(muster_writes("jobs", "waiting"), 0);

    patch_status("Node", "node", "{status: {capacity: {" GPU ": 16}, allocatable: {" GPU ": 16}}}");
    expect_single_start("waiting", 1);
    require(muster_metric("muster_passes_total") > passes);
}

TEST(absurd_and_unreadable_jobs_get_a_reason_while_the_rest_move)
{
    fill_cluster();
    make_job("countless", .members = INT32_MAX, .overlay = "{spec: {completionMode: NonIndexed}}");
    make_job("immense", .members = 1000, .cpu = "9E");
    make_job("garbled", .gpus = 8);
    make_job("sound", .gpus = 8);
    /* The webhook does not see an edit that comes through the status. */
    patch_status("Job", "garbled", "{metadata: {annotations: {muster.dev/hold: perhaps}}}");
    assert_contains(field_text(wait_for_state("garbled", "Blocked", "Invalid"), "message"),
                    "muster.dev/hold");
    assert_contains(field_text(wait_for_state("countless", "Blocked", "Invalid"), "message"),
                    "2147483647");
    assert_contains(field_text(wait_for_state("immense", "Blocked", NULL), "message"), "cpu");

    finish_pods("running", 0);
    expect_single_start("sound", 1);
    output_of(kubectl(ALICE, "annotate", "job", "garbled", "muster.dev/hold-"));
    wait_for_state("garbled", "Waiting", "Nodes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_waits_untouched_and_then_starts_whole),
        cmocka_unit_test(priority_goes_before_arrival_and_can_be_edited_while_waiting),
        cmocka_unit_test(jobs_submitted_in_a_burst_keep_their_order),
        cmocka_unit_test(no_pod_is_created_until_the_whole_gang_fits_the_quota),
        cmocka_unit_test(a_scoped_quota_binds_only_the_jobs_that_it_covers),
        cmocka_unit_test(defaults_and_overhead_are_counted_as_the_scheduler_counts_them),
        cmocka_unit_test(cordoned_tainted_and_unready_nodes_are_not_room),
        cmocka_unit_test(a_job_that_can_never_fit_blocks_nobody_and_keeps_its_place),
        cmocka_unit_test(node_heartbeats_cause_no_pass_and_no_write),
        cmocka_unit_test(absurd_and_unreadable_jobs_get_a_reason_while_the_rest_move),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
