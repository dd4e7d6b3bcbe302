/* Guarantees, limits, preemption, backfill and elastic Jobs, on a real control plane. */
#include "storage/sql.h"
#include "tests/cluster/cluster.h"

#define QUEUE_OF(ns, spec)                                                                         \
    formatted("{apiVersion: " JOBQUEUE_API_VERSION ", kind: JobQueue, "                            \
              "metadata: {name: default, namespace: %s}, spec: {%s}}",                             \
              ns, spec)

static json_t *queue_status(const char *ns, const char *path)
{
    return field(field(get_object("JobQueue", in_namespace(ns, JOBQUEUE_NAME)), "status"), path);
}

/* For a spec with a guarantee, a limit or a budget: it returns once musterd has taken it up. */
static void set_terms(const char *ns, const char *spec)
{
    apply_yaml(QUEUE_OF(ns, spec));
    WAIT_UNTIL(queue_status(ns, "shares") || queue_status(ns, "budgets"));
}

static void change_terms(const char *patch)
{
    patch_object("JobQueue", JOBQUEUE_NAME, formatted("{spec: {%s}}", patch));
}

static const char *why(const char *name)
{
    return output_of(muster(ADMIN, "why", name_part(name), "-n", namespace_part(name)));
}

static int64_t evictions_of(const char *name)
{
    return field_integer(status_of(name), "evictions", -1);
}

static void assert_nothing_failed(const char *name)
{
    assert_int_equal(field_integer(get_object("Job", name), "status.failed", 0), 0);
    assert_false(job_has_condition(name, "FailureTarget") || job_has_condition(name, "Failed"));
}

static void let_pods_stop(const char *name)
{
    const json_t *pods = pods_of(name);
    for (size_t i = 0; i < json_array_size(pods); i++)
        patch_object("Pod", pod_name(json_array_get(pods, i)),
                     "{metadata: {annotations: {" KUBELET_STOP_AFTER ": 0s}}}");
}

TEST(a_higher_priority_takes_the_room_of_a_whole_gang_once_it_has_stopped)
{
    start_muster(NULL); /* for counters that start at zero */
    make_priority_class("urgent", 100);
    make_nodes(3, "node", .gpus = 8);
    make_job("spared", .gpus = 8);
    make_job("victim", .members = 2, .gpus = 8, .stop_after = "never");
    wait_for_pods("spared", PODS_RUNNING, 1);
    wait_for_pods("victim", PODS_RUNNING, 2);

    make_job("rush", .members = 2, .gpus = 8, .priority_class = "urgent");
    wait_for_state("rush", "Waiting", "Preempting");
    wait_for_state("victim", "Stopping", NULL);
    char *metrics;
    assert_int_equal(testbed_muster_get(test_bed(), "/metrics", &metrics), 200);
    assert_contains(keep_text(metrics), "\nmuster_preemptions_total 1\n");
    restart_component(MUSTERD);
    STAYS(count_pods("rush", PODS_BOUND) == 0);
    let_pods_stop("victim");
    wait_for_pods("rush", PODS_RUNNING, 2);
    wait_for_state("victim", "Waiting", "Nodes");
    assert_contains(why("victim"), "rush");
    assert_contains(events_of("victim", "TakenBack"), "rush");
    assert_int_equal(evictions_of("spared"), 0);

    finish_pods("rush", 0);
    wait_for_pods("victim", PODS_RUNNING, 2);
    assert_nothing_failed("victim");
    let_pods_stop("victim");
}

