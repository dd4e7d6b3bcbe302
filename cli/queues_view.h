/* What `muster queues` shows, apart from its fetching. */
#ifndef MUSTER_CLI_QUEUES_VIEW_H
#define MUSTER_CLI_QUEUES_VIEW_H

#include "cli/console.h"
#include "cli/view.h"

struct queues_question {
    const struct view *view; /* with the whole summary; its rows are not needed */
    const char *ns;          /* NULL for all, as is the next */
    const char *pool;
    enum output_format output;
};

/* The table alone. False, with nothing printed, if it has no rows. */
bool queues_print(const struct queues_question *question, struct console *console);
json_t *queues_json(const struct queues_question *question);

/* A line with the cluster's GPUs and the data's age, and one for each pool, or only for `pool`. */
void gpu_totals_print(const struct view *view, const char *pool, struct console *console);

/* The first of those lines. Without GPUs it has only the age. */
void gpu_header_print(const struct view *view, const struct gpu_counts *gpus,
                      struct console *console);

json_t *gpu_counts_json(const struct gpu_counts *gpus);

/* True for NULL. Otherwise it says so, with the nearest, if no JobQueue has such a pool. */
bool pool_is_known(const struct survey *survey, const char *pool, struct error *error);

/* With what it has used since the survey. */
double team_recent_gpu_hours(const struct team_survey *team, const struct view *view);

/* For people: 0.25, 12.5, 2,410. */
struct quantity_text hours_format(double hours);

/* For programs: to four decimals. */
json_t *hours_json(double hours);

static inline long long whole_gpus(amount_t gpus)
{
    return (long long)MIN_OF(gpus / AMOUNT_UNIT, INT32_MAX);
}

#endif
