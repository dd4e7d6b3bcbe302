/* Prometheus's text format. A metric is begun once, and then all its samples follow. */
#ifndef MUSTER_CONTROLLER_METRICS_PAGE_H
#define MUSTER_CONTROLLER_METRICS_PAGE_H

#include "base/instant.h"
#include "base/text.h"

struct metrics_page {
    struct text *text;
    const char *metric; /* the latest that was begun */
};

/* Names and values in turn. A label whose value is NULL is left out. */
#define LABELS(...) ((const char *const[]){__VA_ARGS__, NULL})

void metric_begin_gauge(struct metrics_page *page, const char *name, const char *help);
void metric_begin_counter(struct metrics_page *page, const char *name, const char *help);

/* `labels` may be NULL. */
void metric_sample(struct metrics_page *page, const char *const *labels, double value);

/* Whole metrics of one sample. */
void metric_gauge(struct metrics_page *page, const char *name, const char *help, double value);
void metric_counter(struct metrics_page *page, const char *name, const char *help, uint64_t value);

double in_seconds(duration_t duration);

enum {
    HISTOGRAM_BOUNDS = 12
};

/* Zeroed is empty. Each histogram is always given the same ascending bounds. */
struct histogram {
    uint64_t counts[HISTOGRAM_BOUNDS + 1]; /* not cumulative */
    double seconds;
};

void histogram_observe(struct histogram *histogram, const duration_t bounds[HISTOGRAM_BOUNDS],
                       duration_t value);
void metric_histogram(struct metrics_page *page, const char *name, const char *help,
                      const struct histogram *histogram, const duration_t bounds[HISTOGRAM_BOUNDS]);

#endif
