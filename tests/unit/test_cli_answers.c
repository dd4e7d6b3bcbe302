#include "tests/unit/unit.h"

#include <time.h>

#include "cli/answers.h"
#include "cli/present.h"
#include "kube/json.h"
#include "kube/names.h"
#include "tests/unit/cli_scene.h"
#include "tests/unit/queued_job.h"

#define SHORT_OF_NODES "needs 8 GPUs on one node; the best has 4 free, of 2 nodes that suit it"

static struct scene scene;
static struct console console;

static void set_time_zone(const char *zone)
{
    setenv("TZ", zone, 1);
    tzset();
}

static int make_busy_queue(void **state __attribute__((unused)))
{
    set_time_zone("UTC0");
    scene = scene_start();
    console = (struct console){.program = "muster", .width = 80};
    scene.status.gpus = (struct gpu_summary){48 * AMOUNT_UNIT, 32 * AMOUNT_UNIT, 8 * AMOUNT_UNIT};

    struct gang_report *gang = scene_list(&scene, scene_job(&scene, "vit", 2, DAY), GANG_RUNNING);
    gang->admitted = SCENE_NOW - 200 * MINUTE;
    gang->bound = 2;
    gang->evictions = 1;
    gang->last_setback = xstrdup("1 of 2 pods was not bound in time");
    gang->submitter = xstrdup("ada");
    strings_add(&gang->nodes, "h100-0");
    strings_add(&gang->nodes, "h100-1");

    gang = scene_list(&scene, scene_job(&scene, "train", 1, 42 * MINUTE + SECOND), GANG_WAITING);
    gang->standing.reason = REASON_NODES;
    gang->standing.message = xstrdup(SHORT_OF_NODES);
    gang->standing.quota = (struct check){true, xstrdup("no quota applies")};
    gang->standing.nodes = (struct check){false, xstrdup(SHORT_OF_NODES)};

    struct standing *group =
        scene_group(&scene, scene_job(&scene, "eval", 4, MINUTE), GANG_WAITING);
    group->reason = REASON_BEHIND;
    group->message = xstrdup("behind train");

    scene_job(&scene, "new", 3, 0);
    scene_end_job(scene_job(&scene, "done", 1, DAY), "Complete");
    json_t *plain = scene_job(&scene, "plain", 1, DAY);
    json_object_clear(field(plain, "metadata.annotations"));
    json_object_del(field(plain, "spec.template.spec"), "schedulingGates");
    return 0;
}

static void clear_console(void)
{
    text_free(&console.out);
    text_free(&console.err);
}

static int free_queue(void **state __attribute__((unused)))
{
    view_free(&scene.view);
    clear_console();
    return 0;
}

static enum exit_code ask(answer_fn *answer, const char *name, enum output_format output)
{
    if (scene.ns)
        scene_settle(&scene);
    clear_console();
    struct target target = {.name = name};
    struct question question = {&scene.view, {&target, name ? 1 : 0, 0}, .output = output};
    return answer(&question, &console);
}

static const char *printed(void)
{
    return text_string(&console.out);
}

static void expect_json(const char *expected)
{
    json_t *json = json_loads(printed(), 0, NULL);
    require(json);
    char *text = json_dumps(json, JSON_COMPACT);
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    assert_string_equal(text, expected);
    free(text);
    json_decref(json);
}

TEST(status_fits_a_terminal)
{
    assert_int_equal(ask(status_answer, NULL, OUTPUT_TEXT), EXIT_OK);
    assert_string_equal(
        printed(),
        "48 GPUs: 32 in use, 8 free, 8 down (counted 2s ago)\n"
        "\n"
        "NAME   STATE    POS  GPUS  TIME   NOTE\n"
        "vit    Running    -  2x8   3h20m  taken back 1 time\n"
        "train  Waiting    1  8     42m    needs 8 GPUs on one node; the best has 4 fr...\n"
        "eval   Waiting    2  4x8   1m     behind train\n"
        "new    Waiting    3  ?     0s     musterd has not published a verdict on it yet\n"
        "\n"
        "Up to date; the last change was 2s ago.\n"
        "To learn more: muster why train -n vision\n");
}

