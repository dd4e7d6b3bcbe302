/* `queues`, `nodes`, `history` and `usage`, from objects as musterd publishes them. */
#include "tests/unit/unit.h"

#include <time.h>

#include "cli/history_view.h"
#include "cli/nodes_view.h"
#include "cli/period.h"
#include "cli/present_gpus.h"
#include "cli/queues_view.h"
#include "cli/simulation/trace.h"
#include "cli/usage_view.h"
#include "kube/json.h"
#include "kube/records.h"
#include "tests/unit/json_literal.h"

#define NOW (INT64_C(1772359200) * SECOND) /* Sunday 2026-03-01T10:00:00Z */
#define TODAY ((int32_t)(NOW / DAY))

static const char summary[] =
    "{'published': '2026-03-01T09:59:58Z',"
    " 'gpus': {'total': '40', 'inUse': '16', 'reserved': '3', 'free': '13', 'down': '8'},"
    " 'pools': [{'name': 'h100', 'nodes': 3,"
    "            'gpus': {'total': '24', 'inUse': '13', 'reserved': '3', 'down': '8'}}],"
    " 'teams': ["
    "  {'namespace': 'speech', 'used': '5', 'waiting': '4000', 'waitingJobs': 4000,"
    "   'oldest': '2026-03-01T09:05:00Z', 'paused': true, 'recentGPUHours': 600,"
    "   'asOf': '2026-03-01T08:00:00Z'},"
    "  {'namespace': 'vision', 'used': '8', 'limit': '32', 'recentGPUHours': 2410,"
    "   'asOf': '2026-03-01T10:00:00Z'},"
    "  {'namespace': 'vision', 'pool': 'h100', 'used': '8', 'guarantee': '8', 'limit': '16',"
    "   'waiting': '16', 'waitingJobs': 1, 'oldest': '2026-03-01T09:18:00Z',"
    "   'recentGPUHours': 12.54, 'asOf': '2026-03-01T10:00:00Z'},"
    "  {'namespace': 'web', 'used': '3'}],"
    " 'nodes': ["
    "  {'name': 'a100-0', 'gpus': {'total': '16', 'inUse': '3', 'free': '13'},"
    "   'holders': [{'namespace': 'serving\\u001b[2J', 'gpus': '3', 'outside': true}]},"
    "  {'name': 'cpu-0'},"
    "  {'name': 'h100-10', 'pools': ['h100'], 'health': 'Cordoned',"
    "   'gpus': {'total': '8', 'down': '8'}},"
    "  {'name': 'h100-2', 'pools': ['h100'], 'model': 'H100', 'reservedFor': 'vision',"
    "   'gpus': {'total': '8', 'inUse': '5', 'reserved': '3'},"
    "   'holders': [{'namespace': 'speech', 'gpus': '5', 'until': '2026-03-01T13:25:00Z'}]},"
    "  {'name': 'h100-3', 'pools': ['h100'], 'gpus': {'total': '8', 'inUse': '8'},"
    "   'maintenanceStart': '2026-03-03T09:00:00Z', 'maintenanceEnd': '2026-03-03T13:00:00Z',"
    "   'holders': [{'namespace': 'vision', 'gpus': '8'}]}]}";

static const char queue[] =
    "{'metadata': {'name': 'default', 'namespace': 'vision'}, 'status': {'gangs': ["
    " {'uid': '1', 'name': 'lr-1', 'kind': 'Job', 'standing': {'state': 'Running'},"
    "  'nodes': ['h100-3']},"
    " {'uid': '2', 'name': 'lr-12', 'kind': 'Job', 'standing': {'state': 'Running'},"
    "  'nodes': ['h100-3']},"
    " {'uid': '3', 'name': 'train', 'kind': 'Job', 'standing': {'state': 'Waiting'},"
    "  'reservedNodes': ['h100-2']}],"
    " 'budgets': [{'resource': 'nvidia.com/gpu', 'period': 'week', 'hours': '1k', 'spent': '0'}]}}";

