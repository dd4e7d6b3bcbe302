#include "cli/status/render.h"

#include <ctype.h>

#include "cli/present.h"
#include "cli/present_gpus.h"
#include "cli/table.h"

static enum gang_state state_of(const struct status_line *line)
{
    return line->rows.items[0]->gang.standing.state;
}

/* 2x8 is two pods with eight each. A folded line adds up its gangs that are in its state. */
static void add_gpus_cell(struct table *table, const struct status_line *line)
{
    amount_t gpus = 0, pods = 0, each = row_gpus_per_pod(line->rows.items[0]);
    ARRAY_EACH (row, &line->rows) {
        const struct standing *standing = &(*row)->gang.standing;
        if (standing->state != state_of(line) || !(*row)->has_verdict ||
            __builtin_add_overflow(gpus, gpus_among(&standing->resources), &gpus))
            continue;
        pods += standing->members;
        each = row_gpus_per_pod(*row) == each ? each : 0;
    }
    if (gpus <= 0) {
        table_cell(table, line->rows.items[0]->has_verdict ? "-" : "?");
        return;
    }
    struct text cell = {0};
    bool alike = pods > 1 && each;
    if (alike)
        text_printf(&cell, "%lldx", (long long)pods);
    char *model = present_row_model(line->rows.items[0]);
    table_cell(table, "%s%s%s%s", text_string(&cell),
               quantity_format(alike ? each : gpus, false).text, model ? " " : "",
               model ? model : "");
    free(model);
    text_free(&cell);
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
        table_styled_cell(table, STYLE_BAD, "%s overdue", present_age(estimate, now).text);
    else
        table_cell(table, "%s ~%s", row_is_admitted(row) ? "ends" : "start",
                   present_time(MAX_OF(estimate, now), now).text);
}

/* For a message whose point would be lost if its end were cut off; else NULL. */
static const char *brief_note(const struct gang_report *gang)
{
    if (gang->standing.state == GANG_BLOCKED)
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
    case REASON_GROUP_LIMIT:
        return "at its group's limit";
    case REASON_HOLD:
        return "on hold";
    case REASON_SUSPENDED:
        return "suspended by a user";
    default:
        return NULL;
    }
}

static void add_gang_note(struct text *note, const struct row *row, bool wide)
{
    const struct gang_report *gang = &row->gang;
    const char *brief = wide ? NULL : brief_note(gang);
    if (!wide && gang->standing.reason == REASON_DEPENDENCY && row->workload) {
        char *names = present_names(&rare_options(&row->workload->options)->after);
        text_printf(note, "after %s", names);
        free(names);
    } else if (brief || gang->standing.message) {
        text_add(note, brief ? brief : gang->standing.message);
    } else if (gang->evictions == 1) {
        text_add(note, "evicted once");
    } else if (gang->evictions) {
        text_printf(note, "evicted %u times", gang->evictions);
    }
}

static void add_count(struct text *note, size_t count, const char *what)
{
    if (!count)
        return;
    text_separate(note, ", ");
    text_printf(note, "%zu %c%s", count, tolower(*what), what + 1);
}

/* Leaves the note empty if its gangs are all in one state, and none has ended. */
static void add_fold_note(struct text *note, const struct status_line *line)
{
    static const enum gang_state order[] = {GANG_BLOCKED,  GANG_RUNNING, GANG_STARTING,
                                            GANG_STOPPING, GANG_WAITING, GANG_HELD};
    size_t counts[COUNT_OF(order)] = {0};
    bool at_limit = false;
    ARRAY_EACH (row, &line->rows) {
        counts[(*row)->gang.standing.state]++;
        at_limit |= (*row)->gang.standing.reason == REASON_GROUP_LIMIT;
    }
    if (counts[state_of(line)] == line->rows.count && !line->succeeded && !line->failed)
        return;
    add_count(note, line->failed, "failed");
    add_count(note, line->succeeded, "done");
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        add_count(note, counts[order[i]], gang_state_name(order[i]));
        if (order[i] == GANG_RUNNING && counts[GANG_RUNNING] && at_limit)
            text_add(note, " (group limit)");
    }
}

static void add_note_cell(struct table *table, const struct status_line *line, bool wide)
{
    struct text note = {0};
    add_fold_note(&note, line);
    if (!note.length)
        add_gang_note(&note, line->rows.items[0], wide);
    table_cell(table, "%s", text_string(&note));
    text_free(&note);
}

static void add_line(struct table *table, const struct status_line *line, instant_t now, bool wide)
{
    const struct row *row = line->rows.items[0];
    const struct gang_report *gang = &row->gang;
    char *nodes = present_names(&gang->nodes);
    table_cell(table, "%s", row->ns);
    if (line->rows.count > 1)
        table_cell(table, "%s (%zu)", line->name,
                   line->rows.count + line->succeeded + line->failed);
    else
        table_cell(table, "%s", line->name);
    table_styled_cell(table, present_state_style(state_of(line)), "%s",
                      gang_state_name(state_of(line)));
    add_number_cell(table, gang->position, gang->position);
    add_gpus_cell(table, line);
    add_time_cell(table, row, now);
    table_cell(table, "%s", gang->kind);
    table_cell(table, "%u/%u", gang->bound, gang->standing.members);
    add_number_cell(table, row->has_priority, gang->standing.priority);
    add_number_cell(table, true, gang->evictions);
    table_cell(table, "%s", gang->submitter ? gang->submitter : "-");
    table_cell(table, "%s", *nodes ? nodes : "-");
    add_note_cell(table, line, wide);
    free(nodes);
}

void status_print_table(const struct view *view, const struct status_lines *lines, bool wide,
                        struct console *console)
{
    const struct column columns[] = {
        {"NAMESPACE", .hidden = view->ns != NULL, .narrowest = 11, .keeps_end = true},
        {"NAME", .narrowest = 16, .keeps_end = true},
        {.heading = "STATE"},
        {"POS", .align_right = true},
        {"GPUS", .narrowest = 12},
        {.heading = "TIME"},
        {"KIND", .hidden = !wide},
        {"BOUND", .hidden = !wide},
        {"PRIORITY", .hidden = !wide, .align_right = true},
        {"EVICTIONS", .hidden = !wide, .align_right = true},
        {"SUBMITTER", .hidden = !wide},
        {"NODES", .hidden = !wide},
        {"NOTE", .narrowest = 16},
    };
    struct table table = TABLE_OF(columns);
    ARRAY_EACH (line, lines)
        add_line(&table, line, view->now, wide);
    table_print(&table, console, wide ? 0 : console->width);
    table_free(&table);
}

/* Without a summary, the queues' own count will do, which knows of no reservations. */
struct gpu_counts status_count_gpus(const struct view *view)
{
    if (view->summary.published)
        return view->summary.survey.gpus;
    const struct gpu_summary *gpus = &view->gpus;
    return (struct gpu_counts){.total = gpus->total,
                               .in_use = gpus->in_use,
                               .free = MAX_OF(gpus->total - gpus->in_use - gpus->down, 0),
                               .down = gpus->down};
}

bool status_print_header(const struct view *view, struct console *console)
{
    struct gpu_counts gpus = status_count_gpus(view);
    if (!*present_data_age(view).text)
        return false;
    gpu_header_print(view, &gpus, console);
    return true;
}
