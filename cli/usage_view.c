#include "cli/usage_view.h"

#include "cli/csv.h"
#include "cli/present_gpus.h"
#include "cli/table.h"
#include "cli/usage_tables.h"
#include "kube/records.h"

/* Frees it. */
static void print_unless_empty(struct table *table, enum output_format format,
                               struct console *console)
{
    if (table->cells.count) {
        table_print(table, console, width_for_table(console, format));
        console_blank_line(console);
    }
    table_free(table);
}

static void print_text(const struct usage_question *question, const struct usage_totals *totals,
                       enum output_format format, struct console *console)
{
    char *headline = usage_headline(totals, question->days);
    console_line(console, "%s", headline);
    console_blank_line(console);
    free(headline);
    struct usage_table each;
    totals_table(&each, totals, console);
    print_unless_empty(&each.table, format, console);
    budgets_table(&each, question, console);
    print_unless_empty(&each.table, format, console);
    other_teams_table(&each, question);
    print_unless_empty(&each.table, format, console);
}

static void print_csv(const struct usage_totals *totals, struct console *console)
{
    const struct column columns[] = {
        {"day", .hidden = !(totals->dimensions & BY_DAY)},
        {"namespace", .hidden = !(totals->dimensions & BY_TEAM)},
        {"pool", .hidden = !(totals->dimensions & BY_POOL)},
        {"submitter", .hidden = !(totals->dimensions & BY_SUBMITTER)},
        {"gpuHours", .align_right = true},
    };
    struct table table = TABLE_OF(columns);
    ARRAY_EACH (total, totals) {
        table_cell(&table, "%s", day_format(total->day).text);
        table_cell(&table, "%s", total->ns ? total->ns : "");
        table_cell(&table, "%s", total->pool ? total->pool : "");
        table_cell(&table, "%s", total->submitter ? total->submitter : "");
        table_cell(&table, "%.4f", total->gpu_hours);
    }
    csv_print(&table, console);
    table_free(&table);
}

static json_t *totals_json(const struct usage_totals *totals)
{
    json_t *items = json_array();
    ARRAY_EACH (total, totals) {
        json_t *item = json_object();
        if (totals->dimensions & BY_DAY)
            json_object_set_new(item, "day", json_string(day_format(total->day).text));
        if (totals->dimensions & BY_TEAM)
            json_object_set_new(item, "namespace", console_string(total->ns));
        if (totals->dimensions & BY_POOL)
            json_object_set_new(item, "pool", console_string(total->pool));
        if (totals->dimensions & BY_SUBMITTER)
            json_object_set_new(item, "submitter", console_string(total->submitter));
        json_object_set_new(item, "gpuHours", hours_json(total->gpu_hours));
        json_array_append_new(items, item);
    }
    return items;
}

static json_t *budgets_json(const struct usage_question *question)
{
    json_t *items = json_array();
    ARRAY_EACH (team, question->teams) {
        ARRAY_EACH (budget, &team->queue.budgets)
            json_array_append_new(
                items, json_pack("{so so so ss so so}", "namespace", console_string(team->ns),
                                 "pool", console_string(budget->pool), "resource",
                                 console_string(budget->resource->name), "period",
                                 period_name(budget->period), "hours",
                                 hours_json((double)budget->hours / (double)AMOUNT_UNIT), "spent",
                                 hours_json(budget_spent(team, budget, question->view->now))));
    }
    return items;
}

static json_t *usage_json(const struct usage_question *question, const struct usage_totals *totals)
{
    json_t *others = json_array();
    ARRAY_EACH (team, &question->other_teams)
        json_array_append_new(
            others, json_pack("{so so}", "namespace", console_string((*team)->ns), "recentGPUHours",
                              hours_json(team_recent_gpu_hours(*team, question->view))));
    return json_pack("{ss ss so so so so}", "since", day_format(question->days.first).text, "until",
                     day_format(question->days.last).text, "gpuHours",
                     hours_json(totals->gpu_hours), "items", totals_json(totals), "budgets",
                     budgets_json(question), "otherTeams", others);
}

void usage_print(const struct usage_question *question, enum output_format format,
                 struct console *console)
{
    struct usage_totals totals =
        usage_add_up(question->teams, question->days, question->dimensions);
    if (output_is_data(format))
        console_data(console, format, usage_json(question, &totals));
    else if (format == OUTPUT_OWN)
        print_csv(&totals, console);
    else
        print_text(question, &totals, format, console);
    ARRAY_FREE(&totals);
}
