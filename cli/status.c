/* muster status: a row for each gang. */
#include "cli/answers.h"
#include "cli/present.h"
#include "cli/table.h"
#include "kube/annotations.h"

struct selection {
    ARRAY_FIELDS(const struct row *);
};

static bool is_named(const struct question *question, const struct row *row)
{
    ARRAY_EACH (target, &question->targets) {
        if (target_matches(target, row->gang.kind, row->gang.name))
            return true;
    }
    return false;
}

static bool check_found(const struct view *view, const struct target *target,
                        struct console *console)
{
    ARRAY_EACH (row, &view->rows) {
        if (target_matches(target, row->gang.kind, row->gang.name))
            return true;
    }
    const struct bystander *bystander = target_bystander(target, view);
    if (bystander)
        console_warn(console, "%s/%s %s", bystander->ns, bystander->name,
                     present_bystander(bystander));
    else
        target_warn_missing(target, view, console);
    return false;
}

/* 2x8 is two pods with eight each. */
static void add_gpus_cell(struct table *table, const struct row *row)
{
    const struct standing *standing = &row->gang.standing;
    amount_t gpus = 0;
    ARRAY_EACH (entry, &standing->resources)
        gpus += entry->resource->is_gpu ? entry->amount : 0;
    if (!gpus)
        table_cell(table, row->has_verdict ? "-" : "?");
    else if (standing->members > 1 && gpus % (standing->members * AMOUNT_UNIT) == 0)
        table_cell(table, "%ux%s", standing->members,
                   quantity_format(gpus / standing->members, false).text);
    else
        table_cell(table, "%s", quantity_format(gpus, false).text);
}

static void add_number_cell(struct table *table, bool applies, long long number)
{
    if (applies)
        table_cell(table, "%lld", number);
    else
        table_cell(table, "-");
}

static void add_time_cell(struct table *table, const struct row *row, instant_t now)
{
    const struct gang_report *gang = &row->gang;
    instant_t estimate = row_is_admitted(row) ? gang->estimated_end : gang->estimated_start;
    if (!estimate)
        table_cell(table, "%s",
                   present_age(gang->admitted ? gang->admitted : gang->submitted, now).text);
    else if (row_is_admitted(row) && estimate < now)
        table_cell(table, "%s overdue", present_age(estimate, now).text);
    else
        table_cell(table, "%s ~%s", row_is_admitted(row) ? "ends" : "start",
                   present_time(MAX_OF(estimate, now), now).text);
}

/* For a message whose point would be lost if its end were cut off; else NULL. */
static const char *brief_note(const struct gang_report *gang)
{
    if (gang->standing.state != GANG_WAITING)
        return NULL;
    switch (gang->standing.reason) {
    case REASON_NODES:
        return gang->reserved_nodes.count ? "nodes reserved" : NULL;
    case REASON_RESERVED:
        return "room kept for another";
    case REASON_PREEMPTING:
        return "evicting others";
    case REASON_LIMIT:
        return "at the queue's limit";
    case REASON_MAX_RUNNING:
        return "at maxRunning";
    case REASON_BUDGET:
        return "budget spent";
    case REASON_PAUSED:
        return "queue paused";
    default:
        return NULL;
    }
}

static void add_note_cell(struct table *table, const struct gang_report *gang, bool wide)
{
    const char *brief = wide ? NULL : brief_note(gang);
    if (brief || gang->standing.message)
        table_cell(table, "%s", brief ? brief : gang->standing.message);
    else if (gang->evictions)
        table_cell(table, "taken back %u time%s", gang->evictions, text_plural(gang->evictions));
    else
        table_cell(table, "%s", "");
}

static void add_row(struct table *table, const struct row *row, instant_t now, bool wide)
{
    const struct gang_report *gang = &row->gang;
    char *nodes = present_names(&gang->nodes);
    table_cell(table, "%s", row->ns);
    table_cell(table, "%s", gang->name);
    table_cell(table, "%s", gang_state_name(gang->standing.state));
    add_number_cell(table, gang->position, gang->position);
    add_gpus_cell(table, row);
    add_time_cell(table, row, now);
    table_cell(table, "%u/%u", gang->bound, gang->standing.members);
    add_number_cell(table, row->has_priority, gang->standing.priority);
    add_number_cell(table, true, gang->evictions);
    table_cell(table, "%s", gang->submitter ? gang->submitter : "-");
    table_cell(table, "%s", *nodes ? nodes : "-");
    add_note_cell(table, gang, wide);
    free(nodes);
}

