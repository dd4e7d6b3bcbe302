#include "cli/queues_view.h"

#include <stdio.h>

#include "cli/present.h"
#include "cli/present_gpus.h"
#include "cli/table.h"

enum {
    USUAL_WIDTH = 80, /* for the bars to suit, where there is no terminal */
    SHORTEST_BAR = 4,
    LONGEST_BAR = 16,
    WAITING_WIDTH = 12,
    OTHER_COLUMNS_WIDTH = 55, /* all but the two names and what is used, with the gaps */
};

static bool is_asked_for(const struct queues_question *question, const struct team_survey *team)
{
    return (!question->ns || text_equal(team->ns, question->ns)) &&
           (!question->pool || text_equal(team->pool, question->pool));
}

/* A full bar is its limit, or else all that there is. */
static amount_t full_bar(const struct survey *survey, const struct team_survey *team)
{
    amount_t all = team->pool ? 0 : survey->gpus.total;
    ARRAY_EACH (pool, &survey->pools) {
        if (text_equal(pool->name, team->pool))
            all = MAX_OF(all, pool->gpus.total);
    }
    return team->limit >= 0 ? team->limit : all;
}

struct layout {
    size_t rows;
    bool has_pools;
    size_t bar;
    int digits; /* of what is used */
};

static struct layout choose_layout(const struct queues_question *question, size_t width)
{
    struct layout layout = {0};
    size_t longest_ns = strlen("NAMESPACE");
    size_t longest_pool = strlen("POOL");
    ARRAY_EACH (team, &question->view->summary.survey.teams) {
        if (!is_asked_for(question, team))
            continue;
        layout.rows++;
        layout.has_pools |= team->pool != NULL;
        layout.digits = MAX_OF(layout.digits, snprintf(NULL, 0, "%lld", whole_gpus(team->used)));
        longest_ns = MAX_OF(longest_ns, strlen(team->ns));
        longest_pool = MAX_OF(longest_pool, team->pool ? strlen(team->pool) : 0);
    }
    size_t taken = OTHER_COLUMNS_WIDTH + longest_ns + (layout.has_pools ? longest_pool : 0) +
                   (size_t)layout.digits;
    size_t line = width ? width : USUAL_WIDTH;
    size_t room = question->output == OUTPUT_WIDE ? LONGEST_BAR : line - MIN_OF(line, taken);
    layout.bar = MIN_OF(MAX_OF(room, SHORTEST_BAR), LONGEST_BAR);
    return layout;
}

static void add_bound(struct table *table, amount_t gpus)
{
    if (gpus >= 0)
        table_cell(table, "%lld", whole_gpus(gpus));
    else
        table_cell(table, "-");
}

static void add_waiting(struct table *table, const struct team_survey *team, instant_t now)
{
    char *long_form = xasprintf("%lld (%u job%s)", whole_gpus(team->waiting), team->waiting_gangs,
                                text_plural(team->waiting_gangs));
    if (!team->waiting_gangs)
        table_cell(table, "-");
    else if (strlen(long_form) <= WAITING_WIDTH)
        table_cell(table, "%s", long_form);
    else
        table_cell(table, "%lld (%u)", whole_gpus(team->waiting), team->waiting_gangs);
    table_cell(table, "%s", team->oldest ? present_age(team->oldest, now).text : "-");
    free(long_form);
}

static void add_team(struct table *table, const struct queues_question *question,
                     const struct team_survey *team, const struct layout *layout,
                     const struct console *console)
{
    char *bar =
        console_bar(console, whole_gpus(team->used),
                    whole_gpus(full_bar(&question->view->summary.survey, team)), layout->bar);
    bool borrows = team->guarantee >= 0 && team->used > team->guarantee;
    table_cell(table, "%s", team->ns);
    table_cell(table, "%s", team->pool ? team->pool : "(all)");
    table_styled_cell(table, borrows ? STYLE_WARNING : STYLE_ACCENT, "%s %*lld", bar,
                      layout->digits, whole_gpus(team->used));
    add_bound(table, team->guarantee);
    add_bound(table, team->limit);
    add_waiting(table, team, question->view->now);
    table_cell(table, "%s",
               team->as_of ? hours_format(team_recent_gpu_hours(team, question->view)).text : "-");
    table_cell(table, "%u", team->running_gangs);
    free(bar);
}

static void print_paused(const struct queues_question *question, struct console *console)
{
    struct strings paused = {0};
    ARRAY_EACH (team, &question->view->summary.survey.teams) {
        if (team->paused && is_asked_for(question, team) && !strings_contain(&paused, team->ns))
            strings_add(&paused, team->ns);
    }
    char *names = present_names(&paused);
    if (paused.count)
        console_line(console, "Paused: %s.", names);
    free(names);
    strings_free(&paused);
}

bool queues_print(const struct queues_question *question, struct console *console)
{
    size_t width = width_for_table(console, question->output);
    struct layout layout = choose_layout(question, width);
    if (!layout.rows)
        return false;
    const struct column columns[] = {
        {"NAMESPACE", .narrowest = 9, .keeps_end = true},
        {"POOL", .narrowest = 7, .hidden = !layout.has_pools, .keeps_end = true},
        {.heading = "USED"},
        {"GUARANTEE", .align_right = true},
        {"LIMIT", .align_right = true},
        {.heading = "WAITING"},
        {"OLDEST", .align_right = true},
        {"7D GPU-H", .align_right = true},
        {"RUNNING JOBS", .align_right = true, .hidden = question->output != OUTPUT_WIDE},
    };
    struct table table = TABLE_OF(columns);
    ARRAY_EACH (team, &question->view->summary.survey.teams) {
        if (is_asked_for(question, team))
            add_team(&table, question, team, &layout, console);
    }
    table_print(&table, console, width);
    table_free(&table);
    print_paused(question, console);
    return true;
}

static json_t *bound_json(amount_t gpus)
{
    return gpus >= 0 ? json_integer(whole_gpus(gpus)) : json_null();
}

static json_t *team_json(const struct team_survey *team, const struct view *view)
{
    return json_pack(
        "{so so sI so so sI sI sI so so sb}", "namespace", console_string(team->ns), "pool",
        console_string(team->pool), "used", whole_gpus(team->used), "guarantee",
        bound_json(team->guarantee), "limit", bound_json(team->limit), "waiting",
        whole_gpus(team->waiting), "waitingJobs", (json_int_t)team->waiting_gangs, "runningJobs",
        (json_int_t)team->running_gangs, "oldest", instant_or_null(team->oldest), "recentGPUHours",
        team->as_of ? hours_json(team_recent_gpu_hours(team, view)) : json_null(), "paused",
        team->paused);
}

json_t *queues_json(const struct queues_question *question)
{
    json_t *items = json_array();
    ARRAY_EACH (team, &question->view->summary.survey.teams) {
        if (is_asked_for(question, team))
            json_array_append_new(items, team_json(team, question->view));
    }
    json_t *pools = json_array();
    ARRAY_EACH (pool, &question->view->summary.survey.pools)
        json_array_append_new(pools, json_pack("{so sI so}", "name", console_string(pool->name),
                                               "nodes", (json_int_t)pool->nodes, "gpus",
                                               gpu_counts_json(&pool->gpus)));
    return json_pack("{so so so}", "gpus", gpu_counts_json(&question->view->summary.survey.gpus),
                     "pools", pools, "items", items);
}
