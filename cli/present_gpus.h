/* GPUs, their pools and their hours, as several commands show them. */
#ifndef MUSTER_CLI_PRESENT_GPUS_H
#define MUSTER_CLI_PRESENT_GPUS_H

#include "cli/console.h"
#include "cli/view.h"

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