TEST(a_guarantee_is_reclaimed_from_a_borrower_and_no_further)
{
    const char *other = make_namespace("other", BOB);
    const char *kept = in_namespace(other, "kept");
    const char *secret = in_namespace(other, "secret");
    make_nodes(2, "node", .gpus = 8);
    set_terms(test_namespace(), "guarantee: {" GPU ": 50%}");
    set_terms(other, "guarantee: {" GPU ": 8}");
    make_job(kept, .gpus = 8);
    wait_for_state(kept, "Running", NULL);
    make_job(secret, .gpus = 8);
    wait_for_pods(secret, PODS_RUNNING, 1);

    make_job("confidential", .gpus = 8);
    make_job("more", .gpus = 8);
    wait_for_pods("confidential", PODS_RUNNING, 1);
    WAIT_UNTIL(evictions_of(secret) == 1);
    assert_contains(why(secret), test_namespace());
    assert_null(strstr(why(secret), "confidential"));
    wait_for_state("more", "Waiting", "Nodes");
    assert_null(strstr(why("more"), "secret"));
    assert_int_equal(evictions_of(kept), 0);
    assert_nothing_failed(secret);

    change_terms("guarantee: {" GPU ": 100%}");
    WAIT_UNTIL(queue_status(test_namespace(), "warnings"));
    assert_contains(output_of(muster(ALICE, "status")), "JobQueue of ");
    /* Guarantees would outlive the test. */
    delete_object("JobQueue", JOBQUEUE_NAME);
    delete_object("JobQueue", in_namespace(other, JOBQUEUE_NAME));
}

TEST(only_a_job_that_ends_in_time_passes_a_reservation)
{
    make_nodes(2, "node", .gpus = 8);
    make_job("first", .gpus = 8, .annotations = "{muster.dev/runtime: 1h}");
    wait_for_state("first", "Running", NULL);
    make_job("wide", .members = 2, .gpus = 8, .annotations = "{muster.dev/runtime: 2h}");
    make_job("long", .gpus = 8, .annotations = "{muster.dev/runtime: 90m}");
    make_job("short", .gpus = 8, .overlay = "{spec: {activeDeadlineSeconds: 600}}");
    wait_for_state("short", "Running", NULL);
    assert_true(job_is_suspended("long"));

    WAIT_UNTIL(*status_text("long", "estimatedStart"));
    instant_t end = field_instant(status_of("first"), "estimatedEnd");
    assert_in_range(end - clock_now(), 55 * MINUTE, 61 * MINUTE);
    assert_in_range(field_instant(status_of("wide"), "estimatedStart"), end - MINUTE, end + MINUTE);
    assert_in_range(field_instant(status_of("long"), "estimatedStart") - end, 119 * MINUTE,
                    122 * MINUTE);
    assert_contains(output_of(muster(ALICE, "status")), "start ~");
    assert_contains(why("wide"), "It should start at about ");
    assert_contains(why("wide"), "Reserved");
    assert_contains(
        kubectl(ALICE, "annotate", "job", "first", "--overwrite", "muster.dev/runtime=9h").err,
        "cannot change while");

    size_t writes = muster_writes("jobqueues", JOBQUEUE_NAME);
    make_job(in_namespace(make_namespace("other", BOB), "elsewhere"), .run_for = "1s");
    STAYS_FOR(3 * SECOND, muster_writes("jobqueues", JOBQUEUE_NAME) == writes);

    finish_pods("short", 0);
    finish_pods("first", 0);
    wait_for_pods("wide", PODS_RUNNING, 2);
}

TEST(an_unknown_start_names_the_job_without_a_run_time)
{
    make_node("node", .gpus = 8);
    make_job("endless", .gpus = 8);
    make_job("next", .gpus = 8);
    WAIT_UNTIL(strstr(why("next"), "Its start is unknown"));
    assert_contains(strstr(why("next"), "Its start is unknown"), "endless");
    assert_string_equal(status_text("next", "estimatedStart"), "");
}

static const char *node_of_job(const char *name)
{
    wait_for_pods(name, PODS_RUNNING, 1);
    return field_text(json_array_get(pods_of(name), 0), "spec.nodeName");
}