static const char history[] =
    "{'metadata': {'namespace': 'vision'}, 'gangs': ["
    " {'uid': '3', 'name': 'probe', 'kind': 'Job', 'outcome': 'Deleted',"
    "  'submitted': '2026-03-01T09:00:00Z', 'ended': '2026-03-01T09:30:00Z'},"
    " {'uid': '2', 'name': 'lr-1', 'kind': 'Job', 'outcome': 'Failed', 'priority': -5,"
    "  'submitter': '=cmd|x,\\'y\\';+1', 'submitted': '2026-03-01T08:00:00Z',"
    "  'admitted': '2026-03-01T08:00:00Z', 'ended': '2026-03-01T08:00:01.234Z', 'members': 1,"
    "  'resources': {'nvidia.com/gpu': '1'}},"
    " {'uid': '1', 'name': 'train', 'kind': 'Job', 'outcome': 'Succeeded', 'submitter': 'ana',"
    "  'submitted': '2026-02-27T08:00:00Z', 'admitted': '2026-02-27T08:42:00Z',"
    "  'ended': '2026-02-27T12:02:00Z', 'members': 2, 'resources': {'nvidia.com/gpu': '16'},"
    "  'evictions': 1},"
    " {'uid': '0', 'kind': 'Job', 'outcome': 'Failed'}]}";

/* Yesterday ana had 60 of her 100 hours in the pool, and unqueued pods 10 of their 30. */
static const char usage[] =
    "{'metadata': {'namespace': 'vision'}, 'asOf': '2026-03-01T08:00:00Z', 'days': ["
    " {'day': '2026-01-01', 'hours': {'nvidia.com/gpu': 999}},"
    " {'day': '2026-02-28', 'hours': {'nvidia.com/gpu': 130, 'cpu': 5000}},"
    " {'day': '2026-02-28', 'submitter': 'ana', 'hours': {'nvidia.com/gpu': 100}},"
    " {'day': '2026-02-28', 'pool': 'h100', 'hours': {'nvidia.com/gpu': 70}},"
    " {'day': '2026-02-28', 'pool': 'h100', 'submitter': 'ana', 'hours': {'nvidia.com/gpu': 60}}],"
    " 'held': [{'resources': {'nvidia.com/gpu': '8'}},"
    "          {'submitter': '@bo', 'resources': {'nvidia.com/gpu': '8'}}]}";

static struct view view;
static struct console console;
static struct gang_endings endings;

static int start(void **state __attribute__((unused)))
{
    view = (struct view){.now = NOW, .daemon = DAEMON_UP};
    console = (struct console){.program = "muster"};
    json_t *parts = json_literal("%s", summary);
    json_t *own_queue = json_literal("%s", queue);
    json_t *record = json_literal("%s", history);
    summary_decode(&view.summary, parts);
    strings_add(&view.refused_kinds, "Job");
    view_add_queue(&view, own_queue);
    view_settle(&view);
    queue_history_decode(record, &endings);
    json_decref(record);
    json_decref(own_queue);
    json_decref(parts);
    return 0;
}

static int stop(void **state __attribute__((unused)))
{
    view_free(&view);
    gang_endings_free(&endings);
    text_free(&console.out);
    text_free(&console.err);
    return 0;
}

static void expect_output(const char *expected)
{
    if (!text_equal(text_string(&console.out), expected))
        fail_now("the output is:\n%s", text_string(&console.out));
    char *output = text_take(&console.out);
    free(output);
}

/* Takes the value. */
static void expect_json(json_t *whole, size_t item, const char *expected)
{
    assert_same_json("item", json_array_get(field(whole, "items"), item),
                     json_literal("%s", expected));
    json_decref(whole);
}

