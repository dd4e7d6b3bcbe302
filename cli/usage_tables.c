#include "cli/usage_tables.h"

#include <math.h>

#include "cli/present_gpus.h"
#include "kube/records.h"

enum {
    BAR_WIDTH = 10
};

static void start_table(struct usage_table *into, const struct column *columns, size_t count)
{
    memcpy(into->columns, columns, count * sizeof *columns);
    into->table = (struct table){.columns = into->columns, .column_count = count};
}

static void add_share(struct table *table, const struct console *console, double part, double whole,
                      enum style style)
{
    double share = whole > 0 ? fmin(part / whole, 9.99) : 1;
    char *bar = console ? console_bar(console, llround(share * 1e6), 1000000, BAR_WIDTH) : NULL;
    table_styled_cell(table, style, "%s%s%3.0f%%", bar ? bar : "", bar ? " " : "", share * 100);
    free(bar);
}

const char *total_name(const struct usage_total *total, enum dimension dimension)
{
    if (dimension == BY_POOL)
        return total->pool ? total->pool : "(no pool)";
    if (dimension == BY_SUBMITTER)
        return total->submitter ? total->submitter : "(unknown)";
    return total->ns ? total->ns : "";
}

void totals_table(struct usage_table *into, const struct usage_totals *totals,
                  const struct console *console)
{
    unsigned shown = totals->dimensions;
    const struct column columns[] = {
        {"DAY", .hidden = !(shown & BY_DAY)},
        {"NAMESPACE", .narrowest = 12, .hidden = !(shown & BY_TEAM), .keeps_end = true},
        {"POOL", .narrowest = 9, .hidden = !(shown & BY_POOL), .keeps_end = true},
        {"SUBMITTER", .narrowest = 14, .hidden = !(shown & BY_SUBMITTER), .keeps_end = true},
        {"GPU-HOURS", .align_right = true},
        {"SHARE", .align_right = !console},
    };
    start_table(into, columns, COUNT_OF(columns));
    struct table *table = &into->table;
    ARRAY_EACH (total, totals) {
        table_cell(table, "%s", day_format(total->day).text);
        table_cell(table, "%s", total_name(total, BY_TEAM));
        table_cell(table, "%s", total_name(total, BY_POOL));
        table_cell(table, "%s", total_name(total, BY_SUBMITTER));
        table_cell(table, "%s", hours_format(total->gpu_hours).text);
        add_share(table, console, total->gpu_hours, totals->gpu_hours, STYLE_ACCENT);
    }
}

double budget_spent(const struct team_usage *team, const struct budget_report *budget,
                    instant_t now)
{
    struct usage as_of_now = team->usage;
    as_of_now.as_of = now;
    return usage_spent(&as_of_now, budget->pool, budget->resource, budget->period);
}

static void add_hours(struct table *table, const struct resource *resource, double hours)
{
    if (resource->in_bytes)
        table_cell(table, "%sGi", hours_format(hours / (1 << 30)).text);
    else
        table_cell(table, "%s", hours_format(hours).text);
}

void budgets_table(struct usage_table *into, const struct usage_question *question,
                   const struct console *console)
{
    const struct column columns[] = {
        {"BUDGET OF", .narrowest = 12, .keeps_end = true},
        {"RESOURCE", .narrowest = 14},
        {.heading = "THIS"},
        {"SPENT", .align_right = true},
        {"HOURS", .align_right = true},
        {"USED", .align_right = !console},
    };
    start_table(into, columns, COUNT_OF(columns));
    struct table *table = &into->table;
    ARRAY_EACH (team, question->teams) {
        ARRAY_EACH (budget, &team->queue.budgets) {
            double hours = (double)budget->hours / (double)AMOUNT_UNIT;
            double spent = budget_spent(team, budget, question->view->now);
            table_cell(table, "%s%s%s", team->ns, budget->pool ? " in " : "",
                       budget->pool ? budget->pool : "");
            table_cell(table, "%s", budget->resource->name);
            table_cell(table, "%s", period_name(budget->period));
            add_hours(table, budget->resource, spent);
            add_hours(table, budget->resource, hours);
            add_share(table, console, spent, hours, spent >= hours ? STYLE_BAD : STYLE_ACCENT);
        }
    }
}

void other_teams_table(struct usage_table *into, const struct usage_question *question)
{
    static const struct column columns[] = {
        {.heading = "OTHER TEAM"},
        {"7D GPU-HOURS", .align_right = true},
    };
    start_table(into, columns, COUNT_OF(columns));
    ARRAY_EACH (team, &question->other_teams) {
        table_cell(&into->table, "%s", (*team)->ns);
        table_cell(&into->table, "%s",
                   hours_format(team_recent_gpu_hours(*team, question->view)).text);
    }
}

char *usage_headline(const struct usage_totals *totals, struct days days)
{
    return xasprintf("%s GPU-hours from %s to %s (UTC)", hours_format(totals->gpu_hours).text,
                     day_format(days.first).text, day_format(days.last).text);
}
