/* `queues`, `nodes`, `history` and `usage` under a tenant's credentials, and what they read. */
#include <unistd.h>

#include "kube/file.h"
#include "kube/records.h"
#include "tests/cluster/cluster.h"
#include "tests/testbed/process.h"

#define HOSTILE "</td><img src=x onerror=alert(1)><script>document.title='owned'</script>"

static json_t *json_of(struct tool_run outcome)
{
    return keep_json(json_loads(output_of(outcome), 0, NULL));
}

static json_t *find_item(const json_t *answer, const char *key, const char *value)
{
    size_t index;
    json_t *item;
    json_array_foreach (field(answer, "items"), index, item) {
        if (field_is(item, key, value))
            return item;
    }
    return NULL;
}

static void expect_refusal(struct tool_run outcome, const char *cause)
{
    assert_int_not_equal(outcome.status, 0);
    assert_contains(outcome.err, cause);
}

static bool shows(struct tool_run outcome, const char *text)
{
    return strstr(outcome.out, text) != NULL;
}

/* In the test bed's folder, which goes when the program ends. */
static const char *scratch_path(const char *name)
{
    return folder_path(testbed_folder(test_bed()), "%s", name);
}

static size_t summary_writes(void)
{
    const json_t *writes = keep_json(testbed_muster_writes(test_bed()));
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(writes); i++)
        count += field_is(json_array_get(writes, i), "objectRef.resource", "queuesummaries");
    return count;
}

/* Returns BOB's namespace. */
static const char *make_two_busy_teams(void)
{
    const char *other = make_namespace("rival", BOB);
    apply_yaml(formatted("apiVersion: " JOBQUEUE_API_VERSION "\nkind: JobQueue\n"
                         "metadata: {name: default, namespace: %s}\n"
                         "spec: {pools: [{name: h100, nodeSelector: {model: H100}, "
                         "limit: {" GPU ": 32}}]}\n",
                         test_namespace()));
    make_nodes(2, "node", .gpus = 8, .labels = "{model: H100}");
    make_job_as(BOB, in_namespace(other, "secret"), .gpus = 5,
                .annotations = "{muster.dev/runtime: 1h}");
    wait_for_pods(in_namespace(other, "secret"), PODS_RUNNING, 1);
    make_job_as(ALICE, "small", .gpus = 8, .annotations = "{muster.dev/runtime: 2h}");
    wait_for_state("small", "Running", NULL);
    make_job_as(ALICE, "big", .members = 2, .gpus = 8);
    WAIT_UNTIL(
        shows(muster(ALICE, "queues"), "16 GPUs: 13 in use, 0 free, 3 reserved, 0 down") &&
        shows(muster(ALICE, "queues"), "16 (1 job)") &&
        shows(muster(ALICE, "nodes", "-owide"), formatted("next: %s/big", test_namespace())));
    return other;
}

TEST(a_tenant_sees_other_teams_totals_but_not_their_jobs_or_people)
{
    const char *other = make_two_busy_teams();
    const json_t *queues = json_of(muster(ALICE, "queues", "-ojson"));
    assert_int_equal(field_integer(find_item(queues, "namespace", other), "used", 0), 5);
    assert_int_equal(field_integer(find_item(queues, "pool", "h100"), "limit", 0), 32);
    assert_int_equal(field_integer(find_item(queues, "pool", "h100"), "waiting", 0), 16);
    assert_contains(output_of(muster(ALICE, "nodes")), "#####rrr");
    assert_contains(output_of(muster(ADMIN, "nodes", "-owide")), formatted("%s/secret", other));
    WAIT_UNTIL(shows(muster(ALICE, "usage", "--by=submitter"), testbed_user_name(ALICE)));
    WAIT_UNTIL(shows(muster(ADMIN, "usage", "-A", "--by=submitter"), testbed_user_name(BOB)));

    const char *const all_she_can_see[] = {
        output_of(muster(ALICE, "nodes", "-owide")),
        output_of(muster(ALICE, "nodes", "-oyaml")),
        output_of(muster(ALICE, "usage", "-A", "--by=team,submitter", "-ojson")),
        output_of(kubectl(ALICE, "get", "queuesummaries", "-ojson")),
    };
    for (size_t i = 0; i < COUNT_OF(all_she_can_see); i++) {
        assert_contains(all_she_can_see[i], other);
        assert_null(strstr(all_she_can_see[i], "secret"));
        assert_null(strstr(all_she_can_see[i], testbed_user_name(BOB)));
    }
    expect_refusal(muster(ALICE, "usage", "-n", other), "right to list queueusages.muster.dev");
    expect_refusal(muster(ALICE, "history", "-n", other), "right to list queuehistories");
    expect_refusal(kubectl(ALICE, "delete", "queueusage", JOBQUEUE_NAME), "forbidden");
    expect_refusal(muster(ALICE, "nodes", "--pool=h10"), "did you mean h100?");

    size_t writes = summary_writes();
    restart_component(MUSTERD);
    STAYS(summary_writes() == writes);
    output_of(kubectl(ADMIN, "delete", "queuesummary", "teams-0"));
    WAIT_UNTIL(shows(muster(ALICE, "queues"), "16 (1 job)"));

    stop_muster();
    const char *const *const commands[] = {WORDS("queues"), WORDS("nodes"), WORDS("usage")};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *output = output_of(run_tool(MUSTER, ALICE, commands[i], NULL));
        assert_contains(output, "musterd is down since");
        assert_contains(output, "s old");
    }
}