TEST(queues_has_a_bar_for_each_team_and_pool)
{
    struct queues_question question = {.view = &view};
    gpu_totals_print(&view, NULL, &console);
    assert_true(queues_print(&question, &console));
    expect_output(
        "40 GPUs: 16 in use, 13 free, 3 reserved, 8 down                      data 2s old\n"
        "  h100  24 GPUs: 13 in use, 0 free, 3 reserved, 8 down\n"
        "NAMESPACE  POOL   USED           GUARANTEE  LIMIT  WAITING      OLDEST  7D GPU-H\n"
        "speech     (all)  #.......... 5          -      -  4000 (4000)     55m       610\n"
        "vision     (all)  ###........ 8          -     32  -                 -     2,410\n"
        "vision     h100   ######..... 8          8     16  16 (1 job)      42m      12.5\n"
        "web        (all)  #.......... 3          -      -  -                 -         -\n"
        "Paused: speech.\n");
    question.pool = "h100";
    expect_json(queues_json(&question), 0,
                "{'namespace': 'vision', 'pool': 'h100', 'used': 8, 'guarantee': 8, 'limit': 16,"
                " 'waiting': 16, 'waitingJobs': 1, 'runningJobs': 0, 'paused': false,"
                " 'oldest': '2026-03-01T09:18:00.000000Z', 'recentGPUHours': 12.54}");
    question.ns = "speech";
    assert_false(queues_print(&question, &console));
}

TEST(hours_stop_growing_when_musterd_stops)
{
    const struct team_survey *speech = survey_find_team(&view.summary.survey, "speech", NULL);
    view.daemon = DAEMON_DOWN;
    view.daemon_seen = NOW - HOUR;
    assert_string_equal(hours_format(team_recent_gpu_hours(speech, &view)).text, "605");
}

TEST(nodes_names_the_jobs_of_readable_namespaces_only)
{
    struct nodes_question question = {.view = &view};
    console.width = 80;
    assert_true(nodes_print(&question, &console));
    expect_output(
        "NODE     POOL  GPUS      FREE  USED BY          EMPTY AT  NOTE\n"
        "h100-2   h100  #####rrr     0  speech           ~13:25    next: vision/train\n"
        "h100-3   h100  ########     0  vision/lr-* (2)  unknown   drains Tue 09:00 fo...\n"
        "h100-10  h100  xxxxxxxx     0  -                -         cordoned\n"
        "a100-0   -     ##......    13  serving?[2J      unknown   outside the queue\n"
        "\n"
        "# in use   r reserved   . free   x down\n"
        "-o wide adds 1 node without GPUs.\n");
    expect_json(nodes_json(&question), 0,
                "{'name': 'h100-2', 'pools': ['h100'], 'model': 'H100', 'health': 'Up',"
                " 'gpus': {'total': 8, 'inUse': 5, 'reserved': 3, 'free': 0, 'down': 0},"
                " 'usedBy': [{'namespace': 'speech', 'gpus': 5, 'queued': true, 'jobs': [],"
                "             'until': '2026-03-01T13:25:00.000000Z'}],"
                " 'emptyAt': '2026-03-01T13:25:00.000000Z', 'reservedFor': 'vision',"
                " 'reservedForJob': 'train', 'maintenanceStart': null, 'maintenanceEnd': null}");
}

TEST(nothing_is_cut_for_a_pipe)
{
    assert_true(nodes_print(&(struct nodes_question){.view = &view}, &console));
    assert_contains(text_string(&console.out), "drains Tue 09:00 for 4h\n");
}

TEST(many_like_nodes_share_a_line)
{
    for (int i = 0; i < 50; i++) {
        struct node_survey *node = ARRAY_ADD(&view.summary.survey.nodes);
        node->name = xasprintf("idle-%d", i);
        node->gpus.total = node->gpus.free = 4 * AMOUNT_UNIT;
    }
    survey_sort(&view.summary.survey);
    struct strings patterns = {0};
    strings_add(&patterns, "idle*");
    nodes_print(&(struct nodes_question){.view = &view, .patterns = &patterns}, &console);
    expect_output("NODE         POOL  GPUS  FREE  USED BY  EMPTY AT  NOTE\n"
                  "idle-* (50)  -     ....     4  -        -\n"
                  "\n"
                  "# in use   r reserved   . free   x down\n");
    strings_free(&patterns);
}

