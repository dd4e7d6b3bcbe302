/* Metrics through a real Prometheus, the dashboard, the alerts, the JSON log and the two signals.
 */
#include <signal.h>

#include "base/base64.h"
#include "controller/webhook/names.h"
#include "kube/yaml.h"
#include "tests/cluster/gangs.h"
#include "tests/testbed/prometheus.h"
#include "tests/testbed/replicas.h"

static const char *replaced(const char *text, const char *word, const char *value)
{
    struct text result = {0};
    for (const char *at; (at = strstr(text, word)); text = at + strlen(word))
        text_printf(&result, "%.*s%s", (int)(at - text), text, value);
    text_add(&result, text);
    return keep_text(text_take(&result));
}

static json_t *ask(const char *path)
{
    return keep_json(prometheus_get(test_bed(), path));
}

/* The series that an expression yields, with the dashboard's variables filled in. */
static json_t *query(const char *expression)
{
    expression = replaced(expression, "$namespace", test_namespace());
    expression = replaced(expression, "$resource", GPU);
    expression = replaced(expression, "$__rate_interval", "1m");
    json_t *answer = ask(formatted("/api/v1/query?query=%s", keep_text(kube_escape(expression))));
    if (field_is(answer, "status", "error"))
        fail_now("%s: %s", expression, field_text(answer, "error"));
    return field(answer, "data.result");
}

static void expect_series(const char *expression)
{
    struct patience patience = {.what = expression};
    while (!json_array_size(query(expression)))
        keep_waiting(&patience);
}

static void expect_named_metrics_to_exist(const char *expression)
{
    while (*expression) {
        size_t length = strspn(expression, "abcdefghijklmnopqrstuvwxyz_");
        const char *word = formatted("%.*s", (int)length, expression);
        bool is_metric = text_starts_with(word, "muster_") || text_starts_with(word, "process_");
        if (is_metric && !json_array_size(query(word)))
            fail_now("there is no metric %s", word);
        expression += MAX_OF(length, 1);
    }
}

/* A guarantee of the whole cluster, which one borrower is slow to give back. */
static void stage_a_busy_cluster(const char *other)
{
    make_nodes(3, "node", .gpus = 8);
    obstruct_muster(OBSTACLE_REFUSAL, "pods", "refused-");
    make_job("refused", .gpus = 8);
    expect_take_back("refused", REFUSAL_MESSAGE);
    WAIT_UNTIL(get_object("JobQueue", JOBQUEUE_NAME));
    delete_object("Job", "refused");
    remove_obstacle(OBSTACLE_REFUSAL);

    make_job("stubborn", .ns = other, .gpus = 8, .stop_after = "never");
    make_job("elastic", .ns = other, .members = 2, .gpus = 8,
             .annotations = "{muster.dev/min-members: '1'}");
    wait_for_pods(in_namespace(other, "stubborn"), PODS_RUNNING, 1);
    wait_for_pods(in_namespace(other, "elastic"), PODS_RUNNING, 2);
    patch_object("JobQueue", JOBQUEUE_NAME,
                 "{spec: {guarantee: {" GPU ": 24}, limit: {" GPU ": 32, cpu: 500m}}}");
    WAIT_UNTIL(field(get_object("JobQueue", JOBQUEUE_NAME), "status.shares"));
    make_job("first", .gpus = 8);
    wait_for_pods("first", PODS_RUNNING, 1);
    make_job("owed", .members = 2, .gpus = 8);
    make_job("behind", .gpus = 8);
    make_job("huge", .gpus = 9);
    make_job("held", .annotations = "{muster.dev/hold: 'true'}");
    wait_for_state("owed", "Waiting", "Preempting");
}

