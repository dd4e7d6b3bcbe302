/* Reads what musterd publishes beside the queues' status, with the user's own credentials. */
#ifndef MUSTER_CLI_PUBLISHED_H
#define MUSTER_CLI_PUBLISHED_H

#include "cli/cluster.h"
#include "cli/view.h"

struct published {
    struct cluster cluster; /* its namespace is the user's own even with -A, unlike the view's */
    struct view view;       /* the time, how musterd is, and warnings; at first no rows */
    bool has_summary;       /* the view gets it once something needs it */
    struct strings closed;  /* the teams whose objects the user may not read */
};

/* Connects, and reads the Lease. Close it either way. */
bool published_open(struct published *published, const struct arguments *arguments,
                    struct error *error);
void published_close(struct published *published);

/* Fails if musterd has never published one. */
bool published_require_summary(struct published *published, struct error *error);

typedef void published_object_fn(const json_t *object, void *context);

/*
 * Lends each object of one of Muster's namespaced kinds, in `ns` or (NULL) in all namespaces. For a
 * user who may not list them all, that means the user's own among the teams of the summary.
 */
bool published_read(struct published *published, const char *plural, const char *ns,
                    published_object_fn *take, void *context, struct error *error);

#endif
