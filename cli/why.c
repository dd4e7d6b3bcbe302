/* muster why: one gang's state, its cause, and what would help. */
#include "cli/answers.h"
#include "cli/fetch.h"
#include "cli/present.h"
#include "cli/why/advice.h"
#include "cli/why/render.h"

/* Takes the advice. */
static void add_advice(json_t *item, struct advice advice)
{
    json_t *steps = json_array();
    ARRAY_EACH (step, &advice.steps)
        json_array_append_new(steps, json_pack("{ss so}", "purpose", step->purpose, "command",
                                               console_string(step->command)));
    json_object_set_new(item, "advice", console_string(advice.outlook));
    json_object_set_new(item, "steps", steps);
    advice_free(&advice);
}

/* Adds to an item of `status` what only `why` says. */
static json_t *extend_item(json_t *item, const struct gang_report *gang,
                           const struct strings *ahead, struct advice advice)
{
    json_t *checks = json_pack("{so so so}", "quota", present_check_json(&gang->standing.quota),
                               "nodes", present_check_json(&gang->standing.nodes), "eviction",
                               present_check_json(&gang->eviction));
    json_object_set_new(item, "ahead", present_names_json(ahead));
    json_object_set_new(item, "reservedNodes", present_names_json(&gang->reserved_nodes));
    json_object_set_new(item, "estimateNote", console_string(gang->estimate_note));
    json_object_set_new(item, "checks", checks);
    json_object_set_new(item, "lastSetback", console_string(gang->last_setback));
    add_advice(item, advice);
    return item;
}

static void explain_row(const struct question *question, const struct row *row,
                        struct console *console)
{
    if (!output_is_data(question->output)) {
        why_print(question->view, row, console);
        return;
    }
    struct strings ahead = why_names_ahead(question->view, row);
    console_data(console, question->output,
                 extend_item(present_row_json(row), &row->gang, &ahead,
                             advise(question->view, row, console->program)));
    present_freshness(question->view, question->output, console);
    strings_free(&ahead);
}

static void explain_bystander(const struct bystander *bystander, enum output_format output,
                              struct console *console)
{
    if (output_is_data(output))
        console_data(console, output,
                     extend_item(present_bystander_json(bystander), &(struct gang_report){0},
                                 &(struct strings){0},
                                 advise_bystander(bystander, console->program)));
    else
        why_print_bystander(bystander, console);
}

/* Of a workload's replicas, or of a pattern's matches, the first that waits says most. False if the
 * name is ambiguous. */
static bool find_row(const struct view *view, const struct target *target, const struct row **found,
                     struct console *console)
{
    *found = NULL;
    ARRAY_EACH (row, &view->rows) {
        if (!target_matches_row(target, row))
            continue;
        const struct row *first = *found;
        bool is_second_of_a_name = first && !is_pattern(target->name);
        if (is_second_of_a_name && first->ns != row->ns) {
            console_warn(console, "\"%s\" is in both %s and %s; choose with -n", target->name,
                         first->ns, row->ns);
            return false;
        }
        if (is_second_of_a_name && !text_equal(first->gang.kind, row->gang.kind)) {
            console_warn(console, "\"%s\" could be %s/%s or %s/%s; write one of those",
                         target->name, first->gang.kind, first->gang.name, row->gang.kind,
                         row->gang.name);
            return false;
        }
        if (!first || (row_is_admitted(first) && !row_is_admitted(row)))
            *found = row;
    }
    return true;
}

enum exit_code why_answer(const struct question *question, struct console *console)
{
    const struct target *target = &question->targets.items[0];
    const struct row *found;
    if (!find_row(question->view, target, &found, console))
        return EXIT_FAILED;
    const struct bystander *bystander = target_bystander(target, question->view);
    if (found) {
        explain_row(question, found, console);
    } else if (bystander) {
        explain_bystander(bystander, question->output, console);
    } else {
        target_warn_missing(target, question->view, console);
        return EXIT_FAILED;
    }
    return EXIT_OK;
}

static enum exit_code run_why(const struct arguments *arguments, struct console *console)
{
    struct cluster cluster;
    struct view view = {0};
    struct question question = {0};
    struct error error;
    struct fetch_plan plan = fetch_plan_for(arguments);
    plan.with_nodes = true;
    enum exit_code code = EXIT_FAILED;
    if (!cluster_open(&cluster, arguments, &error) ||
        !fetch_view_from(&view, &cluster, &plan, &error))
        console_warn(console, "%s", error.text);
    else if (question_complete(&question, &view, arguments, console))
        code = why_answer(&question, console);
    else
        code = EXIT_USAGE;
    ARRAY_FREE(&question.targets);
    view_free(&view);
    cluster_close(&cluster);
    return code;
}

const struct command why_command = {
    .name = "why",
    .section = SECTION_LOOKING,
    .operands = "NAME",
    .fewest_operands = 1,
    .most_operands = 1,
    .completes = COMPLETE_JOBS,
    .summary = "Explain why a gang waits, and what would help",
    .description = "It says when the gang should start, who is ahead of it, whether quota and "
                   "nodes suffice, which teams hold the nodes that are reserved for it, and "
                   "whether it can evict others. It ends with commands that would help; a word "
                   "in capitals is for you to fill in.",
    .examples = {{"why train", "a workload in your namespace"},
                 {"why jobset/train -n vision", "one of a certain kind, in another"},
                 {"why 'lr-*'", "the first of a sweep that waits"},
                 {"why train -o json", "for a script"}},
    .run = run_why,
};
