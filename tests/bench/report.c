#include "tests/bench/report.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "tests/bench/meters.h"

#define LABEL "  %-36s"
#define CELL " %21s"
#define LEAST_SHOWN 0.005 /* of a breakdown */

struct spread {
    double median; /* NAN if there is none */
    double least;
    double most;
};

/* Of the part of the breakdown that has this name, or else of the figure. */
static struct spread spread_of(const struct column *column, size_t figure, const char *part)
{
    ARRAY(double) samples = {0};
    ARRAY_EACH (run, &column->runs) {
        double sample =
            part ? json_real_value(json_object_get(run->breakdown, part)) : run->figures[figure];
        if (!isnan(sample))
            ARRAY_PUSH(&samples, sample);
    }
    if (!samples.items)
        return (struct spread){NAN, NAN, NAN};
    double median = median_of(samples.items, samples.count);
    struct spread spread = {median, samples.items[0], samples.items[samples.count - 1]};
    ARRAY_FREE(&samples);
    return spread;
}

static void print_spread(struct spread spread)
{
    int digits = spread.median >= 100 ? 0 : spread.median >= 20 ? 1 : 2;
    struct text cell = {0};
    if (isnan(spread.median))
        text_add(&cell, "-");
    else
        text_printf(&cell, "%.*f", digits, spread.median);
    if (spread.least < spread.most)
        text_printf(&cell, " (%.*f-%.*f)", digits, spread.least, digits, spread.most);
    printf(CELL, text_string(&cell));
    text_free(&cell);
}

static void print_row(const char *label, const struct column *columns, size_t figure,
                      const char *part)
{
    printf(LABEL, label);
    for (enum column_place place = 0; place < COLUMN_COUNT; place++)
        if (columns[place].runs.count)
            print_spread(spread_of(&columns[place], figure, part));
    putchar('\n');
}

static void print_ratios(const struct column *columns, const double *medians)
{
    struct text row = {0};
    bool has_any = false;
    for (enum column_place place = 0; place < COLUMN_COUNT; place++) {
        double ratio = medians[MUSTER_COLUMN] / medians[place];
        bool is_shown = place != MUSTER_COLUMN && isfinite(ratio);
        char *cell = is_shown ? xasprintf("x %.3f", ratio) : xstrdup("");
        if (columns[place].runs.count)
            text_printf(&row, CELL, cell);
        has_any |= is_shown;
        free(cell);
    }
    if (has_any)
        printf(LABEL "%s\n", "    Muster's, as a multiple", text_string(&row));
    text_free(&row);
}

/* Prints the goal, and returns the most that it allows. */
static double state_goal(struct goal goal, const char *floor_name, const double *medians)
{
    double kueue = fmin(medians[KUEUE_COLUMN], medians[TOPOLOGY_COLUMN]);
    switch (goal.kind) {
    case TIMES_FLOOR:
        printf("%g x %s", goal.limit, floor_name);
        return goal.limit * medians[FLOOR_COLUMN];
    case OVER_FLOOR:
        printf("%g more than %s", goal.limit, floor_name);
        return goal.limit + medians[FLOOR_COLUMN];
    case TIMES_KUEUE:
        printf("%g x Kueue in its better mode", goal.limit);
        return goal.limit * kueue;
    case PART_OF_KUEUE:
        printf("1/%g of Kueue in its better mode", goal.limit);
        return kueue / goal.limit;
    case AT_MOST:
    case GOAL_NONE:
    default:
        printf("%g", goal.limit);
        return goal.limit;
    }
}

static void print_figure(const struct figure *figure, size_t index, const struct column *columns)
{
    double medians[COLUMN_COUNT];
    for (enum column_place place = 0; place < COLUMN_COUNT; place++)
        medians[place] = spread_of(&columns[place], index, NULL).median;
    print_row(figure->label, columns, index, NULL);
    print_ratios(columns, medians);
    for (size_t i = 0; i < MAX_GOALS && figure->goals[i].kind != GOAL_NONE; i++) {
        printf("      target, at most ");
        double most = state_goal(figure->goals[i], columns[FLOOR_COLUMN].name, medians);
        printf(": %s\n", isnan(most)                      ? "not measured"
                         : medians[MUSTER_COLUMN] <= most ? "met"
                                                          : "MISSED");
    }
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_parts(struct strings *parts, json_t *breakdown)
{
    const char *name;
    json_t *number;
    json_object_foreach (breakdown, name, number) {
        if (json_real_value(number) >= LEAST_SHOWN && !strings_contain(parts, name))
            strings_add(parts, name);
    }
}

static void print_breakdown(const char *heading, const struct column *columns)
{
    struct strings parts = {0};
    for (enum column_place place = 0; place < COLUMN_COUNT; place++)
        ARRAY_EACH (run, &columns[place].runs)
            add_parts(&parts, run->breakdown);
    ARRAY_SORT(&parts, compare_names);
    printf("\n  %s\n", heading);
    ARRAY_EACH (part, &parts)
        print_row(*part, columns, 0, *part);
    strings_free(&parts);
}

void report_print(const struct benchmark *benchmark, const struct column columns[COLUMN_COUNT])
{
    printf("\n" LABEL, "");
    for (enum column_place place = 0; place < COLUMN_COUNT; place++)
        if (columns[place].runs.count)
            printf(CELL, columns[place].name);
    putchar('\n');
    for (size_t i = 0; i < MAX_FIGURES && benchmark->figures[i].label; i++)
        print_figure(&benchmark->figures[i], i, columns);
    if (benchmark->breakdown)
        print_breakdown(benchmark->breakdown, columns);
    putchar('\n');
}
