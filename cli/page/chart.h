/* Amounts over time, stacked, as SVG in a page. */
#ifndef MUSTER_CLI_PAGE_CHART_H
#define MUSTER_CLI_PAGE_CHART_H

#include "base/instant.h"
#include "cli/page/page.h"

struct series {
    const char *name; /* borrowed */
    double *values;   /* one for each step; none is negative */
};

struct chart {
    const char *title; /* with the unit */
    instant_t from;
    instant_t to; /* later than `from` */
    size_t steps; /* equal parts of that time; at least 1 */
    bool dated;   /* mark the time with dates in UTC, not with the time since `from` */
    double ceiling;
    const char *ceiling_name; /* if set, a dashed line is drawn at the ceiling */
    ARRAY(struct series) series;
};

/* Returns its values, all zero. */
double *chart_add_series(struct chart *chart, const char *name);

/* Raises a series by `amount` from `start` to `end`; a step that is covered in part, in part. */
void chart_spread(struct chart *chart, size_t series, instant_t start, instant_t end,
                  double amount);
double chart_total(const struct chart *chart, size_t step);
void chart_free(struct chart *chart);

enum {
    PALETTE_SIZE = 7
};

/* The series that have a colour of their own; the rest are drawn as one. Charts can share it. */
struct palette {
    const char *names[PALETTE_SIZE];
    size_t count;
};

/* The chart's largest series, whose names it borrows. */
struct palette palette_for(const struct chart *chart);

void chart_draw(const struct chart *chart, const struct palette *palette, struct page *page);

#endif