TEST(history_shows_wait_run_time_evictions_and_outcome)
{
    history_print(&endings, true, NOW, OUTPUT_TEXT, &console);
    expect_output("NAMESPACE  NAME   OUTCOME    GPUS  WAITED    RAN  EVICTED  ENDED\n"
                  "vision     probe  Deleted       -     30m      -        0  09:30\n"
                  "vision     lr-1   Failed        1      0s     1s        0  08:00\n"
                  "vision     train  Succeeded    16     42m  3h20m        1  Fri 12:02\n");
    expect_json(history_json(&endings), 0,
                "{'namespace': 'vision', 'name': 'probe', 'kind': 'Job', 'submitter': null,"
                " 'outcome': 'Deleted', 'priority': 0, 'members': 0, 'gpus': 0, 'resources': {},"
                " 'evictions': 0, 'submitted': '2026-03-01T09:00:00.000000Z', 'admitted': null,"
                " 'ended': '2026-03-01T09:30:00.000000Z', 'waitSeconds': 1800.0,"
                " 'runSeconds': null, 'lastSetback': null}");
}

TEST(history_filters)
{
    static struct target sweep = {.name = "lr-*"};
    static const struct {
        struct history_filter filter;
        const char *kept;
    } rows[] = {
        {{.targets = {&sweep, 1, 1}}, "lr-1"},   {{.submitter = "ana"}, "train"},
        {{.outcome = OUTCOME_DELETED}, "probe"}, {{.since = NOW - HOUR}, "probe"},
        {{.until = NOW - DAY}, "train"},
    };
    json_t *record = json_literal("%s", history);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        gang_endings_free(&endings);
        queue_history_decode(record, &endings);
        history_keep(&endings, &rows[i].filter);
        require(endings.count == 1);
        assert_string_equal(endings.items[0].record.name, rows[i].kept);
    }
    json_decref(record);
}

TEST(no_cell_becomes_a_formula)
{
    history_keep(&endings, &(struct history_filter){.outcome = OUTCOME_FAILED});
    history_print_csv(&endings, &console);
    expect_output(
        "namespace,name,kind,submitter,outcome,priority,members,gpus,evictions,submitted,admitted,"
        "ended,waitSeconds,runSeconds\n"
        "vision,lr-1,Job,\"'=cmd|x,\"\"y\"\";'+1\",Failed,-5,1,1,0,2026-03-01T08:00:00.000000Z,"
        "2026-03-01T08:00:00.000000Z,2026-03-01T08:00:01.234000Z,0.0000,1.2340\n");
}

TEST(the_simulator_reads_the_trace)
{
    assert_int_equal(history_print_trace(&endings, &console), 1);
    struct trace trace;
    struct error error;
    if (!trace_parse(console.out.bytes, console.out.length, &trace, &error))
        fail_now("%s", error.text);
    require(trace.jobs.count == 2 && trace.warnings.count == 0);
    assert_string_equal(trace.jobs.items[0].name, "train");
    assert_int_equal(trace.jobs.items[0].submitted, NOW - 50 * HOUR);
    assert_int_equal(trace.jobs.items[0].duration, 200 * MINUTE);
    assert_int_equal(trace.jobs.items[0].gpus, 16);
    assert_int_equal(trace.jobs.items[1].duration, 1234 * MILLISECOND);
    assert_int_equal(trace.jobs.items[1].priority, -5);
    trace_free(&trace);
}

static void print_usage(unsigned dimensions, enum output_format format)
{
    struct team_usages teams = {0};
    json_t *record = json_literal("%s", usage);
    json_t *own_queue = json_literal("%s", queue);
    team_usages_add(&teams, record, NOW + DAY); /* what it holds counts for two hours at most */
    team_usages_add_queue(&teams, own_queue);
    struct usage_question question = {&teams, {TODAY - 6, TODAY}, dimensions, .view = &view};
    ARRAY_PUSH(&question.other_teams, survey_find_team(&view.summary.survey, "speech", NULL));
    usage_print(&question, format, &console);
    ARRAY_FREE(&question.other_teams);
    team_usages_free(&teams);
    json_decref(own_queue);
    json_decref(record);
}

