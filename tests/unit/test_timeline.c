#include "tests/unit/unit.h"

#include "cli/simulation/timeline.h"

#define AT(seconds) (TRACE_ORIGIN + (instant_t)((seconds) * (double)SECOND))

/* A step is a second. `evicted` runs 0-10.5 and 100-200, `urgent` between them, `huge` never. */
TEST(each_step_holds_the_mean_over_its_time)
{
    static const char jobs[] = "name,namespace,submit,duration,gpus\n"
                               "evicted,x,0,100,6\nhuge,x,0,1,99\nurgent,y,5,89.5,3\n";
    struct trace trace;
    struct error error;
    require(trace_parse(jobs, strlen(jobs), &trace, &error));
    struct fate fates[] = {{.ended = AT(200)}, {0}, {.ended = AT(100)}};
    struct run runs[] = {{0, AT(0), AT(10.5)}, {2, AT(10.5), AT(100)}, {0, AT(100), AT(200)}};
    struct replay replay = {fates, 3, .runs = {runs, 3, 3}, .first_submission = AT(0),
                            .last_end = AT(200)};
    struct timeline timeline = timeline_build(&trace, &replay, 8);
    static const struct {
        size_t step;
        double in_use;
        double share_of_y;
        double waiting_jobs;
        double waiting_gpus;
    } rows[] = {{0, 6, 0, 0, 0},
                {7, 6, 0, 1, 3},
                {10, 4.5, 100 / 3.0, 1, 4.5},
                {50, 3, 100, 1, 6},
                {199, 6, 0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        size_t step = rows[i].step;
        assert_float_equal(chart_total(&timeline.in_use, step), rows[i].in_use, 1e-4);
        assert_float_equal(timeline.shares.series.items[1].values[step], rows[i].share_of_y, 1e-4);
        assert_float_equal(chart_total(&timeline.waiting_jobs, step), rows[i].waiting_jobs, 1e-4);
        assert_float_equal(chart_total(&timeline.waiting_gpus, step), rows[i].waiting_gpus, 1e-4);
    }
    timeline_free(&timeline);
    trace_free(&trace);
}

TEST(a_chart_stacks_its_series_under_round_marks)
{
    struct chart chart = {
        .title = "GPU-hours", .from = AT(0), .to = AT(0) + 2 * DAY, .steps = 2, .dated = true};
    chart_add_series(&chart, "small")[1] = 10;
    double *large = chart_add_series(&chart, "large");
    large[0] = 20;
    large[1] = 30;
    struct palette palette = palette_for(&chart);
    struct page page = {0};
    chart_draw(&chart, &palette, &page);
    const char *html = text_string(&page.html);
    assert_contains(html, "<path fill=\"#e69f00\" d=\"M64 204V112.0H492.0V20.0H920.0V204Z\"/>\n"
                          "<path fill=\"#0072b2\" d=\"M64 204V112.0H492.0V66.0H920.0V204Z\"/>");
    assert_contains(html, ">40</text>");
    assert_contains(html, ">2024-01-02</text>");
    text_free(&page.html);
    chart_free(&chart);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_holds_the_mean_over_its_time),
        cmocka_unit_test(a_chart_stacks_its_series_under_round_marks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
