/* What the engine asks extenders, and what it does with their answers and with the nodes' load. */
#include "tests/unit/opinion_scene.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/yaml_literal.h"

#define FILTER "urlPrefix: 'http://u:secret@127.0.0.1:1/x/', filterVerb: f"
#define POD_ANNOTATED(value) "{spec: {template: {metadata: {annotations: {kind: " value "}}}}}"
#define SMALL "{spec: {template: {spec: {containers: [{resources: {requests: {cpu: '1'}}}]}}}}"
#define STARTING "Starting/CreatingPods"

static ARRAY(struct extender_question) open_questions;
static instant_t ask_again_at;

static void open_with(const char *extenders)
{
    stage_open(extenders);
    engine_consult_extenders(stage.engine);
    stage_node("a", 8);
    stage_node("b", 8);
    stage_node("c", 8);
    struct extender_questions none = engine_take_questions(stage.engine, stage.now);
    assert_int_equal(none.count, 0);
}

/* Returns how many are open. */
static size_t ask(void)
{
    stage_settle();
    struct extender_questions questions = engine_take_questions(stage.engine, stage.now);
    ARRAY_EACH (question, &questions)
        ARRAY_PUSH(&open_questions, *question);
    ask_again_at = questions.ask_again_at;
    ARRAY_FREE(&questions);
    return open_questions.count;
}

static size_t ask_after(duration_t pause)
{
    stage.now += pause;
    return ask();
}

/* To the oldest question. For each node a digit is a score, '-' refuses, and 'x' refuses for good.
 */
static void answer(const char *nodes)
{
    require(open_questions.count);
    struct extender_answer given = {.refusal = xstrdup("too\ndusty")};
    if (nodes)
        assert_int_equal(strlen(nodes), open_questions.items[0].nodes.count);
    else
        given.failure = xstrdup("it hangs");
    for (const char *at = nodes; at && *at; at++) {
        if (*at == '-' || *at == 'x')
            ARRAY_PUSH(&given.nodes, {*at == '-' ? NODE_REFUSED : NODE_REFUSED_FOR_GOOD, 0});
        else
            ARRAY_PUSH(&given.nodes, {NODE_ACCEPTED, *at - '0'});
    }
    engine_put_answer(stage.engine, &open_questions.items[0], &given, stage.now);
    ARRAY_REMOVE(&open_questions, 0);
}

static void let_fail(void)
{
    answer(NULL);
}

static int close_all(void **state)
{
    while (open_questions.count)
        let_fail();
    ARRAY_FREE(&open_questions);
    return stage_close(state);
}

static uint64_t passes(void)
{
    stage_settle();
    return engine_counters(stage.engine)->passes;
}

TEST(a_gang_awaits_its_answer_and_blocks_nobody)
{
    open_with("[{" FILTER ", managedResources: [{name: nvidia.com/gpu}]}]");
    stage_job("big", 2, NULL);
    stage_job("small", 1, SMALL);
    assert_int_equal(ask(), 1);
    expect_standing("big", "Held/Extender", "answer from scheduler extender 127.0.0.1:1/x");
    expect_standing("small", STARTING, NULL);
    answer("-00");
    expect_booked("big", "b c");
}

TEST(like_gangs_cost_one_question)
{
    open_with("[{" FILTER "}]");
    for (int i = 0; i < 5000; i++) {
        char *name = xasprintf("job-%d", i);
        char *labels = xasprintf("{spec: {template: {metadata: {labels: {job-name: %s, "
                                 "controller-uid: u%d, ray.io/cluster: %s, app: sweep}}}}}",
                                 name, i, name);
        stage_job(name, 3, labels);
        free(labels);
        free(name);
    }
    assert_int_equal(ask(), 1);
    expect_text("app", labels_get(open_questions.items[0].pod.labels, "app"), "sweep");
    answer("000");
    expect_booked("job-0", "a b c");
    assert_int_equal(ask(), 0);
}

TEST(gangs_that_differ_by_an_annotation_get_their_own_answers)
{
    open_with("[{" FILTER "}]");
    stage_job("first", 1, POD_ANNOTATED("one"));
    stage_job("second", 1, POD_ANNOTATED("two"));
    assert_int_equal(ask(), 2);
    expect_text("kind", labels_get(open_questions.items[0].pod.annotations, "kind"), "one");
    answer("---");
    answer("--0");
    expect_standing("first", "Blocked/Nodes", "refuses 3 nodes: too dusty");
    expect_booked("second", "c");
}

