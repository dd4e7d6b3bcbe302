#include "cli/simulation/report.h"

#include "cli/simulation/timeline.h"

static void add_charts(struct page *page, const struct results *results)
{
    struct timeline timeline =
        timeline_build(results->trace, results->replay, results->statistics.gpus);
    struct palette palette = palette_for(&timeline.in_use);
    chart_draw(&timeline.in_use, &palette, page);
    chart_draw(&timeline.shares, &palette, page);
    chart_draw(&timeline.waiting_jobs, &palette, page);
    chart_draw(&timeline.waiting_gpus, &palette, page);
    timeline_free(&timeline);
}

bool report_save(const struct results *results, const char *settings, const char *path,
                 struct error *error)
{
    struct page page = page_begin("Muster simulation");
    char *headline = summary_headline(results);
    page_element(&page, "p", headline);
    page_element(&page, "code", settings);
    free(headline);
    add_charts(&page, results);
    struct sections sections = summary_sections(results);
    ARRAY_EACH (section, &sections) {
        page_element(&page, "h2", section->title);
        page_table(&page, &section->table);
    }
    sections_free(&sections);
    page_element(&page, "p",
                 "Flow is the time from submission to end. Slowdown is flow over run time, where a "
                 "run counts as 10 seconds or more. Use is the part of the whole cluster that "
                 "finished runs took.");
    return page_save(&page, path, error);
}
