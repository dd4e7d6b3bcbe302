/* Which rows a user wants to see. */
#ifndef MUSTER_CLI_STATUS_FILTER_H
#define MUSTER_CLI_STATUS_FILTER_H

#include "cli/view.h"

/* Zeroed lets every row through. */
struct row_filter {
    unsigned states; /* a bit for each gang_state; 0 means all */
    char *submitter; /* may be NULL */
    struct selector labels;
};

/* Names of states in any case, with commas between them. */
bool row_filter_add_states(struct row_filter *filter, const char *list, struct error *error);

/* A label selector as kubectl takes it: a=b, a!=b, a, !a, a in (b,c), a notin (b,c). */
bool row_filter_add_labels(struct row_filter *filter, const char *text, struct error *error);

bool row_filter_is_set(const struct row_filter *filter);
bool row_filter_accepts(const struct row_filter *filter, const struct row *row);
void row_filter_free(struct row_filter *filter);

#endif
