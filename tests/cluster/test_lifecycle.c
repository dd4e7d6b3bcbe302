/* A gang from admission to its end, with the real Job controller and scheduler. */
#include "tests/cluster/gangs.h"

static void set_hold(const char *name, bool hold)
{
    patch_object(
        "Job", name,
        formatted("{metadata: {annotations: {muster.dev/hold: '%s'}}}", hold ? "true" : "false"));
}

static void patch_pods(const char *name, const char *patch)
{
    const json_t *pods = pods_of(name);
    for (size_t i = 0; i < json_array_size(pods); i++)
        patch_object("Pod", pod_name(json_array_get(pods, i)), patch);
}

static void assert_all_on(const char *name, const char *node)
{
    struct pod_stories pods = pod_history(name);
    ARRAY_EACH (pod, &pods)
        assert_string_equal((*pod)->node, node);
}

/* Lets whatever runs succeed, and says whether that was all. */
static bool has_worked_through(const char *name)
{
    if (count_pods(name, PODS_RUNNING) > 0)
        finish_pods(name, 0);
    return job_has_condition(name, "Complete");
}

TEST(later_waves_and_retries_do_not_queue_again)
{
    static const char *const names[] = {"indexed", "counted"};
    make_node("node", .gpus = 4);
    make_job("indexed", .members = 2, .gpus = 1,
             .overlay = "{spec: {completions: 4, backoffLimit: 1}}");
    make_job("counted", .members = 2, .gpus = 1,
             .overlay = "{spec: {completions: 4, backoffLimit: 1, completionMode: NonIndexed}}");
    make_job("next", .gpus = 4);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        expect_single_start(names[i], 2);
        finish_pods(pod_name(json_array_get(pods_of(names[i]), 0)), 1);
    }
    STAYS(job_is_suspended("next"));

    for (size_t i = 0; i < COUNT_OF(names); i++)
        WAIT_UNTIL(has_worked_through(names[i]));
    expect_single_start("next", 1);
    int64_t next_created = pod_history("next").items[0]->created.revision;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct pod_stories pods = pod_history(names[i]);
        assert_int_equal(pods.count, 5);
        ARRAY_EACH (pod, &pods)
            require((*pod)->ended.revision < next_created);
    }
}

TEST(growth_stays_gated_and_shrinking_frees_room)
{
    make_node("node", .gpus = 8);
    make_job("elastic", .members = 4, .gpus = 1,
             .overlay = "{spec: {completions: 100, completionMode: NonIndexed}}");
    expect_single_start("elastic", 4);
    make_job("next", .gpus = 6);

    patch_object("Job", "elastic", "{spec: {parallelism: 8}}");
    wait_for_pods("elastic", PODS_LIVE, 8);
    wait_for_state("elastic", "Running", "Resized");
    assert_int_equal(count_pods("elastic", PODS_GATED), 4);
    assert_int_equal(count_pods("elastic", PODS_RUNNING), 4);
    assert_true(job_is_suspended("next"));

    patch_object("Job", "elastic", "{spec: {parallelism: 2}}");
    expect_single_start("next", 1);
    wait_for_pods("elastic", PODS_LIVE, 2);
    assert_int_equal(count_pods("elastic", PODS_RUNNING), 2);
    assert_no_pod_failed("elastic");
}

TEST(suspending_is_a_hold_and_unsuspending_only_lifts_it)
{
    make_node("node", .gpus = 8);
    make_job("paused", .members = 2, .gpus = 4);
    make_job("other", .gpus = 8);
    expect_single_start("paused", 2);
    patch_object("Job", "paused", "{spec: {suspend: true}}");
    expect_single_start("other", 1);
    wait_for_state("paused", "Held", "Suspended");

    patch_object("Job", "paused", "{spec: {suspend: false}}");
    wait_for_state("paused", "Waiting", "Nodes");
    assert_true(job_is_suspended("paused"));
    assert_int_equal(pod_history("paused").count, 2);

    finish_pods("other", 0);
    expect_whole_start("paused", 2);
    assert_no_pod_failed("paused");
}

TEST(a_job_resumed_by_hand_while_musterd_is_down_is_suspended_again)
{
    make_node("node", .gpus = 8);
    make_job("running", .gpus = 4);
    expect_single_start("running", 1);
    make_job("eager", .members = 2, .gpus = 4);
    stop_muster();
    patch_as_muster("Job", "eager", "{spec: {suspend: false}}");
    wait_for_pods("eager", PODS_GATED, 2);

    restart_component(MUSTERD);
    wait_for_pods("eager", PODS_ALL, 0);
    wait_for_state("eager", "Waiting", "Nodes");
    struct pod_stories pods = pod_history("eager");
    ARRAY_EACH (pod, &pods)
        assert_int_equal((*pod)->ungated.revision, 0);

    finish_pods("running", 0);
    expect_whole_start("eager", 2);
    assert_no_pod_failed("eager");
}

