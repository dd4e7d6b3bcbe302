#include "controller/metrics/page.h"

#include <inttypes.h>
#include <string.h>

static void begin(struct metrics_page *page, const char *name, const char *help, const char *type)
{
    page->metric = name;
    text_printf(page->text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void metric_begin_gauge(struct metrics_page *page, const char *name, const char *help)
{
    begin(page, name, help, "gauge");
}

void metric_begin_counter(struct metrics_page *page, const char *name, const char *help)
{
    begin(page, name, help, "counter");
}

static void add_escaped(struct text *text, const char *value)
{
    for (; *value; value++) {
        if (strchr("\\\"\n", *value))
            text_add(text, "\\");
        text_append(text, *value == '\n' ? "n" : value, 1);
    }
}

void metric_sample(struct metrics_page *page, const char *const *labels, double value)
{
    bool is_open = false;
    text_add(page->text, page->metric);
    for (; labels && labels[0]; labels += 2) {
        if (!labels[1])
            continue;
        text_printf(page->text, "%c%s=\"", is_open ? ',' : '{', labels[0]);
        add_escaped(page->text, labels[1]);
        text_add(page->text, "\"");
        is_open = true;
    }
    text_printf(page->text, "%s %.15g\n", is_open ? "}" : "", value);
}

void metric_gauge(struct metrics_page *page, const char *name, const char *help, double value)
{
    metric_begin_gauge(page, name, help);
    metric_sample(page, NULL, value);
}

void metric_counter(struct metrics_page *page, const char *name, const char *help, uint64_t value)
{
    metric_begin_counter(page, name, help);
    metric_sample(page, NULL, (double)value);
}

double in_seconds(duration_t duration)
{
    return (double)duration / SECOND;
}

void histogram_observe(struct histogram *histogram, const duration_t bounds[HISTOGRAM_BOUNDS],
                       duration_t value)
{
    size_t bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && value > bounds[bucket])
        bucket++;
    histogram->counts[bucket]++;
    histogram->seconds += in_seconds(MAX_OF(value, 0));
}

void metric_histogram(struct metrics_page *page, const char *name, const char *help,
                      const struct histogram *histogram, const duration_t bounds[HISTOGRAM_BOUNDS])
{
    begin(page, name, help, "histogram");
    uint64_t count = 0;
    for (size_t i = 0; i < HISTOGRAM_BOUNDS; i++) {
        count += histogram->counts[i];
        text_printf(page->text, "%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, in_seconds(bounds[i]),
                    count);
    }
    count += histogram->counts[HISTOGRAM_BOUNDS];
    text_printf(page->text, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, count);
    text_printf(page->text, "%s_sum %.15g\n%s_count %" PRIu64 "\n", name, histogram->seconds, name,
                count);
}
