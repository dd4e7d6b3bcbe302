/* Fills a view from the cluster, with the user's own credentials. */
#ifndef MUSTER_CLI_FETCH_H
#define MUSTER_CLI_FETCH_H

#include "cli/cluster.h"
#include "cli/console.h"
#include "cli/view.h"

struct fetch_plan {
    bool with_nodes;          /* the whole summary, and not just its totals */
    const char *const *names; /* NAME or KIND/NAME: each is looked for among the pods too */
    size_t name_count;
};

/* The plan that finds a command's operands. */
struct fetch_plan fetch_plan_for(const struct arguments *arguments);

/* Yields a settled view of the cluster's namespace. Free the view either way. */
bool fetch_view_from(struct view *view, const struct cluster *cluster,
                     const struct fetch_plan *plan, struct error *error);

/* How long a live view rests after a fetch that took this long, to spare the API server. */
duration_t fetch_rest_after(duration_t busy);

/* Only `now` and the state of musterd, for present_freshness. False if the cluster is mute. */
bool fetch_lease(struct view *view, const struct cluster *cluster, struct error *error);

#endif