TEST(usage_adds_up_to_the_same_in_every_dimension)
{
    print_usage(BY_POOL | BY_SUBMITTER, OUTPUT_TEXT);
    expect_output("146 GPU-hours from 2026-02-23 to 2026-03-01 (UTC)\n"
                  "\n"
                  "POOL       SUBMITTER  GPU-HOURS  SHARE\n"
                  "h100       ana             60.0  ####......  41%\n"
                  "(no pool)  ana             40.0  ###.......  27%\n"
                  "(no pool)  (unknown)       20.0  #.........  14%\n"
                  "(no pool)  @bo             16.0  #.........  11%\n"
                  "h100       (unknown)       10.0  #.........   7%\n"
                  "\n"
                  "BUDGET OF  RESOURCE        THIS  SPENT  HOURS  USED\n"
                  "vision     nvidia.com/gpu  week    146  1,000  #.........  15%\n"
                  "\n"
                  "OTHER TEAM  7D GPU-HOURS\n"
                  "speech               610\n"
                  "\n");
    print_usage(BY_DAY | BY_TEAM, OUTPUT_OWN);
    expect_output("day,namespace,gpuHours\n"
                  "2026-02-28,vision,130.0000\n"
                  "2026-03-01,vision,16.0000\n");
    print_usage(BY_SUBMITTER, OUTPUT_OWN);
    expect_output("submitter,gpuHours\n"
                  "ana,100.0000\n"
                  ",30.0000\n"
                  "'@bo,16.0000\n");
    print_usage(BY_POOL, OUTPUT_JSON);
    expect_json(json_loads(text_string(&console.out), 0, NULL), 0,
                "{'pool': null, 'gpuHours': 76.0}");
}

TEST(since_and_until_take_dates_spans_and_periods)
{
    static const struct {
        const struct flag *flag;
        const char *text;
        instant_t instant; /* 0 if it is refused */
    } rows[] = {
        {&since_flag, "2026-02-28", NOW - 34 * HOUR},
        {&until_flag, "2026-02-28", NOW - 10 * HOUR},
        {&since_flag, "2026-03-01T09:00:00Z", NOW - HOUR},
        {&since_flag, "7d", NOW - 7 * DAY},
        {&since_flag, "week", NOW - 10 * HOUR - 6 * DAY},
        {&since_flag, "quarter", NOW - 10 * HOUR - 59 * DAY},
        {&since_flag, "2026-02-30", 0},
        {&since_flag, "soon", 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct arguments arguments = {0};
        ARRAY_PUSH(&arguments.options, (struct option_given){rows[i].flag, rows[i].text});
        struct span span = {0};
        struct error error;
        instant_t read = span_read(&arguments, NOW, &span, &error) ? span.since + span.until : 0;
        if (read != rows[i].instant)
            fail_now("%s is read as %s", rows[i].text, instant_format(read).text);
        arguments_free(&arguments);
    }
}

#define WITH_VIEW(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void)
{
    setenv("TZ", "UTC", 1);
    tzset();
    const struct CMUnitTest tests[] = {
        WITH_VIEW(queues_has_a_bar_for_each_team_and_pool),
        WITH_VIEW(hours_stop_growing_when_musterd_stops),
        WITH_VIEW(nodes_names_the_jobs_of_readable_namespaces_only),
        WITH_VIEW(nothing_is_cut_for_a_pipe),
        WITH_VIEW(many_like_nodes_share_a_line),
        WITH_VIEW(history_shows_wait_run_time_evictions_and_outcome),
        WITH_VIEW(history_filters),
        WITH_VIEW(no_cell_becomes_a_formula),
        WITH_VIEW(the_simulator_reads_the_trace),
        WITH_VIEW(usage_adds_up_to_the_same_in_every_dimension),
        cmocka_unit_test(since_and_until_take_dates_spans_and_periods),
    };
    return cmocka_run_group_tests_name("cli_overviews", tests, NULL, NULL);
}