TEST(a_held_job_blocks_nobody_and_keeps_its_place)
{
    make_node("node", .gpus = 8);
    make_job("held", .gpus = 8, .run_for = "0s", .annotations = "{muster.dev/hold: 'true'}");
    make_job("passing", .gpus = 8);
    make_job("last", .gpus = 8, .run_for = "0s");
    expect_single_start("passing", 1);
    wait_for_state("held", "Held", "Hold");

    set_hold("held", false);
    wait_for_state("held", "Waiting", "Nodes");
    finish_pods("passing", 0);
    expect_completion_in_order(WORDS("held", "last"));
}

TEST(pods_that_never_start_are_taken_back_again_and_again_without_failing_the_job)
{
    make_nodes(2, "node", .gpus = 8);
    make_job("typo", .members = 2, .gpus = 8, .start_after = "never",
             .annotations = "{muster.dev/start-timeout: 1s}");
    expect_take_back("typo", "not started in time: ImagePullBackOff");
    WAIT_UNTIL(field_integer(status_of("typo"), "evictions", 0) >= 3);

    set_hold("typo", true);
    wait_for_state("typo", "Held", "Hold");
    patch_object("Job", "typo", "{metadata: {annotations: {muster.dev/start-timeout: 1h}}}");
    set_hold("typo", false);
    wait_for_pods("typo", PODS_BOUND, 2);
    patch_pods("typo", "{metadata: {annotations: {" KUBELET_START_AFTER ": 0s}}}");
    expect_whole_start("typo", 2);
    assert_no_pod_failed("typo");
}

TEST(a_gang_whose_pods_are_never_created_is_taken_back_and_says_why)
{
    start_muster(WORDS("--create-timeout=4s"));
    apply_yaml("{apiVersion: v1, kind: LimitRange, metadata: {name: modest},"
               " spec: {limits: [{type: Pod, max: {" GPU ": 4}}]}}");
    make_node("node", .gpus = 8);
    make_job("greedy", .gpus = 8);
    expect_take_back("greedy", "not created in time");
    expect_take_back("greedy", "maximum " GPU " usage per Pod is 4");
    WAIT_UNTIL(job_is_suspended("greedy"));
    WAIT_UNTIL(strstr(output_of(muster(ALICE, "why", "greedy")), "usage per Pod is 4"));
    assert_no_pod_failed("greedy");
}

TEST(a_refused_ungate_takes_the_whole_gang_back)
{
    make_nodes(2, "node", .gpus = 8);
    obstruct_muster(OBSTACLE_REFUSAL, "pods", "train-2-");
    make_job("train", .members = 4, .gpus = 4);
    expect_take_back("train", REFUSAL_MESSAGE);
    set_hold("train", true);
    wait_for_state("train", "Held", "Hold");
    wait_for_pods("train", PODS_ALL, 0);

    remove_obstacle(OBSTACLE_REFUSAL);
    set_hold("train", false);
    expect_whole_start("train", 4);
    assert_no_pod_failed("train");
}

TEST(a_gang_behind_a_foreign_gate_holds_no_room)
{
    make_node("node", .gpus = 8);
    make_job("staged", .members = 2, .gpus = 4,
             .pod_spec = "{schedulingGates: [{name: example.com/data}]}");
    wait_for_pods("staged", PODS_GATED, 2);
    assert_contains(field_text(wait_for_state("staged", "Held", "ForeignGate"), "message"),
                    "example.com/data");
    make_job("other", .gpus = 8);
    expect_single_start("other", 1);

    patch_pods("staged", "{spec: {schedulingGates: [{name: " MUSTER_GATE "}]}}");
    wait_for_state("staged", "Waiting", "Nodes");
    assert_int_equal(count_pods("staged", PODS_GATED), 2);
    finish_pods("other", 0);
    expect_single_start("staged", 2);
}

TEST(a_node_lost_before_the_release_is_replaced)
{
    make_node("doomed", .gpus = 8);
    obstruct_muster(OBSTACLE_OUTAGE, "pods/status", "train-1-");
    make_job("train", .members = 2, .gpus = 4);
    wait_for_pods("train", PODS_NOMINATED, 1);

    make_node("spare", .gpus = 8);
    delete_object("Node", "doomed");
    WAIT_UNTIL(strstr(keep_text(json_dumps(pods_of("train"), 0)), "\"spare\""));
    assert_int_equal(count_pods("train", PODS_GATED), 2);
    remove_obstacle(OBSTACLE_OUTAGE);
    expect_single_start("train", 2);
    assert_all_on("train", "spare");
}