TEST(long_names_are_cut_in_the_middle_but_never_for_a_pipe)
{
    const char *name = "a-sweep-over-learning-rates-with-a-very-long-name-number-00042";
    scene_job(&scene, name, 4, SECOND);
    replace_string(&scene.view.ns, NULL);
    ask(status_answer, NULL, OUTPUT_TEXT);
    assert_contains(printed(), "\nvision     a-sweep-ove...mber-00042  Waiting    3");
    console.width = 0;
    ask(status_answer, NULL, OUTPUT_TEXT);
    assert_contains(printed(), name);
    assert_contains(printed(), SHORT_OF_NODES);
}

TEST(wide_adds_columns)
{
    ask(status_answer, "vit", OUTPUT_WIDE);
    assert_contains(printed(), "BOUND  PRIORITY  EVICTIONS  SUBMITTER  NODES           NOTE\n");
    assert_contains(printed(), "2/2           0          1  ada        h100-0, h100-1  taken back");
}

TEST(json_has_every_key_in_every_item)
{
    ask(status_answer, "vit", OUTPUT_JSON);
    expect_json(
        "{'items':[{'namespace':'vision','name':'vit','kind':'Job','submitter':'ada',"
        "'state':'Running','reason':null,'message':null,'position':null,'priority':0,"
        "'members':2,'bound':2,'resources':{'nvidia.com/gpu':'16'},"
        "'nodes':['h100-0','h100-1'],'evictions':1,"
        "'submitted':'2026-02-28T10:00:00.000000Z','admitted':'2026-03-01T06:40:00.000000Z',"
        "'estimatedStart':null,'estimatedEnd':null}]}");
    ask(status_answer, "new", OUTPUT_JSON);
    expect_json("{'items':[{'namespace':'vision','name':'new','kind':'Job','submitter':null,"
                "'state':'Waiting','reason':'Pending',"
                "'message':'musterd has not published a verdict on it yet','position':3,"
                "'priority':0,'members':3,'bound':0,'resources':null,'nodes':[],'evictions':0,"
                "'submitted':'2026-03-01T10:00:00.000000Z','admitted':null,"
                "'estimatedStart':null,'estimatedEnd':null}]}");
    assert_int_equal(console.err.length, 0);
}

TEST(why_gives_the_heads_checks)
{
    assert_int_equal(ask(why_answer, "train", OUTPUT_TEXT), EXIT_OK);
    assert_string_equal(
        printed(), "vision/train is Waiting, submitted 42m ago. It is next in vision.\n"
                   "\n"
                   "  Needs  1 pod, in all 8 GPUs\n"
                   "  Quota  ok: no quota applies\n"
                   "  Nodes  short: " SHORT_OF_NODES "\n"
                   "\n"
                   "Up to date; the last change was 2s ago.\n"
                   "It starts when enough room frees. Fewer or smaller pods would fit sooner.\n");
}