TEST(few_questions_are_open_at_once_and_all_are_asked_in_order)
{
    open_with("[{" FILTER "}]");
    for (int i = 0; i < 40; i++) {
        char *name = xasprintf("job-%d", i);
        char *overlay = xasprintf(POD_ANNOTATED("%s"), name);
        stage_job(name, 1, overlay);
        free(overlay);
        free(name);
    }
    for (int i = 0; i < 40; i++) {
        assert_int_equal(ask(), MIN_OF(4, 40 - i));
        const char *kind = labels_get(open_questions.items[0].pod.annotations, "kind");
        assert_int_equal(strtol(kind + strlen("job-"), NULL, 10), i);
        answer("---");
    }
    size_t asked_again = 0;
    for (stage.now += MINUTE; ask(); asked_again++)
        answer("---");
    assert_int_equal(asked_again, 16);
}

TEST(answers_age_and_only_a_different_one_causes_a_pass)
{
    open_with("[{" FILTER ", prioritizeVerb: p, weight: 1}]");
    stage_job("job", 2, NULL);
    ask();
    answer("0--");
    assert_int_equal(ask(), 0);
    assert_int_equal(ask_again_at, stage.now + 30 * SECOND);
    uint64_t before = passes();
    assert_int_equal(ask_after(30 * SECOND), 1);
    answer("5--");
    assert_int_equal(passes(), before);
    assert_int_equal(ask_after(30 * SECOND), 1);
    answer("0-0");
    expect_booked("job", "a c");
}

TEST(an_answer_that_nobody_wanted_for_long_is_not_used)
{
    open_with("[{" FILTER "}]");
    stage_job("job", 1, NULL);
    ask();
    answer("000");
    stage_job("job", 1, "{metadata: {annotations: {muster.dev/hold: 'true'}}}");
    assert_int_equal(ask_after(HOUR), 0);
    stage_job("job", 1, "{metadata: {annotations: {muster.dev/hold: 'false'}}}");
    expect_standing("job", "Held/Extender", NULL);
    assert_int_equal(ask(), 1);
}

TEST(a_gang_that_waits_for_another_has_its_answer_when_its_turn_comes)
{
    open_with("[{" FILTER "}]");
    stage_job("step-1", 3, NULL);
    stage_job("step-2", 3, POD_ANNOTATED("two"));
    stage_job("step-2", 3, "{metadata: {annotations: {muster.dev/after: step-1}}}");
    stage_job("later", 3, NULL);
    assert_int_equal(ask(), 2);
    answer("000");
    answer("000");
    expect_standing("step-2", "Held/Dependency", NULL);
    stage_job("step-1", 3, "{status: {conditions: [{type: Complete, status: 'True'}]}}");
    expect_booked("step-2", "a b c");
}

TEST(a_new_node_is_not_used_before_it_is_asked_about)
{
    open_with("[{" FILTER "}]");
    stage_job("job", 1, NULL);
    ask();
    engine_remove_node(stage.engine, "b");
    stage_node("d", 8); /* it gets the id of b */
    answer("-0-");
    expect_standing("job", "Waiting/Nodes", NULL);
    assert_int_equal(ask_after(2 * SECOND), 1);
    answer("--0");
    expect_booked("job", "d");
}

TEST(a_node_that_may_be_full_of_queued_work_does_not_make_a_gang_blocked)
{
    open_with("[{" FILTER "}]");
    stage_job("running", 1, SMALL);
    ask();
    answer("0--");
    stage_job("next", 1, NULL);
    ask();
    answer("---");
    expect_standing("next", "Waiting/Nodes", "too dusty");

    assert_int_equal(ask_after(30 * SECOND), 2);
    answer("-00");
    answer("x--");
    expect_booked("running", "a");
    expect_standing("next", "Blocked/Nodes", NULL);

    stage_delete_job("running");
    assert_int_equal(ask_after(2 * SECOND), 1);
}

