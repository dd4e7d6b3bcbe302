#include "cli/present_gpus.h"

#include <math.h>
#include <stdio.h>

#include "base/spelling.h"
#include "cli/present.h"
#include "cli/table.h"

enum {
    HEADER_WIDTH = 80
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