static void expect_values(void)
{
    static const char *const truths[] = {
        "muster_leader == 1 and muster_admitting == 1 and muster_database_healthy == 1",
        ("muster_build_info{version='" MUSTER_VERSION "'} == 1"),
        "muster_gangs{namespace='$namespace', state='Waiting'} == 2",
        "muster_gangs{namespace='$namespace', state='Held'} == 1",
        "muster_gangs{namespace='$namespace', state='Blocked'} == 1",
        "muster_gangs{namespace='$namespace', state='Running'} == 1",
        "muster_gangs{namespace!='$namespace', state='Stopping'} == 1",
        "muster_oldest_wait_seconds{namespace='$namespace'} > 0 < 900",
        "muster_guarantee_wait_seconds{namespace='$namespace'} > 0 < 900",
        "muster_guarantee_wait_seconds{namespace!='$namespace'} == 0",
        "muster_oldest_wait_seconds{namespace!='$namespace'} > 0",
        "muster_resource_used{namespace='$namespace', resource='$resource'} == 8",
        "muster_resource_used{namespace!='$namespace', resource='$resource'} == 8",
        "muster_resource_guarantee{namespace='$namespace', resource='$resource'} == 24",
        "muster_resource_limit{namespace='$namespace', resource='$resource'} == 32",
        "muster_resource_limit{namespace='$namespace', resource='cpu'} == 0.5",
        "muster_resource_capacity{resource='$resource'} == 24",
        "muster_evictions_total{cause='reclaimed'} == 2",
        "sum(muster_evictions_total) == 2",
        "muster_shrinks_total == 1",
        "muster_handoff_failures_total{cause='write_refused'} >= 1",
        "muster_api_errors_total{class='rejected'} >= 1",
        "muster_wait_seconds_count == 4 and muster_wait_seconds_sum > 0 < 900",
        "muster_step_seconds_count > 4 and muster_step_seconds_sum > 0",
        "muster_watch_age_seconds{kind='Pod'} > 0 < 60",
        "max(muster_watch_stale) == 0",
        "absent(muster_watch_age_seconds{kind='RayJob'})",
        "muster_certificate_expiry_timestamp_seconds - time() > 300 * 86400 < 400 * 86400",
        "process_resident_memory_bytes > 1e6 and process_open_fds > 3 < process_max_fds",
    };
    for (size_t i = 0; i < COUNT_OF(truths); i++)
        expect_series(truths[i]);
}

static void expect_every_panel_to_have_data(void)
{
    json_t *dashboard = keep_json(json_load_file("deploy/monitoring/dashboard.json", 0, NULL));
    json_t *panel, *target;
    size_t i, j, expressions = 0;
    json_array_foreach (field(dashboard, "panels"), i, panel) {
        json_array_foreach (field(panel, "targets"), j, target) {
            expect_named_metrics_to_exist(field_text(target, "expr"));
            expect_series(field_text(target, "expr"));
            expressions++;
        }
    }
    assert_true(expressions > 0);
    json_array_foreach (field(dashboard, "templating.list"), i, target)
        expect_named_metrics_to_exist(field_text(target, "query"));
}

static void expect_every_alert_to_be_sound_and_quiet(void)
{
    const char *tests = keep_text(file_contents("deploy/monitoring/alerts-test.yaml"));
    json_t *rules = pointer_find(ask("/api/v1/rules"), "/data/groups/0/rules");
    json_t *rule;
    size_t i;
    assert_true(json_array_size(rules) > 0);
    json_array_foreach (rules, i, rule) {
        expect_named_metrics_to_exist(field_text(rule, "query"));
        assert_true(json_is_array(query(field_text(rule, "query"))));
        assert_string_equal(field_text(rule, "health"), "ok");
        assert_string_not_equal(field_text(rule, "state"), "firing");
        assert_non_null(field_text(rule, "annotations.action"));
        assert_contains(tests, formatted("alertname: %s\n", field_text(rule, "name")));
    }
}

static const char *whole_log(void)
{
    return keep_text(file_contents(testbed_log_path(test_bed(), MUSTERD)));
}

static void expect_answers_to_signals(void)
{
    expect_series("muster_cache_comparisons_total == 0");
    process_signal(testbed_process(test_bed(), MUSTERD), SIGUSR1);
    process_signal(testbed_process(test_bed(), MUSTERD), SIGUSR2);
    expect_series("muster_cache_comparisons_total == 1");
    expect_series(
        "sum(muster_cache_differences_total) == 0 and sum(muster_audit_failures_total) == 0");
    const char *log = whole_log();
    assert_contains(log, "collections with the cluster: 0 differences");
    assert_contains(log, formatted("gang %s/owed Job queued", test_namespace()));
    assert_contains(log, formatted("gang %s/first Job running", test_namespace()));
    assert_contains(log, "node node-2 has");
    assert_contains(log, "end of the queue and the ledger");
}

/* Each line that has an event, as "EVENT KIND NAMESPACE/NAME CAUSE". Every line must be JSON. */
static const char *logged_events(void)
{
    struct text events = {0};
    char *rest = keep_text(xstrdup(whole_log()));
    for (const char *line; (line = strsep(&rest, "\n")) && rest;) {
        json_t *entry = keep_json(json_loads(line, 0, NULL));
        if (!field_instant(entry, "time") || !field(entry, "level") || !field(entry, "message"))
            fail_now("not an entry: %s", line);
        if (!field(entry, "event"))
            continue;
        text_printf(&events, "\n%s", field_text(entry, "event"));
        if (field(entry, "name"))
            text_printf(&events, " %s %s/%s", field_text(entry, "kind"),
                        field_text(entry, "namespace"), field_text(entry, "name"));
        if (field(entry, "cause"))
            text_printf(&events, " %s", field_text(entry, "cause"));
    }
    text_add(&events, "\n");
    return keep_text(text_take(&events));
}

