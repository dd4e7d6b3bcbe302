#include "tests/unit/unit.h"

#include <time.h>

#include "cli/answers.h"
#include "cli/present.h"
#include "cli/why/advice.h"
#include "kube/json.h"
#include "kube/names.h"
#include "tests/unit/cli_scene.h"
#include "tests/unit/queued_job.h"

#define SHORT_OF_NODES "needs 8 GPUs on one node; the best has 4 free, of 2 nodes that suit it"

static struct scene scene;
static struct console console;
static struct question question;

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
    row_filter_free(&question.filter);
    question = (struct question){0};
    clear_console();
    return 0;
}

static enum exit_code ask(answer_fn *answer, const char *name, enum output_format output)
{
    if (scene.ns)
        scene_settle(&scene);
    clear_console();
    struct target target = {.name = name};
    struct question asked = question;
    asked.view = &scene.view;
    asked.targets = (struct targets){&target, name ? 1 : 0, 0};
    asked.output = output;
    return answer(&asked, &console);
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

TEST(why_gives_the_heads_checks)
{
    assert_int_equal(ask(why_answer, "train", OUTPUT_TEXT), EXIT_OK);
    assert_string_equal(
        printed(),
        "vision/train has waited 42m for 1 pod with 8 GPUs. It is next in vision.\n"
        "\n"
        "  Quota    ok     no quota applies\n"
        "  Nodes    short  needs 8 GPUs on one node; the best has 4 free, of 2 nodes that\n"
        "                  suit it\n"
        "\n"
        "It starts when enough room frees.\n"
        "To pass or evict work of lower priority:\n"
        "  muster set train -n vision --priority-class=CLASS\n"
        "To find a size that starts now:\n"
        "  muster fit -f FILE -n vision\n");
    console.width = 0;
    scene.view.nodes_refused = true;
    ask(why_answer, "train", OUTPUT_TEXT);
    assert_contains(printed(), SHORT_OF_NODES);
    assert_null(strstr(printed(), "muster fit"));
}

static void add_node(const char *name, const char *model, amount_t free, struct node_holder holder)
{
    struct node_survey *node = ARRAY_ADD(&scene.view.summary.survey.nodes);
    *node = (struct node_survey){xstrdup(name), xstrdup(model), .gpus.free = free * AMOUNT_UNIT};
    holder.ns = xstrdup(holder.ns);
    holder.gpus *= AMOUNT_UNIT;
    ARRAY_PUSH(&node->holders, holder);
}

TEST(why_names_the_teams_on_its_nodes_and_what_is_free)
{
    struct gang_report *train = &scene.status.report.gangs.items[1];
    strings_add(&train->reserved_nodes, "h100-1");
    strings_add(&train->reserved_nodes, "h100-2");
    strings_add(&train->reserved_nodes, "h100-3");
    add_node("a100-0", "NVIDIA-A100-SXM4-80GB", 2, (struct node_holder){"nlp", .gpus = 6});
    add_node("a100-1", "NVIDIA-A100-SXM4-80GB", 3, (struct node_holder){"nlp", .gpus = 5});
    add_node("h100-1", "H100", 0, (struct node_holder){"vision", .gpus = 8});
    add_node("h100-2", "H100", 0, (struct node_holder){"speech", 5, .until = SCENE_NOW + HOUR});
    add_node("h100-3", "H100", 0, (struct node_holder){"serving", 1, .outside = true});
    ARRAY_PUSH(&scene.view.summary.survey.teams, {xstrdup("vision"), .used = 16 * AMOUNT_UNIT,
                                                  .guarantee = 8 * AMOUNT_UNIT, .limit = -1});
    field_set(json_array_get(scene.jobs, 1), "spec.template.spec.nodeSelector",
              json_pack("{ss}", "nvidia.com/gpu.product", "NVIDIA-H100-80GB-HBM3"));
    ask(why_answer, "train", OUTPUT_TEXT);
    assert_contains(printed(), "for 1 pod with 8 H100.");
    assert_contains(printed(), "\n                  vision uses 16 GPUs; 8 guaranteed\n");
    assert_contains(printed(), "  Reserved        3 nodes are kept for it:\n"
                               "                  h100-1  vision/vit    8 GPUs  end unknown\n"
                               "                  h100-2  team speech   5 GPUs  ends ~11:00\n"
                               "                  h100-3  team serving  1 GPU   outside the queue\n"
                               "  Free now        5 A100 (at most 3 on a node)\n");
    ask(status_answer, NULL, OUTPUT_TEXT);
    assert_contains(printed(), "train  Waiting    1  8 H100  42m");
}

TEST(why_suggests_a_class_that_others_in_the_queue_use)
{
    json_t *job = scene_job(&scene, "rush", 1, MINUTE);
    queued_job_annotate(job, MUSTER_PREFIX "priority-class", "urgent");
    scene_list(&scene, job, GANG_RUNNING)->standing.priority = 10;
    ask(why_answer, "eval", OUTPUT_JSON);
    assert_contains(printed(), "\"muster set eval -n vision --priority-class=urgent\"");
}

TEST(why_says_how_to_correct_a_mistyped_class)
{
    struct gang_report *gang = scene_list(&scene, scene_job(&scene, "typo", 1, 0), GANG_BLOCKED);
    gang->standing.reason = REASON_INVALID;
    gang->standing.message = xstrdup("PriorityClass \"urgnt\" does not exist");
    ask(why_answer, "typo", OUTPUT_TEXT);
    assert_contains(printed(),
                    "another class:\n  muster set typo -n vision --priority-class=CLASS");
}

TEST(a_pattern_names_all_that_it_matches_and_why_takes_the_first_that_waits)
{
    assert_int_equal(ask(status_answer, "*i*", OUTPUT_TEXT), EXIT_OK);
    assert_contains(printed(), "\nvit ");
    assert_contains(printed(), "\ntrain ");
    assert_null(strstr(printed(), "\neval "));
    assert_int_equal(ask(why_answer, "*i*", OUTPUT_TEXT), EXIT_OK);
    assert_contains(printed(), "vision/train has waited");
    assert_int_equal(ask(status_answer, "lr-*", OUTPUT_TEXT), EXIT_FAILED);
}

static void expect_valid_command(const char *line)
{
    char *copy = xstrdup(line), *rest = copy;
    const char *words[8] = {0};
    for (size_t i = 0; rest && i + 1 < COUNT_OF(words); i++)
        words[i] = strsep(&rest, " ");
    const struct command *command = command_of_line(words + 1);
    struct syntax syntax = command_syntax(command);
    struct arguments arguments;
    struct error error = {"wrong operands"};
    if (!arguments_parse(words + 1, &syntax, &arguments, &error) || !command ||
        arguments.operands.count > command->most_operands)
        fail_now("%s: %s", line, error.text);
    arguments_free(&arguments);
    free(copy);
}

TEST(every_reason_has_advice_whose_commands_exist)
{
    scene_settle(&scene);
    struct row row = scene.view.rows.items[1];
    for (int blocked = 0; blocked <= 1; blocked++) {
        for (enum reason reason = REASON_NONE; reason <= REASON_TAKEN_BACK; reason++) {
            row.gang.standing.state = blocked ? GANG_BLOCKED : GANG_WAITING;
            row.gang.standing.reason = reason;
            struct advice advice = advise(&scene.view, &row, "muster");
            assert_true(*advice.outlook && advice.steps.count);
            ARRAY_EACH (step, &advice.steps) {
                if (!text_starts_with(step->command, "kubectl describe jobs/train -n vision"))
                    expect_valid_command(step->command);
            }
            advice_free(&advice);
        }
    }
}

TEST(a_command_to_copy_holds_nothing_that_a_shell_would_run)
{
    scene_settle(&scene);
    struct row row = scene.view.rows.items[1];
    row.gang.name = "a;$(b)";
    struct advice advice = advise(&scene.view, &row, "muster");
    require(advice.steps.count);
    assert_string_equal(advice.steps.items[0].command,
                        "muster set NAME -n vision --priority-class=CLASS");
    advice_free(&advice);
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

TEST(why_answers_for_every_sort_of_job)
{
    static const struct {
        const char *name;
        enum output_format output;
        const char *says;
    } rows[] = {
        {"eval", OUTPUT_TEXT, "It is number 2 in vision."},
        {"eval", OUTPUT_TEXT, "\n  muster set eval -n vision --priority-class=CLASS\n"},
        {"new", OUTPUT_TEXT, "  Ahead    2      train, eval\n"},
        {"new", OUTPUT_JSON, "\"ahead\": [\n        \"train\",\n        \"eval\"\n    ]"},
        {"vit", OUTPUT_TEXT, "is Running, admitted 3h20m ago after a wait of 20h40m, as 2 pods"},
        {"vit", OUTPUT_TEXT, "  Evicted         1 time; last: 1 of 2 pods was not bound in time\n"},
        {"train", OUTPUT_YAML, "ok: false"},
        {"done", OUTPUT_TEXT, "vision/done has finished: it succeeded.\n"},
        {"done", OUTPUT_JSON, "\"state\": null,\n    \"reason\": \"Finished\""},
        {"plain", OUTPUT_TEXT, "vision/plain is not queued.\nA workload is queued only"},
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
        ON_BUSY_QUEUE(why_names_the_teams_on_its_nodes_and_what_is_free),
        ON_BUSY_QUEUE(why_suggests_a_class_that_others_in_the_queue_use),
        ON_BUSY_QUEUE(why_says_how_to_correct_a_mistyped_class),
        ON_BUSY_QUEUE(a_pattern_names_all_that_it_matches_and_why_takes_the_first_that_waits),
        ON_BUSY_QUEUE(every_reason_has_advice_whose_commands_exist),
        ON_BUSY_QUEUE(a_command_to_copy_holds_nothing_that_a_shell_would_run),
        ON_BUSY_QUEUE(a_group_shares_a_line_but_never_in_json),
        ON_BUSY_QUEUE(only_like_jobs_with_like_names_share_a_line),
        ON_BUSY_QUEUE(filters_choose_rows_and_keep_their_positions),
        ON_BUSY_QUEUE(unlike_pods_show_their_sum_even_if_it_divides),
        ON_BUSY_QUEUE(the_longest_of_everything_fits_80_columns),
        ON_BUSY_QUEUE(colour_comes_from_the_state_and_never_from_a_name),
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