TEST(a_booking_moves_off_a_node_that_is_refused_for_good)
{
    open_with("[{" FILTER "}]");
    stage_job("job", 1, NULL);
    ask();
    answer("000");
    expect_booked("job", "a");
    assert_int_equal(ask_after(30 * SECOND), 1);
    answer("x-0");
    expect_booked("job", "c");
}

TEST(weighted_scores_choose_among_the_nodes_that_every_extender_accepts)
{
    open_with("[{" FILTER ", prioritizeVerb: p, weight: 1},"
              " {urlPrefix: 'http://127.0.0.1:2', prioritizeVerb: p, weight: 3}]");
    stage_job("job", 1, NULL);
    assert_int_equal(ask(), 2);
    answer("-50");
    expect_standing("job", "Held/Extender", "127.0.0.1:2");
    answer("902");
    expect_booked("job", "c");
}

TEST(a_failing_extender_holds_its_gangs_and_is_asked_ever_less_often)
{
    open_with("[{" FILTER "}]");
    stage_job("job", 1, NULL);
    ask();
    static const int pauses[] = {1, 2, 4, 8, 16, 30, 30};
    for (size_t i = 0; i < COUNT_OF(pauses); i++) {
        let_fail();
        expect_standing("job", "Held/Extender", "failed, and is asked again: it hangs");
        assert_int_equal(ask_after(pauses[i] * SECOND - 1), 0);
        assert_int_equal(ask_after(1), 1);
    }
    answer("-0-");
    expect_booked("job", "b");
}

TEST(one_failure_does_not_cost_a_gang_its_answer)
{
    open_with("[{" FILTER "}]");
    stage_job("job", 4, NULL);
    ask();
    answer("000");
    ask_after(30 * SECOND);
    let_fail();
    expect_standing("job", "Blocked/Nodes", NULL);
    ask_after(SECOND);
    let_fail();
    expect_standing("job", "Held/Extender", NULL);
}

TEST(an_ignorable_extender_is_not_waited_for_while_it_fails)
{
    open_with("[{" FILTER ", ignorable: true}]");
    stage_job("first", 1, POD_ANNOTATED("one"));
    ask();
    expect_standing("first", "Held/Extender", NULL);
    let_fail();
    stage_job("second", 1, POD_ANNOTATED("two"));
    expect_standing("first", STARTING, NULL);
    expect_standing("second", STARTING, NULL);
}

static void start_with_a_backlog(void)
{
    stage_open("[{" FILTER ", managedResources: [{name: nvidia.com/gpu}]}]");
    engine_consult_extenders(stage.engine);
    stage_node("a", 8);
    stage_job("first", 1,
              "{spec: {template: {spec: {containers: [{resources: {limits: "
              "{cpu: '16', nvidia.com/gpu: '1'}}}]}}}}");
    stage_job("second", 1, SMALL);
    assert_int_equal(ask(), 1);
    assert_int_equal(passes(), 0);
}

TEST(a_restart_does_not_let_later_gangs_pass_those_that_await_an_answer)
{
    start_with_a_backlog();
    answer("0");
    ask();
    expect_standing("first", STARTING, NULL);
    expect_standing("second", "Waiting/Nodes", NULL);
}

TEST(a_restart_waits_only_a_moment_for_an_extender_that_hangs)
{
    start_with_a_backlog();
    assert_int_equal(ask_again_at, stage.now + 2 * SECOND);
    ask_after(2 * SECOND);
    expect_standing("second", STARTING, NULL);
}

TEST(nodes_that_an_autoscaler_may_add_are_not_asked_about)
{
    open_with("[{" FILTER "}]");
    stage_put("QueueConfig",
              yaml_literal("{metadata: {name: default}, spec: {nodeGroups: [{name: g, maxNodes: 2, "
                           "nodeSelector: {group: g}, method: Release, "
                           "allocatable: {cpu: 16, pods: 110, nvidia.com/gpu: 8}}]}}"));
    stage_job("job", 4, NULL);
    assert_int_equal(ask(), 1);
    answer("000");
    expect_standing("job", "Starting/Provisioning", NULL);
}

TEST(a_pod_of_another_scheduler_is_not_asked_about)
{
    open_with("[{" FILTER "}]");
    stage_job("job", 1, "{spec: {template: {spec: {schedulerName: other}}}}");
    assert_int_equal(ask(), 0);
    expect_standing("job", STARTING, NULL);
}

