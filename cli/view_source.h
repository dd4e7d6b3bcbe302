/* Inside a view: what it has been told of one namespace. */
#ifndef MUSTER_CLI_VIEW_SOURCE_H
#define MUSTER_CLI_VIEW_SOURCE_H

#include <uthash.h>

#include "cli/view.h"

/* A gang as the engine sees it: a workload, one of its replicas, or the sum of a roster. */
struct view_gang {
    struct workload workload;
    struct labels labels;
    char *replica_of; /* the workload's name, or NULL */
    const struct roster *roster;
};

struct view_roster {
    char *name;
    struct roster roster;
    struct labels labels; /* of all its members together */
    UT_hash_handle hh;
};

struct view_source {
    char *ns;
    struct jobqueue_status status;
    ARRAY(struct view_gang) gangs; /* queued and not over; the rosters' join them on settling */
    struct view_roster *rosters;
    UT_hash_handle hh;
};

/* By its totals, whether or not it lists them. */
size_t view_source_published_count(const struct view_source *source);

/* Adds a row for each of its gangs, in no order. */
void view_source_add_rows(struct view_source *source, struct view *view);

#endif
