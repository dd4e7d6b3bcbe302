#include "cli/present.h"
#include "cli/why/advice.h"
#include "kube/json.h"
#include "kube/names.h"
#include "tests/unit/busy_queue.h"
#include "tests/unit/queued_job.h"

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

TEST(advice_on_a_replica_names_its_set_and_never_a_requeue)
{
    scene_settle(&scene);
    struct row row = scene.view.rows.items[1];
    row.gang.name = "serve-1";
    row.gang.kind = "LeaderWorkerSet";
    row.replica_of = "serve";
    for (enum reason reason = REASON_NONE; reason <= REASON_TAKEN_BACK; reason++) {
        row.gang.standing.reason = reason;
        struct advice advice = advise(&scene.view, &row, "muster");
        ARRAY_EACH (step, &advice.steps) {
            assert_null(strstr(step->command, "serve-1"));
            assert_null(strstr(step->command, "requeue"));
            if (text_starts_with(step->command, "muster cancel serve "))
                assert_contains(step->purpose, "all its replicas");
        }
        advice_free(&advice);
    }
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

TEST(a_pattern_may_match_several_kinds_and_a_name_may_not)
{
    scene_settle(&scene);
    struct gang_report *running = &scene.view.rows.items[0].gang;
    running->kind = "JobSet";
    running->name = "train";
    assert_int_equal(ask(why_answer, "tr*", OUTPUT_TEXT), EXIT_OK);
    assert_contains(printed(), "vision/train has waited");
    assert_int_equal(ask(why_answer, "train", OUTPUT_TEXT), EXIT_FAILED);
    assert_contains(text_string(&console.err), "could be JobSet/train or Job/train");
}

TEST(why_does_not_guess_between_namespaces)
{
    scene_next_namespace(&scene, "speech");
    scene_job(&scene, "train", 1, HOUR);
    assert_int_equal(ask(why_answer, "train", OUTPUT_TEXT), EXIT_FAILED);
    assert_contains(text_string(&console.err), "both speech and vision");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BUSY_QUEUE(why_gives_the_heads_checks),
        ON_BUSY_QUEUE(why_names_the_teams_on_its_nodes_and_what_is_free),
        ON_BUSY_QUEUE(why_suggests_a_class_that_others_in_the_queue_use),
        ON_BUSY_QUEUE(why_says_how_to_correct_a_mistyped_class),
        ON_BUSY_QUEUE(a_pattern_names_all_that_it_matches_and_why_takes_the_first_that_waits),
        ON_BUSY_QUEUE(every_reason_has_advice_whose_commands_exist),
        ON_BUSY_QUEUE(a_command_to_copy_holds_nothing_that_a_shell_would_run),
        ON_BUSY_QUEUE(advice_on_a_replica_names_its_set_and_never_a_requeue),
        ON_BUSY_QUEUE(why_answers_for_every_sort_of_job),
        ON_BUSY_QUEUE(a_pattern_may_match_several_kinds_and_a_name_may_not),
        ON_BUSY_QUEUE(why_does_not_guess_between_namespaces),
    };
    return cmocka_run_group_tests_name("cli answers", tests, NULL, NULL);
}