TEST(the_history_outlasts_a_job_and_the_simulator_replays_it)
{
    make_node("only", .gpus = 8);
    make_job_as(ALICE, "train", .gpus = 8, .run_for = "1s");
    WAIT_UNTIL(shows(muster(ALICE, "history"), "Succeeded"));
    delete_object("Job", "train");
    make_job_as(ALICE, "crash", .gpus = 2, .run_for = "0s", .exit_code = "1");
    const char *database = testbed_muster_data_dir(test_bed());
    WAIT_UNTIL(shows(muster(ALICE, "history", "--database", database, "crash"), "Failed"));
    assert_int_equal(muster_writes("queuehistories", JOBQUEUE_NAME), 1);

    const json_t *train =
        find_item(json_of(muster(ALICE, "history", "--mine", "-ojson")), "name", "train");
    assert_int_equal(field_integer(train, "gpus", 0), 8);
    assert_true(json_number_value(field(train, "runSeconds")) >= 1);
    expect_refusal(muster(ALICE, "history", "trian"), "did you mean train?");

    const char *trace = output_of(
        muster(ALICE, "history", "--database", database, "-n", test_namespace(), "-otrace"));
    struct tool_run replay = run_tool(
        MUSTER, ALICE, WORDS("simulate", "--trace=-", "--nodes=1", "--gpus-per-node=8"), trace);
    assert_contains(output_of(replay), "2 jobs");
}

/* The document as a real browser has built it. */
static const char *open_in_browser(const char *page)
{
    const char *document = scratch_path("dom");
    struct process browser = {0};
    process_start(&browser,
                  WORDS("/usr/bin/env", "chromium", "--headless", "--disable-gpu", "--disable-quic",
                        "--no-first-run", "--disable-background-networking",
                        "--disable-component-update", "--disable-sync",
                        formatted("--user-data-dir=%s", scratch_path("profile")), "--dump-dom",
                        formatted("file://%s", page), geteuid() == 0 ? "--no-sandbox" : NULL),
                  &(struct streams){.out = document, .err = scratch_path("browser.log")});
    WAIT_UNTIL(!process_is_running(&browser));
    if (browser.status != 0)
        fail_now("chromium ended with status %d; 127 means that it is not installed",
                 browser.status);
    struct text text = {0};
    MUST(kube_read_file(document, &text, &error));
    return keep_text(text_take(&text));
}

TEST(usage_keeps_what_another_database_published_and_a_browser_shows_it_as_text)
{
    struct time_text past = day_format((int32_t)(clock_now() / DAY) - 60);
    apply_yaml(formatted("apiVersion: " JOBQUEUE_API_VERSION "\nkind: QueueUsage\n"
                         "metadata: {name: default, namespace: %s}\ndays:\n"
                         "- {day: '%s', hours: {" GPU ": 2410}}\n"
                         "- {day: '%s', hours: {" GPU ": 2410}, submitter: \"%s\"}\n",
                         test_namespace(), past.text, past.text, HOSTILE));
    make_node("only", .gpus = 8);
    make_job_as(ALICE, "train", .gpus = 8);
    WAIT_UNTIL(shows(muster(ALICE, "usage", "--by=submitter"), testbed_user_name(ALICE)));

    const char *page = scratch_path("usage.html");
    assert_contains(output_of(muster(ALICE, "usage", "--since=90d", "--report", page)),
                    "2,410 GPU-hours");
    const char *document = open_in_browser(page);
    assert_contains(document, "<title>Muster usage</title>");
    assert_contains(document, "<path fill=");
    assert_contains(document, "<tbody><tr><th>NAMESPACE</th>");
    assert_contains(document, formatted("<td>%s</td><td class=\"number\">2,410", test_namespace()));
    assert_contains(document, "<td>&lt;/td&gt;&lt;img src=x onerror=alert(1)&gt;&lt;script&gt;");
    assert_null(strstr(document, "<img"));
    assert_null(strstr(document, "<script"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_history_outlasts_a_job_and_the_simulator_replays_it),
        cmocka_unit_test(
            usage_keeps_what_another_database_published_and_a_browser_shows_it_as_text),
        cmocka_unit_test(a_tenant_sees_other_teams_totals_but_not_their_jobs_or_people),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