TEST(why_answers_for_every_sort_of_job)
{
    static const struct {
        const char *name;
        enum output_format output;
        const char *says;
    } rows[] = {
        {"eval", OUTPUT_TEXT, "It is number 2 in vision."},
        {"eval", OUTPUT_TEXT, "--overwrite jobs/eval -n vision muster.dev/priority-class=CLASS\n"},
        {"new", OUTPUT_TEXT, "  Ahead  train, eval\n"},
        {"new", OUTPUT_JSON, "\"ahead\": [\n        \"train\",\n        \"eval\"\n    ]"},
        {"vit", OUTPUT_TEXT, "is Running, admitted 3h20m ago after a wait of 20h40m."},
        {"vit", OUTPUT_TEXT, "  Taken back  1 time; last: 1 of 2 pods was not bound in time\n"},
        {"train", OUTPUT_YAML, "ok: false"},
        {"done", OUTPUT_TEXT, "vision/done has finished: it succeeded.\n"},
        {"done", OUTPUT_JSON, "\"state\": null,\n    \"reason\": \"Finished\""},
        {"plain", OUTPUT_TEXT, "vision/plain is not queued.\nTo queue it"},
        {"plain", OUTPUT_JSON, "\"reason\": \"NotQueued\""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(ask(why_answer, rows[i].name, rows[i].output), EXIT_OK);
        assert_contains(printed(), rows[i].says);
    }
}

TEST(a_name_that_is_not_in_the_queue_fails_and_says_why)
{
    assert_int_equal(ask(why_answer, "trian", OUTPUT_TEXT), EXIT_FAILED);
    assert_string_equal(
        text_string(&console.err),
        "muster: no workload named \"trian\" in namespace vision; did you mean train?\n");
    assert_int_equal(ask(status_answer, "done", OUTPUT_JSON), EXIT_FAILED);
    expect_json("{'items':[]}");
    assert_contains(text_string(&console.err), "vision/done has finished");
}

TEST(why_does_not_guess_between_namespaces)
{
    scene_next_namespace(&scene, "speech");
    scene_job(&scene, "train", 1, HOUR);
    assert_int_equal(ask(why_answer, "train", OUTPUT_TEXT), EXIT_FAILED);
    assert_contains(text_string(&console.err), "both speech and vision");
}

TEST(with_musterd_down_it_still_answers_and_says_since_when)
{
    const char *down = "musterd is down since 2026-03-01T09:55:00Z (5m ago).";
    scene_renew_lease(&scene, 5 * MINUTE);
    assert_int_equal(ask(status_answer, NULL, OUTPUT_TEXT), EXIT_OK);
    assert_contains(printed(), down);
    assert_null(strstr(printed(), "Up to date"));
    assert_int_equal(ask(why_answer, "train", OUTPUT_JSON), EXIT_OK);
    assert_contains(text_string(&console.err), down);
    assert_null(strstr(printed(), down));
    view_add_lease(&scene.view, NULL);
    ask(why_answer, "train", OUTPUT_TEXT);
    assert_contains(printed(), "musterd is down: it holds no Lease.");
}

TEST(gangs_that_cannot_be_shown_are_counted)
{
    strings_add(&scene.view.refused_kinds, "Job");
    ask(status_answer, NULL, OUTPUT_TEXT);
    assert_contains(printed(), "Gangs not shown: 1.");
}

TEST(escape_codes_never_reach_the_output)
{
    const char *nasty = "x\033]0;title\007\r\xc2\x9b"
                        "2J";
    queued_job_annotate(scene_job(&scene, nasty, 1, HOUR), STAMP_SUBMITTER, nasty);
    replace_string(&scene.status.report.groups.items[0].standing.message, nasty);
    for (enum output_format output = OUTPUT_TEXT; output <= OUTPUT_YAML; output++) {
        for (int why = 0; why <= 1; why++) {
            ask(why ? why_answer : status_answer, why ? "eval" : NULL, output);
            assert_contains(printed(), "x?]0;title???2J");
            assert_null(strpbrk(printed(), "\033\007\r\x9b"));
        }
    }
}

TEST(estimates_and_reservations_are_shown)
{
    struct gang_report *vit = &scene.status.report.gangs.items[0], *train = vit + 1;
    vit->estimated_end = SCENE_NOW + 250 * MINUTE;
    train->estimated_start = SCENE_NOW + 210 * MINUTE;
    train->eviction = (struct check){false, xstrdup("both are inside their guarantee")};
    strings_add(&train->reserved_nodes, "h100-2");
    strings_add(&train->reserved_nodes, "h100-3");
    ask(status_answer, NULL, OUTPUT_TEXT);
    assert_contains(printed(), "vit    Running    -  2x8   ends ~14:10   taken back 1 time\n"
                               "train  Waiting    1  8     start ~13:30  nodes reserved\n");
    ask(status_answer, NULL, OUTPUT_WIDE);
    assert_contains(printed(), SHORT_OF_NODES);
    ask(status_answer, NULL, OUTPUT_JSON);
    assert_contains(printed(), "\"estimatedStart\": \"2026-03-01T13:30:00.000000Z\"");
    assert_contains(printed(), "\"estimatedEnd\": \"2026-03-01T14:10:00.000000Z\"");
    ask(why_answer, "train", OUTPUT_TEXT);
    assert_contains(printed(),
                    "\nIt should start at about 13:30, if the jobs ahead end when they said.\n");
    assert_contains(printed(), "  Reserved  h100-2, h100-3\n"
                               "  Evict     no: both are inside their guarantee\n");
    ask(why_answer, "train", OUTPUT_YAML);
    assert_contains(printed(), "h100-3");
    assert_contains(printed(), "both are inside their guarantee");
    ask(why_answer, "vit", OUTPUT_TEXT);
    assert_contains(printed(), "By its run time it ends at about 14:10.\n");
}

TEST(an_estimate_that_has_passed_is_not_shown_as_the_future)
{
    scene.status.report.gangs.items[0].estimated_end = SCENE_NOW - 5 * MINUTE;
    scene.status.report.gangs.items[1].estimated_start = SCENE_NOW - 5 * MINUTE;
    ask(status_answer, NULL, OUTPUT_TEXT);
    assert_contains(printed(), "2x8   5m overdue ");
    assert_contains(printed(), "8     start ~10:00 ");
    ask(why_answer, "vit", OUTPUT_TEXT);
    assert_contains(printed(), "it was to end at about 09:55.");
}

TEST(an_unknown_start_and_a_faulty_policy_are_explained)
{
    scene.status.report.gangs.items[1].estimate_note = xstrdup("vit has no run time");
    strings_add(&scene.status.report.warnings, "too much is guaranteed");
    ask(why_answer, "train", OUTPUT_TEXT);
    assert_contains(printed(), "\nIts start is unknown: vit has no run time.\n");
    assert_contains(printed(), "\nJobQueue of vision: too much is guaranteed\n");
    ask(status_answer, NULL, OUTPUT_JSON);
    assert_contains(text_string(&console.err), "too much is guaranteed");
}

TEST(times_are_local_and_name_the_day_unless_it_is_today)
{
    assert_string_equal(present_time(SCENE_NOW + 13 * HOUR, SCENE_NOW).text, "23:00");
    assert_string_equal(present_time(SCENE_NOW + 20 * DAY, SCENE_NOW).text, "Mar 21");
    assert_string_equal(present_time(SCENE_NOW + 365 * DAY, SCENE_NOW).text, "Mar 2027");
    set_time_zone("EAST-2");
    assert_string_equal(present_time(SCENE_NOW + 13 * HOUR, SCENE_NOW).text, "Mon 01:00");
}

#define ON_BUSY_QUEUE(test) cmocka_unit_test_setup_teardown(test, make_busy_queue, free_queue)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BUSY_QUEUE(status_fits_a_terminal),
        ON_BUSY_QUEUE(long_names_are_cut_in_the_middle_but_never_for_a_pipe),
        ON_BUSY_QUEUE(wide_adds_columns),
        ON_BUSY_QUEUE(json_has_every_key_in_every_item),
        ON_BUSY_QUEUE(why_gives_the_heads_checks),
        ON_BUSY_QUEUE(why_answers_for_every_sort_of_job),
        ON_BUSY_QUEUE(a_name_that_is_not_in_the_queue_fails_and_says_why),
        ON_BUSY_QUEUE(why_does_not_guess_between_namespaces),
        ON_BUSY_QUEUE(with_musterd_down_it_still_answers_and_says_since_when),
        ON_BUSY_QUEUE(gangs_that_cannot_be_shown_are_counted),
        ON_BUSY_QUEUE(escape_codes_never_reach_the_output),
        ON_BUSY_QUEUE(estimates_and_reservations_are_shown),
        ON_BUSY_QUEUE(an_estimate_that_has_passed_is_not_shown_as_the_future),
        ON_BUSY_QUEUE(an_unknown_start_and_a_faulty_policy_are_explained),
        ON_BUSY_QUEUE(times_are_local_and_name_the_day_unless_it_is_today),
    };
    return cmocka_run_group_tests_name("cli answers", tests, NULL, NULL);
}
