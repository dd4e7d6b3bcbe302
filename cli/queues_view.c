#include "cli/queues_view.h"

#include <math.h>
#include <stdio.h>

#include "base/spelling.h"
#include "cli/present.h"
#include "cli/published.h"
#include "cli/table.h"

enum {
    HEADER_WIDTH = 80,
    USUAL_WIDTH = 80, /* for the bars to suit, where there is no terminal */
    SHORTEST_BAR = 4,
    LONGEST_BAR = 16,
    WAITING_WIDTH = 12,
    OTHER_COLUMNS_WIDTH = 55, /* all but the two names and what is used, with the gaps */
};

struct quantity_text hours_format(double hours)
{
    struct quantity_text text;
    long long whole = llround(fmin(hours, 1e9 - 1));
    if (whole >= 1000000)
        snprintf(text.text, sizeof text.text, "%lld,%03lld,%03lld", whole / 1000000,
                 whole / 1000 % 1000, whole % 1000);
    else if (whole >= 1000)
        snprintf(text.text, sizeof text.text, "%lld,%03lld", whole / 1000, whole % 1000);
    else
        snprintf(text.text, sizeof text.text, "%.*f",
                 whole >= 100 || hours <= 0 ? 0
                 : hours < 1                ? 2
                                            : 1,
                 fmax(hours, 0));
    return text;
}

json_t *hours_json(double hours)
{
    return json_real(round(fmin(hours, 1e30) * 1e4) / 1e4);
}

double team_recent_gpu_hours(const struct team_survey *team, const struct view *view)
{
    duration_t since = team->as_of ? MAX_OF(counted_until(view) - team->as_of, 0) : 0;
    return team->gpu_hours + (double)whole_gpus(team->used) * (double)since / (double)HOUR;
}

static char *gpu_counts_phrase(const struct gpu_counts *gpus)
{
    return xasprintf("%lld GPU%s: %lld in use, %lld free, %lld reserved, %lld down",
                     whole_gpus(gpus->total), text_plural((size_t)whole_gpus(gpus->total)),
                     whole_gpus(gpus->in_use), whole_gpus(gpus->free), whole_gpus(gpus->reserved),
                     whole_gpus(gpus->down));
}

json_t *gpu_counts_json(const struct gpu_counts *gpus)
{
    return json_pack("{sI sI sI sI sI}", "total", whole_gpus(gpus->total), "inUse",
                     whole_gpus(gpus->in_use), "reserved", whole_gpus(gpus->reserved), "free",
                     whole_gpus(gpus->free), "down", whole_gpus(gpus->down));
}

void gpu_header_print(const struct view *view, const struct gpu_counts *gpus,
                      struct console *console)
{
    size_t width = console->width ? MIN_OF(console->width, HEADER_WIDTH) : HEADER_WIDTH;
    struct time_text age = present_data_age(view);
    char *phrase = gpu_counts_phrase(gpus);
    if (gpus->total)
        console_span(console, STYLE_PLAIN, "%-*s  ",
                     (int)(width - MIN_OF(width, strlen(age.text) + 2)), phrase);
    console_span(console, view->daemon == DAEMON_UP ? STYLE_DIM : STYLE_BAD, "%s", age.text);
    console_end_line(console);
    free(phrase);
}

void gpu_totals_print(const struct view *view, const char *pool, struct console *console)
{
    static const struct column columns[] = {{.narrowest = 10}, {0}};
    const struct survey *survey = &view->summary.survey;
    size_t width = width_for_table(console, OUTPUT_TEXT);
    gpu_header_print(view, &survey->gpus, console);
    struct table table = TABLE_OF(columns);
    ARRAY_EACH (each, &survey->pools) {
        if (pool && !text_equal(pool, each->name))
            continue;
        char *phrase = gpu_counts_phrase(&each->gpus);
        table_cell(&table, "  %s", each->name);
        table_cell(&table, "%s", phrase);
        free(phrase);
    }
    table_print(&table, console, width);
    table_free(&table);
}

bool pool_is_known(const struct survey *survey, const char *pool, struct error *error)
{
    struct spelling spelling = {.typed = pool};
    if (!pool)
        return true;
    ARRAY_EACH (each, &survey->pools) {
        if (text_equal(each->name, pool))
            return true;
        spelling_offer(&spelling, each->name);
    }
    if (spelling.nearest)
        return FAIL(error, "there is no pool %s; did you mean %s?", pool, spelling.nearest);
    return FAIL(error, "there is no pool %s", pool);
}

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
