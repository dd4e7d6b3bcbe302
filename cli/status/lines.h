/* The lines of the status table: one gang each, or many like ones folded together. */
#ifndef MUSTER_CLI_STATUS_LINES_H
#define MUSTER_CLI_STATUS_LINES_H

#include "cli/view.h"

/* Borrowed from a view, in its order. */
struct rows {
    ARRAY_FIELDS(const struct row *);
};

struct status_line {
    char *name;       /* "train", or for several "lr-*" or "group sweep" */
    struct rows rows; /* the first stands for them all */
    size_t succeeded; /* of the same sweep, and no longer queued */
    size_t failed;
};

struct status_lines {
    ARRAY_FIELDS(struct status_line);
};

struct status_lines status_lines_unfolded(const struct rows *rows);

/*
 * Folds three or more gangs of one `group`, or that one person submitted with the same request and
 * names that start alike. A line stands where its first gang does.
 */
struct status_lines status_lines_folded(const struct rows *rows);

/* Counts, for each folded line, its workloads that have ended. */
void status_lines_count_ended(struct status_lines *lines, const struct view *view);

void status_lines_free(struct status_lines *lines);

#endif