TEST(a_pools_limit_sends_work_to_other_nodes)
{
    make_nodes(2, "h100", .gpus = 8, .labels = "{model: H100}");
    make_node("a100", .gpus = 8, .labels = "{model: A100}");
    set_terms(test_namespace(),
              "pools: [{name: h100, nodeSelector: {model: H100}, limit: {" GPU ": 8}}]");
    make_job("picky", .gpus = 8, .pod_spec = "{nodeSelector: {model: H100}}");
    make_job("easy", .gpus = 8);
    make_job("third", .gpus = 8);
    assert_contains(node_of_job("picky"), "h100");
    assert_string_equal(node_of_job("easy"), "a100");
    WAIT_UNTIL(strstr(why("third"), "h100"));
    assert_true(field_is(json_array_get(queue_status(test_namespace(), "shares"), 0), "used", "8"));
    finish_pods("picky", 0);
    assert_contains(node_of_job("third"), "h100");
}

TEST(a_limit_max_running_and_a_pause_each_hold_work_back)
{
    make_nodes(2, "node", .gpus = 8);
    set_terms(test_namespace(), "limit: {" GPU ": 8}");
    make_job("first", .gpus = 8);
    make_job("second", .gpus = 8);
    make_job("huge", .members = 2, .gpus = 8);
    wait_for_state("second", "Waiting", "Limit");
    wait_for_state("huge", "Blocked", "Limit");
    change_terms("limit: null, maxRunning: 1");
    wait_for_state("second", "Waiting", "MaxRunning");
    change_terms("maxRunning: null, paused: true");
    wait_for_state("second", "Waiting", "Paused");
    assert_int_equal(count_pods("first", PODS_RUNNING), 1);
    delete_object("Job", "huge");
    delete_object("JobQueue", JOBQUEUE_NAME);
    wait_for_pods("second", PODS_RUNNING, 1);
}

TEST(only_a_job_that_ends_before_maintenance_goes_on_the_node)
{
    make_node("node", .gpus = 8,
              .overlay = formatted("{metadata: {annotations: {muster.dev/maintenance: '%s/4h'}}}",
                                   instant_format(clock_now() + HOUR).text));
    make_job("long", .gpus = 1, .annotations = "{muster.dev/runtime: 2h}");
    make_job("short", .gpus = 1, .annotations = "{muster.dev/runtime: 10m}");
    wait_for_pods("short", PODS_RUNNING, 1);
    assert_true(job_is_suspended("long"));
    patch_object("Node", "node", "{metadata: {annotations: {muster.dev/maintenance: soon}}}");
    wait_for_pods("long", PODS_RUNNING, 1);
}

TEST(an_elastic_job_grows_and_shrinks_without_failing)
{
    make_priority_class("urgent", 100);
    make_nodes(2, "node", .gpus = 8);
    make_job("elastic", .members = 3, .gpus = 8, .annotations = "{muster.dev/min-members: '1'}");
    wait_for_pods("elastic", PODS_RUNNING, 2);
    make_node("late", .gpus = 8);
    wait_for_pods("elastic", PODS_RUNNING, 3);

    make_job("rush", .members = 2, .gpus = 8, .priority_class = "urgent");
    wait_for_pods("rush", PODS_RUNNING, 2);
    assert_int_equal(count_pods("elastic", PODS_RUNNING), 1);
    assert_false(job_is_suspended("elastic"));
    assert_contains(events_of("elastic", "Shrunk"), "rush");

    finish_pods("rush", 0);
    wait_for_pods("elastic", PODS_RUNNING, 3);
    assert_nothing_failed("elastic");
    assert_int_equal(pod_history("elastic").count, 5);
}

static const char *elastic_yaml(const char *name, const char *spec)
{
    return formatted("---\n{apiVersion: batch/v1, kind: Job, "
                     "metadata: {name: %s, annotations: {muster.dev/min-members: '1'}}, "
                     "spec: {manualSelector: true, selector: {matchLabels: {job: %s}}, "
                     "template: {metadata: {labels: {job: %s}}, spec: {restartPolicy: Never, "
                     "containers: [{name: main, image: example}]}}, %s}}",
                     name, name, name, spec);
}

