#include "cli/present.h"
#include "kube/json.h"
#include "kube/names.h"
#include "tests/unit/busy_queue.h"
#include "tests/unit/queued_job.h"

TEST(status_fits_a_terminal)
{
    assert_int_equal(ask(status_answer, NULL, OUTPUT_TEXT), EXIT_OK);
    assert_string_equal(
        printed(),
        "48 GPUs: 32 in use, 8 free, 0 reserved, 8 down                       data 1s old\n"
        "\n"
        "NAME   STATE    POS  GPUS  TIME   NOTE\n"
        "vit    Running    -  2x8   3h20m  evicted once\n"
        "train  Waiting    1  8     42m    needs 8 GPUs on one node; the best has 4 fr...\n"
        "eval   Waiting    2  4x8   1m     behind train\n"
        "new    Waiting    3  ?     0s     musterd has not published a verdict on it yet\n"
        "\n"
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
    assert_contains(printed(),
                    "KIND  BOUND  PRIORITY  EVICTIONS  SUBMITTER  NODES           NOTE\n");
    assert_contains(printed(), "2/2           0          1  ada        h100-0, h100-1  evicted");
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

/* Two done, one failed, two running and three at the group's limit. */
static void add_sweep(const char *group)
{
    for (int i = 0; i < 8; i++) {
        char name[] = {'l', 'r', '-', (char)('0' + i), '\0'};
        json_t *job = scene_job(&scene, name, 1, 30 * SECOND - i);
        field_set(job, "metadata.labels", json_pack("{ss}", "half", i % 2 ? "odd" : "even"));
        object_annotate(job, MUSTER_PREFIX "group", group);
        if (i < 3)
            scene_end_job(job, i ? "Complete" : "Failed");
        else if (i < 5)
            scene_list(&scene, job, GANG_RUNNING);
        else
            scene_list(&scene, job, GANG_WAITING)->standing.reason =
                group ? REASON_GROUP_LIMIT : REASON_BEHIND;
    }
}

TEST(a_group_shares_a_line_but_never_in_json)
{
    add_sweep("rates");
    console.width = 0;
    ask(status_answer, NULL, OUTPUT_TEXT);
    assert_contains(printed(), "\nlr-* (8)  Running    -  2x8   29s    1 failed, 2 done, 2 running "
                               "(group limit), 3 waiting\ntrain ");
    assert_contains(printed(), "\nnew       Waiting    6 ");
    assert_contains(printed(), "--unfold lists all 9.\n");
    for (enum output_format output = OUTPUT_TEXT; output <= OUTPUT_YAML; output++) {
        question.unfolded = output == OUTPUT_TEXT;
        ask(status_answer, NULL, output);
        assert_contains(printed(), "lr-7");
        assert_null(strstr(printed(), "lr-*"));
    }
}

TEST(only_like_jobs_with_like_names_share_a_line)
{
    add_sweep(NULL);
    scene_job(&scene, "lr-big", 2, 0);
    scene_job(&scene, "other-1", 1, 0);
    scene_job(&scene, "other-2", 1, 0);
    const char *names[] = {"ant", "bee", "cat"};
    for (int i = 0; i < 3; i++)
        object_annotate(scene_job(&scene, names[i], 1 + i, 0), MUSTER_PREFIX "group", "zoo");
    ask(status_answer, NULL, OUTPUT_TEXT);
    assert_contains(printed(), "\nlr-* (8) ");
    assert_contains(printed(), "\nlr-big ");
    assert_contains(printed(), "\nother-2 ");
    assert_contains(printed(), "\ngroup zoo (3) ");
}

TEST(filters_choose_rows_and_keep_their_positions)
{
    static const struct {
        const char *states, *labels, *submitter, *expected;
    } rows[] = {
        {"running", "", NULL, "vit:0 lr-3:0 lr-4:0"},
        {"Held,WAITING", "half=odd", NULL, "lr-5:3 lr-7:5"},
        {"waiting", "half==even", NULL, "lr-6:4"},
        {"waiting", "!half", NULL, "train:1 eval:2 new:6"},
        {"running", "half!=odd", NULL, "vit:0 lr-4:0"},
        {"running", "half, half notin (odd, x)", NULL, "lr-4:0"},
        {"running", "half in (odd,even)", NULL, "lr-3:0 lr-4:0"},
        {"running", "", "ada", "vit:0"},
    };
    add_sweep(NULL);
    scene_settle(&scene);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct row_filter filter = {.submitter = xstrdup(rows[i].submitter)};
        struct error error;
        require(row_filter_add_states(&filter, rows[i].states, &error) &&
                row_filter_add_labels(&filter, rows[i].labels, &error));
        struct text chosen = {0};
        ARRAY_EACH (row, &scene.view.rows) {
            if (row_filter_accepts(&filter, row))
                text_printf(&chosen, " %s:%u", row->gang.name, row->gang.position);
        }
        assert_string_equal(text_string(&chosen) + (chosen.length > 0), rows[i].expected);
        text_free(&chosen);
        row_filter_free(&filter);
    }
    question.filter.submitter = xstrdup("nobody");
    assert_int_equal(ask(status_answer, NULL, OUTPUT_TEXT), EXIT_OK);
    assert_contains(printed(), "Nothing matches in namespace vision.\n");
}

TEST(unlike_pods_show_their_sum_even_if_it_divides)
{
    json_t *jobs[] = {scene_job(&scene, "a", 1, HOUR), scene_job(&scene, "b", 1, HOUR)};
    json_object_del(json_array_get(field(jobs[1], "spec.template.spec.containers"), 0),
                    "resources");
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        queued_job_annotate(jobs[i], MUSTER_PREFIX "gang", "pair");
        queued_job_annotate(jobs[i], MUSTER_PREFIX "gang-size", "2");
    }
    struct gang_report *pair = scene_list(&scene, jobs[0], GANG_RUNNING);
    free(pair->uid);
    pair->uid = roster_uid("vision", "pair");
    pair->standing.members = 2;
    ask(status_answer, "b", OUTPUT_TEXT);
    assert_contains(printed(), "Running    -  8 ");
    ask(why_answer, "b", OUTPUT_TEXT);
    assert_contains(printed(), "2 pods with 8 GPUs in all.");
}