static void expect_one_line_for_each_decision(const char *other)
{
    const char *const once[] = {
        formatted("\nadmitted Job %s/first\n", test_namespace()),
        formatted("\nended Job %s/refused Deleted\n", test_namespace()),
        formatted("\nshrunk Job %s/elastic\n", other),
        formatted("\npreempted Job %s/stubborn reclaimed\n", other),
    };
    const char *events = logged_events();
    for (size_t i = 0; i < COUNT_OF(once); i++) {
        assert_contains(events, once[i]);
        assert_null(strstr(strstr(events, once[i]) + 1, once[i]));
    }
    assert_contains(events,
                    formatted("\ntaken_back Job %s/refused write_refused\n", test_namespace()));
    assert_contains(events, "\nleading\n");
    assert_contains(events, "\nadmitting\n");
}

/* Pieces, since a line may be cut short, or have its line breaks escaped. */
static void assert_no_piece_shown(const char *shown, const char *secret)
{
    enum {
        PIECE = 24
    };
    require(secret && strlen(secret) > PIECE);
    for (size_t at = 0; at + PIECE <= strlen(secret); at += PIECE)
        assert_null(memmem(shown, strlen(shown), secret + at, PIECE));
}

static void expect_no_credentials_in(const char *shown)
{
    json_t *documents;
    const char *kubeconfig = folder_path(testbed_folder(test_bed()), "musterd.kubeconfig");
    MUST((documents = keep_json(yaml_read_file(kubeconfig, &error))));
    assert_no_piece_shown(shown,
                          json_string_value(pointer_find(documents, "/0/users/0/user/token")));

    const char *encoded = json_string_value(
        pointer_find(get_object("Secret", MUSTER_NAMESPACE "/" WEBHOOK_SECRET), "/data/tls.key"));
    assert_no_piece_shown(shown, encoded);
    size_t length;
    const char *key = keep_text(base64_decode(encoded, &length));
    assert_contains(key, "PRIVATE KEY");
    assert_no_piece_shown(shown, key);
}

TEST(a_busy_cluster_shows_in_prometheus_and_in_the_log)
{
    const char *other = make_namespace("other", BOB);
    prometheus_start(test_bed());
    stage_a_busy_cluster(other);
    expect_values();
    expect_answers_to_signals();
    expect_every_panel_to_have_data();
    expect_every_alert_to_be_sound_and_quiet();

    char *page;
    assert_int_equal(testbed_muster_get(test_bed(), "/metrics", &page), 200);
    keep_text(page);
    MUST(promtool_run(test_bed(), WORDS("check", "metrics"), page, &error));
    assert_null(strstr(page, "stubborn"));
    expect_one_line_for_each_decision(other);
    assert_contains(whole_log(), "\"level\":\"debug\"");
    expect_no_credentials_in(formatted("%s%s", whole_log(), page));
}

static const char *page_of(int replica)
{
    char *page;
    assert_int_equal(replica_get(test_bed(), replica, "/metrics", &page), 200);
    return keep_text(page);
}

TEST(only_the_leader_shows_the_queues)
{
    MUST(replicas_start(test_bed(), &(struct replica_options){.count = 2}, &error));
    make_node("node", .gpus = 8);
    make_job("held", .annotations = "{muster.dev/hold: 'true'}");
    int leader;
    WAIT_UNTIL((leader = replicas_leader(test_bed())) != NO_REPLICA &&
               strstr(page_of(leader), "state=\"Held\"} 1\n"));
    const char *standby = page_of(1 - leader);
    assert_contains(standby, "\nmuster_leader 0\n");
    assert_contains(standby, "\nmuster_admitting 0\n");
    assert_contains(standby, "\nmuster_watch_stale{kind=\"Pod\"} 0\n");
    assert_null(strstr(standby, "namespace="));
    assert_null(strstr(standby, "resource="));
}

TEST(the_alerts_pass_their_rule_tests)
{
    MUST(promtool_run(test_bed(), WORDS("test", "rules", "deploy/monitoring/alerts-test.yaml"),
                      NULL, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_busy_cluster_shows_in_prometheus_and_in_the_log),
        cmocka_unit_test(only_the_leader_shows_the_queues),
        cmocka_unit_test(the_alerts_pass_their_rule_tests),
    };
    return RUN_CLUSTER_TESTS(tests,
                             (&(struct testbed_options){
                                 .muster_flags = WORDS("--log-format=json", "--log-level=debug")}));
}
