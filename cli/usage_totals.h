/* Adds up teams' published usage for `muster usage`. */
#ifndef MUSTER_CLI_USAGE_TOTALS_H
#define MUSTER_CLI_USAGE_TOTALS_H

#include <jansson.h>

#include "queue/report.h"
#include "queue/usage_report.h"

struct team_usage {
    char *ns;
    struct usage usage;
    struct queue_report queue; /* for its budgets */
};

/* Zeroed is empty. */
struct team_usages {
    ARRAY_FIELDS(struct team_usage); /* by name */
    instant_t changed;
};

/* Adds a QueueUsage, with what it holds counted up to `until`. */
void team_usages_add(struct team_usages *teams, const json_t *object, instant_t until);

/* Adds a JobQueue's budgets. */
void team_usages_add_queue(struct team_usages *teams, const json_t *object);
void team_usages_free(struct team_usages *teams);

enum dimension {
    BY_DAY = 1,
    BY_TEAM = 2,
    BY_POOL = 4,
    BY_SUBMITTER = 8,
};

/* Days since the Unix epoch, both included. */
struct days {
    int32_t first;
    int32_t last;
};

/* The strings are the teams'. What is not among the dimensions is zero. */
struct usage_total {
    int32_t day;
    const char *ns;
    const char *pool;      /* NULL for nodes in none */
    const char *submitter; /* NULL for pods of no known submitter, such as unqueued ones */
    double gpu_hours;
};

struct usage_totals {
    ARRAY_FIELDS(struct usage_total); /* by day, then largest first */
    unsigned dimensions;
    double gpu_hours;
};

/* Free the array. */
struct usage_totals usage_add_up(const struct team_usages *teams, struct days days,
                                 unsigned dimensions);

#endif