TEST(the_longest_of_everything_fits_80_columns)
{
    scene.status.report.gangs.items[1].estimated_start = SCENE_NOW + 2 * DAY;
    scene_next_namespace(&scene, "a-namespace-with-a-long-name");
    json_t *job = scene_job(&scene, "a-job-whose-name-goes-on-and-on-and-on", 1024, HOUR);
    field_set(job, "spec.template.spec.nodeSelector",
              json_pack("{ss}", "nvidia.com/gpu.product", "a-model-without-a-number"));
    scene_list(&scene, job, GANG_STOPPING);
    replace_string(&scene.view.ns, NULL);
    ask(status_answer, NULL, OUTPUT_TEXT);
    const char *line = strstr(printed(), "NAMESPACE");
    require(line);
    for (; *line != '\n'; line += strcspn(line, "\n") + 1)
        assert_in_range(strcspn(line, "\n"), 1, 80);
}

TEST(colour_comes_from_the_state_and_never_from_a_name)
{
    scene_job(&scene, "\033[31mred", 1, HOUR);
    console.colour = true;
    ask(status_answer, NULL, OUTPUT_TEXT);
    assert_contains(printed(), "\033[32mRunning\033[0m    -  2x8");
    assert_contains(printed(), "\n?[31mred");
    assert_null(strstr(printed(), "\033[31m"));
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

TEST(with_musterd_down_it_still_answers_and_says_since_when)
{
    const char *down = "musterd is down since 2026-03-01T09:55:00Z (5m ago).";
    scene_renew_lease(&scene, 5 * MINUTE);
    assert_int_equal(ask(status_answer, NULL, OUTPUT_TEXT), EXIT_OK);
    assert_contains(printed(), down);
    assert_contains(printed(), " data 2s old\n");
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
    scene.status.report.groups.items[0].standing.reason = REASON_QUOTA;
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
    assert_contains(printed(), "vit    Running    -  2x8   ends ~14:10   evicted once\n"
                               "train  Waiting    1  8     start ~13:30  nodes reserved\n");
    ask(status_answer, NULL, OUTPUT_WIDE);
    assert_contains(printed(), SHORT_OF_NODES);
    ask(status_answer, NULL, OUTPUT_JSON);
    assert_contains(printed(), "\"estimatedStart\": \"2026-03-01T13:30:00.000000Z\"");
    assert_contains(printed(), "\"estimatedEnd\": \"2026-03-01T14:10:00.000000Z\"");
    ask(why_answer, "train", OUTPUT_TEXT);
    assert_contains(printed(),
                    "\nIt should start at about 13:30, if the jobs ahead end when they said.\n");
    assert_contains(printed(), "  Reserved        2 nodes are kept for it:\n"
                               "                  h100-2\n"
                               "                  h100-3\n"
                               "  Evict    no     both are inside their guarantee\n");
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

static void expect_new_digest(uint64_t *last)
{
    uint64_t digest = status_digest(&question);
    assert_true(digest != *last);
    *last = digest;
}

TEST(a_watch_notices_every_change_but_the_passing_of_time)
{
    scene_settle(&scene);
    question.view = &scene.view;
    uint64_t digest = status_digest(&question);
    scene.view.now += HOUR;
    assert_true(status_digest(&question) == digest);

    struct gang_report *vit = &scene.view.rows.items[0].gang;
    vit->standing.priority++;
    expect_new_digest(&digest);
    vit->standing.members++;
    expect_new_digest(&digest);
    vit->standing.resources.items[0].amount += AMOUNT_UNIT;
    expect_new_digest(&digest);
    vit->nodes.items[0][0] = 'a';
    expect_new_digest(&digest);
    strings_add(&scene.view.warnings, "too much is guaranteed");
    expect_new_digest(&digest);
    scene.view.gpus.down = 0;
    expect_new_digest(&digest);

    question.output = OUTPUT_JSON;
    digest = status_digest(&question);
    scene.view.gpus.down = AMOUNT_UNIT;
    assert_true(status_digest(&question) == digest);
}

TEST(times_are_local_and_name_the_day_unless_it_is_today)
{
    assert_string_equal(present_time(SCENE_NOW + 13 * HOUR, SCENE_NOW).text, "23:00");
    assert_string_equal(present_time(SCENE_NOW + 20 * DAY, SCENE_NOW).text, "Mar 21");
    assert_string_equal(present_time(SCENE_NOW + 365 * DAY, SCENE_NOW).text, "Mar 2027");
    set_time_zone("EAST-2");
    assert_string_equal(present_time(SCENE_NOW + 13 * HOUR, SCENE_NOW).text, "Mon 01:00");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BUSY_QUEUE(status_fits_a_terminal),
        ON_BUSY_QUEUE(long_names_are_cut_in_the_middle_but_never_for_a_pipe),
        ON_BUSY_QUEUE(wide_adds_columns),
        ON_BUSY_QUEUE(json_has_every_key_in_every_item),
        ON_BUSY_QUEUE(a_group_shares_a_line_but_never_in_json),
        ON_BUSY_QUEUE(only_like_jobs_with_like_names_share_a_line),
        ON_BUSY_QUEUE(filters_choose_rows_and_keep_their_positions),
        ON_BUSY_QUEUE(unlike_pods_show_their_sum_even_if_it_divides),
        ON_BUSY_QUEUE(the_longest_of_everything_fits_80_columns),
        ON_BUSY_QUEUE(colour_comes_from_the_state_and_never_from_a_name),
        ON_BUSY_QUEUE(a_name_that_is_not_in_the_queue_fails_and_says_why),
        ON_BUSY_QUEUE(with_musterd_down_it_still_answers_and_says_since_when),
        ON_BUSY_QUEUE(gangs_that_cannot_be_shown_are_counted),
        ON_BUSY_QUEUE(escape_codes_never_reach_the_output),
        ON_BUSY_QUEUE(estimates_and_reservations_are_shown),
        ON_BUSY_QUEUE(an_estimate_that_has_passed_is_not_shown_as_the_future),
        ON_BUSY_QUEUE(an_unknown_start_and_a_faulty_policy_are_explained),
        ON_BUSY_QUEUE(a_watch_notices_every_change_but_the_passing_of_time),
        ON_BUSY_QUEUE(times_are_local_and_name_the_day_unless_it_is_today),
    };
    return cmocka_run_group_tests_name("cli answers", tests, NULL, NULL);
}