/* A LimitRange that musterd never sees stands in for a webhook that adds to each pod. */
TEST(pods_bigger_than_their_template_are_placed_anew)
{
    make_node("small", .gpus = 2, .cpu = "1");
    kill_component(CONTROLLER_MANAGER);
    make_job("train", .members = 2, .gpus = 1);
    WAIT_UNTIL(strstr(events_of("train", "Admitted"), "on small"));
    stop_muster();
    apply_yaml("{apiVersion: v1, kind: LimitRange, metadata: {name: unseen},"
               " spec: {limits: [{type: Container, defaultRequest: {cpu: 2}}]}}");
    restart_component(CONTROLLER_MANAGER);
    wait_for_pods("train", PODS_GATED, 2);
    delete_object("LimitRange", "unseen");
    make_node("big", .gpus = 2, .cpu = "4");

    restart_component(MUSTERD);
    expect_single_start("train", 2);
    assert_all_on("train", "big");
}

#define REQUIRED_AFFINITY "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"

TEST(pinning_narrows_every_term_of_the_pods_own_affinity)
{
    start_muster(WORDS("--handoff=pin"));
    make_node("in-a", .gpus = 8, .labels = "{rack: a}");
    make_node("in-b", .gpus = 8, .labels = "{rack: b}");
    make_node("elsewhere", .gpus = 8, .labels = "{rack: c}");
    make_job("train", .members = 2, .gpus = 8,
             .pod_spec =
                 "{affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
                 " {nodeSelectorTerms: ["
                 "  {matchExpressions: [{key: rack, operator: In, values: [a]}]},"
                 "  {matchExpressions: [{key: rack, operator: In, values: [b]}]}]}}}}");
    expect_single_start("train", 2);

    const json_t *pods = pods_of("train");
    for (size_t i = 0; i < json_array_size(pods); i++) {
        const json_t *spec = field(json_array_get(pods, i), "spec");
        const json_t *pin = keep_json(manifest_parse(formatted(
            "[{key: metadata.name, operator: In, values: [%s]}]", field_text(spec, "nodeName"))));
        const json_t *terms = field(spec, REQUIRED_AFFINITY ".nodeSelectorTerms");
        assert_int_equal(json_array_size(terms), 2);
        for (size_t term = 0; term < 2; term++)
            assert_true(json_equal(field(json_array_get(terms, term), "matchFields"), pin));
    }
}

TEST(a_direct_handoff_lands_on_plan_with_no_nomination)
{
    start_muster(WORDS("--handoff=direct"));
    make_node("one", .gpus = 8);
    make_node("other", .gpus = 8);
    make_job("halves", .members = 2, .gpus = 4);
    make_job("whole", .members = 1, .gpus = 8);
    wait_for_pods("halves", PODS_RUNNING, 2);
    wait_for_pods("whole", PODS_RUNNING, 1);

    struct pod_stories halves = pod_history("halves");
    require(halves.count == 2);
    assert_string_equal(halves.items[0]->node, halves.items[1]->node);
    ARRAY_EACH (pod, &halves)
        assert_null((*pod)->nominated_node);
}

TEST(a_namespace_can_be_deleted_while_musterd_is_down)
{
    const char *ns = make_namespace("leaving", BOB);
    make_node("node", .gpus = 8);
    make_job("running", .ns = ns, .gpus = 8);
    make_job("waiting", .ns = ns, .gpus = 8);
    wait_for_state(in_namespace(ns, "running"), "Running", NULL);
    make_job("heir", .gpus = 8);

    kill_component(MUSTERD);
    delete_object("Namespace", ns);
    WAIT_UNTIL(!get_object("Namespace", ns));
    restart_component(MUSTERD);
    expect_single_start("heir", 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_waves_and_retries_do_not_queue_again),
        cmocka_unit_test(growth_stays_gated_and_shrinking_frees_room),
        cmocka_unit_test(suspending_is_a_hold_and_unsuspending_only_lifts_it),
        cmocka_unit_test(a_job_resumed_by_hand_while_musterd_is_down_is_suspended_again),
        cmocka_unit_test(a_held_job_blocks_nobody_and_keeps_its_place),
        cmocka_unit_test(
            pods_that_never_start_are_taken_back_again_and_again_without_failing_the_job),
        cmocka_unit_test(a_gang_whose_pods_are_never_created_is_taken_back_and_says_why),
        cmocka_unit_test(a_refused_ungate_takes_the_whole_gang_back),
        cmocka_unit_test(a_gang_behind_a_foreign_gate_holds_no_room),
        cmocka_unit_test(a_node_lost_before_the_release_is_replaced),
        cmocka_unit_test(pods_bigger_than_their_template_are_placed_anew),
        cmocka_unit_test(pinning_narrows_every_term_of_the_pods_own_affinity),
        cmocka_unit_test(a_direct_handoff_lands_on_plan_with_no_nomination),
        cmocka_unit_test(a_namespace_can_be_deleted_while_musterd_is_down),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