/* ---- Load ---- */

static size_t put_load(const char *node, int cpus, int gibibytes, duration_t age)
{
    struct load_readings readings = {0};
    if (node)
        ARRAY_PUSH(&readings, {xstrdup(node), stage.now - age, cpus * AMOUNT_UNIT,
                               ((amount_t)gibibytes << 30) * AMOUNT_UNIT});
    size_t known =
        engine_put_loads(stage.engine, &readings, &(struct load_terms){80, MINUTE}, stage.now);
    load_readings_free(&readings);
    return known;
}

TEST(load_breaks_ties_and_a_hot_node_is_taken_last)
{
    open_with("[]");
    put_load("a", 1, 60, 0);
    put_load("b", 8, 1, 0);
    put_load("c", 4, 1, 0);
    stage_job("small", 1, SMALL);
    expect_booked("small", "c");

    put_load("c", 12, 1, 0);
    stage_job("packed", 1, SMALL);
    expect_booked("packed", "c");

    put_load("c", 13, 1, 0);
    stage_job("elsewhere", 1, SMALL);
    expect_booked("elsewhere", "b");
    stage_job("everywhere", 3, NULL);
    expect_booked("everywhere", "a b c");
}

TEST(a_reading_causes_no_pass_and_a_stale_one_is_dropped)
{
    open_with("[]");
    stage_job("waits", 4, NULL);
    stage_settle();
    struct engine_counters before = *engine_counters(stage.engine);
    assert_int_equal(put_load("a", 16, 1, 0), 1);
    assert_int_equal(put_load("b", 16, 1, 2 * MINUTE), 1);
    assert_int_equal(put_load("c", 16, 1, -DAY), 1);
    assert_int_equal(put_load("unknown", 16, 1, 0), 1);
    assert_true(engine_next_step(stage.engine) > stage.now);
    assert_int_equal(engine_counters(stage.engine)->revision, before.revision);

    stage.now += MINUTE + 1;
    assert_int_equal(put_load(NULL, 0, 0, 0), 0);
    stage_job("job", 1, NULL);
    expect_booked("job", "a");
}

#define OPINION_TEST(name) cmocka_unit_test_teardown(name, close_all)

int main(void)
{
    const struct CMUnitTest tests[] = {
        OPINION_TEST(a_gang_awaits_its_answer_and_blocks_nobody),
        OPINION_TEST(like_gangs_cost_one_question),
        OPINION_TEST(gangs_that_differ_by_an_annotation_get_their_own_answers),
        OPINION_TEST(few_questions_are_open_at_once_and_all_are_asked_in_order),
        OPINION_TEST(answers_age_and_only_a_different_one_causes_a_pass),
        OPINION_TEST(an_answer_that_nobody_wanted_for_long_is_not_used),
        OPINION_TEST(a_gang_that_waits_for_another_has_its_answer_when_its_turn_comes),
        OPINION_TEST(a_new_node_is_not_used_before_it_is_asked_about),
        OPINION_TEST(a_node_that_may_be_full_of_queued_work_does_not_make_a_gang_blocked),
        OPINION_TEST(a_booking_moves_off_a_node_that_is_refused_for_good),
        OPINION_TEST(weighted_scores_choose_among_the_nodes_that_every_extender_accepts),
        OPINION_TEST(a_failing_extender_holds_its_gangs_and_is_asked_ever_less_often),
        OPINION_TEST(one_failure_does_not_cost_a_gang_its_answer),
        OPINION_TEST(an_ignorable_extender_is_not_waited_for_while_it_fails),
        OPINION_TEST(a_restart_does_not_let_later_gangs_pass_those_that_await_an_answer),
        OPINION_TEST(a_restart_waits_only_a_moment_for_an_extender_that_hangs),
        OPINION_TEST(nodes_that_an_autoscaler_may_add_are_not_asked_about),
        OPINION_TEST(a_pod_of_another_scheduler_is_not_asked_about),
        OPINION_TEST(load_breaks_ties_and_a_hot_node_is_taken_last),
        OPINION_TEST(a_reading_causes_no_pass_and_a_stale_one_is_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