static void print_table(const struct question *question, const struct selection *rows,
                        struct console *console)
{
    bool wide = question->output == OUTPUT_WIDE;
    const struct column columns[] = {
        {"NAMESPACE", .hidden = question->view->ns != NULL, .narrowest = 11, .keeps_end = true},
        {"NAME", .narrowest = 16, .keeps_end = true},
        {.heading = "STATE"},
        {"POS", .align_right = true},
        {.heading = "GPUS"},
        {.heading = "TIME"},
        {"BOUND", .hidden = !wide},
        {"PRIORITY", .hidden = !wide, .align_right = true},
        {"EVICTIONS", .hidden = !wide, .align_right = true},
        {"SUBMITTER", .hidden = !wide},
        {"NODES", .hidden = !wide},
        {"NOTE", .narrowest = 16},
    };
    struct table table = TABLE_OF(columns);
    ARRAY_EACH (row, rows)
        add_row(&table, *row, question->view->now, wide);
    table_print(&table, console, wide ? 0 : console->width);
    table_free(&table);
}

static void print_gpus(const struct view *view, struct console *console)
{
    const struct gpu_summary *gpus = &view->gpus;
    if (!gpus->total)
        return;
    amount_t unused = MAX_OF(gpus->total - gpus->in_use - gpus->down, 0);
    console_line(console, "%s GPUs: %s in use, %s free, %s down (counted %s ago)",
                 quantity_format(gpus->total, false).text,
                 quantity_format(gpus->in_use, false).text, quantity_format(unused, false).text,
                 quantity_format(gpus->down, false).text,
                 present_age(view->published, view->now).text);
    console_blank_line(console);
}

/* Points at the first gang that will never start by itself, else at the first that waits. */
static void print_next_step(const struct selection *rows, struct console *console)
{
    const struct row *chosen = rows->items[0];
    ARRAY_EACH (row, rows) {
        if (row_is_admitted(chosen) && !row_is_admitted(*row))
            chosen = *row;
        if ((*row)->gang.standing.state == GANG_BLOCKED) {
            chosen = *row;
            break;
        }
    }
    console_line(console, "%s: %s why %s -n %s",
                 row_is_admitted(chosen) ? "Nothing here waits. For details" : "To learn more",
                 console->program, chosen->gang.name, chosen->ns);
}

static void print_text(const struct question *question, const struct selection *rows,
                       struct console *console)
{
    const struct view *view = question->view;
    if (rows->count) {
        print_gpus(view, console);
        print_table(question, rows, console);
        console_blank_line(console);
    } else if (!question->targets.count) {
        console_line(console, "Nothing is queued in %s%s.", view->ns ? "namespace " : "",
                     view->ns ? view->ns : "any namespace");
    }
    present_freshness(view, question->output, console);
    if (rows->count)
        print_next_step(rows, console);
    else if (!question->targets.count)
        console_line(console, "To queue a Job, create it with the annotation " ANNOTATION_QUEUED
                              ": \"true\".");
}

static void print_data(const struct question *question, const struct selection *rows,
                       struct console *console)
{
    json_t *items = json_array();
    ARRAY_EACH (row, rows)
        json_array_append_new(items, present_row_json(*row));
    console_data(console, question->output, json_pack("{so}", "items", items));
    present_freshness(question->view, question->output, console);
}

enum exit_code status_answer(const struct question *question, struct console *console)
{
    struct selection rows = {0};
    ARRAY_EACH (row, &question->view->rows) {
        if (!question->targets.count || is_named(question, row))
            *ARRAY_ADD(&rows) = row;
    }
    if (output_is_data(question->output))
        print_data(question, &rows, console);
    else
        print_text(question, &rows, console);
    ARRAY_FREE(&rows);

    bool all_found = true;
    ARRAY_EACH (target, &question->targets)
        all_found &= check_found(question->view, target, console);
    return all_found ? EXIT_OK : EXIT_FAILED;
}

static enum exit_code run_status(const struct arguments *arguments, struct console *console)
{
    return answer_from_cluster(status_answer, arguments, console);
}

const struct command status_command = {
    .name = "status",
    .section = SECTION_LOOKING,
    .operands = "[NAME...]",
    .most_operands = SIZE_MAX,
    .summary = "Show what runs and what waits, in order",
    .examples = {{"status", "the queue of your namespace"},
                 {"status -A", "every queue"},
                 {"status -o wide", "with priorities, submitters and nodes"},
                 {"status train -o json", "one gang, for a script"}},
    .run = run_status,
};