TEST(an_elastic_job_can_be_applied_again_and_replaced)
{
    static const struct {
        const char *name, *spec;
        size_t rules;
    } rows[] = {
        {"plain", "", 1},
        {"own-rule",
         "podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [3]}}]}",
         2},
        {"own-replacement", "podReplacementPolicy: TerminatingOrFailed", 1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *yaml = elastic_yaml(rows[i].name, rows[i].spec);
        output_of(try_apply(ALICE, yaml));
        output_of(try_apply(ALICE, yaml));
        output_of(run_tool(KUBECTL, ALICE, WORDS("replace", "-f-"), yaml));
        const json_t *rules = field(get_object("Job", rows[i].name), "spec.podFailurePolicy.rules");
        assert_int_equal(json_array_size(rules), rows[i].rules);
        assert_true(field_is(json_array_get(rules, 0), "action", "Ignore"));
    }
    for (int round = 0; round < 2; round++)
        output_of(run_tool(KUBECTL, ALICE, WORDS("apply", "--server-side", "-f-"),
                           elastic_yaml("server-side", rows[1].spec)));
}

TEST(a_gang_that_the_scheduler_preempts_in_part_is_repaired_or_taken_back_whole)
{
    start_muster(WORDS("--repair-timeout=2s"));
    make_priority_class("urgent", 100);
    make_nodes(3, "node", .gpus = 8);
    make_job("gang", .members = 2, .gpus = 8,
             .overlay = "{spec: {podFailurePolicy: {rules: [{action: Ignore, "
                        "onPodConditions: [{type: DisruptionTarget}]}]}}}");
    wait_for_pods("gang", PODS_RUNNING, 2);
    const struct pod_story *member = pod_history("gang").items[0];
    make_pod("intruder", .gpus = 8, .priority_class = "urgent",
             .pod_spec = formatted("{nodeSelector: {kubernetes.io/hostname: %s}}", member->node));
    wait_for_pods("intruder", PODS_RUNNING, 1);
    wait_for_pods("gang", PODS_RUNNING, 2);
    assert_int_equal(pod_history("gang").count, 3);

    make_pod("second", .gpus = 8, .priority_class = "urgent");
    wait_for_pods("second", PODS_RUNNING, 1);
    WAIT_UNTIL(job_is_suspended("gang"));
    wait_for_pods("gang", PODS_LIVE, 0);
    assert_nothing_failed("gang");
}

/* Usage is saved a few seconds after it changes. */
static double stored_gpu_hours(void)
{
    const char *path = formatted("%s/muster.db", testbed_muster_data_dir(test_bed()));
    sqlite3 *database;
    struct error error;
    assert_int_equal(sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    char *sql = sqlite3_mprintf("SELECT total(unit_hours) FROM daily_usage "
                                "WHERE namespace = %Q AND resource = %Q",
                                test_namespace(), GPU);
    const char *hours = keep_text(sql_ask(database, sql, &error));
    sqlite3_free(sql);
    sqlite3_close(database);
    return hours ? strtod(hours, NULL) : 0;
}

TEST(a_spent_budget_survives_a_kill)
{
    const char *newcomer = in_namespace(make_namespace("other", BOB), "newcomer");
    make_node("node", .gpus = 3600);
    set_terms(test_namespace(), "budgets: [{period: month, hours: {" GPU ": 1}}]");
    make_job("spender", .gpus = 3600, .run_for = "2s");
    make_job("again", .gpus = 3600);
    WAIT_UNTIL(job_has_condition("spender", "Complete"));
    wait_for_state("again", "Waiting", "Budget");
    WAIT_UNTIL(stored_gpu_hours() >= 1);

    restart_component(MUSTERD);
    make_job(newcomer, .gpus = 3600, .run_for = "100ms");
    WAIT_UNTIL(job_has_condition(newcomer, "Complete"));
    assert_true(job_is_suspended("again"));

    change_terms("budgets: null");
    wait_for_pods("again", PODS_RUNNING, 1);
}

TEST(the_api_server_refuses_a_spec_that_makes_no_sense)
{
    static const char *const rows[][2] = {
        {"guarantee: {cpu: lots}", "spec.guarantee.cpu"},
        {"guarantee: {cpu: -1}", "spec.guarantee.cpu"},
        {"limit: {cpu: '-1'}", "spec.limit.cpu"},
        {"limit: {cpu: 100.5%}", "spec.limit.cpu"},
        {"limit: {requests.cpu: 1}", "without requests."},
        {"guarantee: {cpu: 9}, limit: {cpu: 8}", "above the limit"},
        {"guarantee: {cpu: 1}, limit: {cpu: 500m}", "above the limit"},
        {"guarantee: {memory: 2Gi}, limit: {memory: 2G}", "above the limit"},
        {"guarantee: {cpu: 10%}, limit: {cpu: 9.5%}", "above the limit"},
        {"pools: [{name: a, guarantee: {cpu: 9}, limit: {cpu: 8}}]", "above the limit"},
        {"pools: [{name: a}, {name: a}]", "Duplicate"},
        {"pools: [{limit: {cpu: 1}}]", "name: Required"},
        {"weight: 0", "spec.weight"},
        {"ordering: Fifo", "spec.ordering"},
        {"maxRunning: -1", "spec.maxRunning"},
        {"budgets: [{period: year, hours: {cpu: 1}}]", "period"},
        {"budgets: [{period: day, hours: {cpu: 5%}}]", "hours.cpu"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct tool_run outcome = try_apply(ADMIN, QUEUE_OF(test_namespace(), rows[i][0]));
        if (!outcome.status || !strstr(outcome.err, rows[i][1]))
            fail_now("{%s} gave: %s%s", rows[i][0], outcome.out, outcome.err);
    }
    apply_yaml(QUEUE_OF(test_namespace(),
                        "guarantee: {cpu: '0.5', memory: 90%, a.io/x: 9%, a.io/y: 200, " GPU
                        ": 8}, "
                        "limit: {cpu: 1, memory: 1Gi, a.io/x: 10%, a.io/y: 100%, " GPU ": '8'}, "
                        "pools: [{name: a, guarantee: {cpu: 50%}, limit: {cpu: 8}}], weight: 0.5"));
    const char *table = output_of(kubectl(ALICE, "get", "jobqueues", "-o", "wide"));
    assert_contains(table, "\"memory\":\"90%\"");
    assert_contains(table, "Backfill");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_higher_priority_takes_the_room_of_a_whole_gang_once_it_has_stopped),
        cmocka_unit_test(a_guarantee_is_reclaimed_from_a_borrower_and_no_further),
        cmocka_unit_test(only_a_job_that_ends_in_time_passes_a_reservation),
        cmocka_unit_test(an_unknown_start_names_the_job_without_a_run_time),
        cmocka_unit_test(a_pools_limit_sends_work_to_other_nodes),
        cmocka_unit_test(a_limit_max_running_and_a_pause_each_hold_work_back),
        cmocka_unit_test(only_a_job_that_ends_before_maintenance_goes_on_the_node),
        cmocka_unit_test(an_elastic_job_grows_and_shrinks_without_failing),
        cmocka_unit_test(an_elastic_job_can_be_applied_again_and_replaced),
        cmocka_unit_test(
            a_gang_that_the_scheduler_preempts_in_part_is_repaired_or_taken_back_whole),
        cmocka_unit_test(a_spent_budget_survives_a_kill),
        cmocka_unit_test(the_api_server_refuses_a_spec_that_makes_no_sense),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
