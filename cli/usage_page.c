#include "cli/page/chart.h"
#include "cli/usage_tables.h"

static double *series_named(struct chart *chart, const char *name)
{
    ARRAY_EACH (series, &chart->series) {
        if (text_equal(series->name, name))
            return series->values;
    }
    return chart_add_series(chart, name);
}

static void add_chart(struct page *page, const struct usage_question *question,
                      enum dimension dimension, const char *title)
{
    struct days days = question->days;
    struct usage_totals daily = usage_add_up(question->teams, days, dimension | BY_DAY);
    struct chart chart = {.title = title,
                          .from = days.first * DAY,
                          .to = (days.last + 1) * DAY,
                          .steps = (size_t)(days.last - days.first) + 1,
                          .dated = true};
    ARRAY_EACH (total, &daily)
        series_named(&chart, total_name(total, dimension))[total->day - days.first] =
            total->gpu_hours;
    struct palette palette = palette_for(&chart);
    chart_draw(&chart, &palette, page);
    chart_free(&chart);
    ARRAY_FREE(&daily);
}

/* Frees it. The title may be NULL. */
static void add_unless_empty(struct page *page, const char *title, struct table *table)
{
    if (table->cells.count && title)
        page_element(page, "h2", title);
    if (table->cells.count)
        page_table(page, table);
    table_free(table);
}

static void add_dimension(struct page *page, const struct usage_question *question,
                          enum dimension dimension, const char *title)
{
    struct usage_totals totals = usage_add_up(question->teams, question->days, dimension);
    bool says_something = false;
    ARRAY_EACH (total, &totals)
        says_something |= total->ns || total->pool || total->submitter;
    if (says_something) {
        struct usage_table each;
        add_chart(page, question, dimension, title);
        totals_table(&each, &totals, NULL);
        add_unless_empty(page, NULL, &each.table);
    }
    ARRAY_FREE(&totals);
}

static void add_introduction(struct page *page, const struct usage_question *question)
{
    struct usage_totals totals = usage_add_up(question->teams, question->days, 0);
    instant_t until = MAX_OF(counted_until(question->view), question->teams->changed);
    char *headline = usage_headline(&totals, question->days);
    char *paragraph = xasprintf("%s, counted up to %.16sZ.", headline, instant_format(until).text);
    page_element(page, "p", until ? paragraph : headline);
    ARRAY_EACH (warning, &question->view->warnings)
        page_element(page, "p", *warning);
    free(paragraph);
    free(headline);
    ARRAY_FREE(&totals);
}

bool usage_save_page(const struct usage_question *question, const char *path, struct error *error)
{
    struct page page = page_begin("Muster usage");
    struct usage_table each;
    add_introduction(&page, question);
    add_dimension(&page, question, BY_TEAM, "GPU-hours a day, by team");
    budgets_table(&each, question, NULL);
    add_unless_empty(&page, "Budgets, in the periods that are running", &each.table);
    add_dimension(&page, question, BY_POOL, "GPU-hours a day, by pool");
    add_dimension(&page, question, BY_SUBMITTER, "GPU-hours a day, by submitter");
    other_teams_table(&each, question);
    add_unless_empty(&page, "Other teams", &each.table);
    return page_save(&page, path, error);
}
