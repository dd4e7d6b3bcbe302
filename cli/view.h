/*
 * What the CLI knows of the queues: what musterd published, joined with the workloads themselves.
 * Every verdict is the engine's; the view only finds the one that belongs to each workload.
 */
#ifndef MUSTER_CLI_VIEW_H
#define MUSTER_CLI_VIEW_H

#include "kube/jobqueue.h"
#include "kube/kinds/kind.h"
#include "kube/summary.h"
#include "queue/objects/roster.h"

/* One gang. All that it points to belongs to the view. */
struct row {
    const char *ns;
    struct gang_report gang;
    bool has_verdict; /* if not, its standing holds only a state, a message and the members */
    bool has_priority;
    const struct workload *workload; /* NULL if the user may not list its kind, as is the next */
    const struct labels *labels;
    const char *replica_of;      /* the name of the workload that it is a replica of, or NULL */
    const struct roster *roster; /* the members of a joined gang, or NULL */
};

/* A workload that is in no queue: it never was, or it has ended. */
struct bystander {
    char *ns;
    char *name;
    const char *kind;
    enum outcome outcome;
    bool was_queued;
    char *group; /* may be NULL */
};

enum daemon_state {
    DAEMON_UNKNOWN, /* the Lease could not be read */
    DAEMON_UP,
    DAEMON_DOWN,
};

struct view {
    char *ns; /* NULL for all namespaces */
    instant_t now;
    enum daemon_state daemon;
    bool nodes_refused;    /* so `fit` is no use to this user; known only with the whole summary */
    char *daemon_trouble;  /* why musterd runs but admits nothing, safe to show; or NULL */
    instant_t daemon_seen; /* 0 if never */
    struct strings refused_kinds; /* of these, the published rows are all there is */
    struct summary summary;       /* empty if it could not be read; its nodes only if asked for */
    struct strings warnings;      /* about what could not be read, and about the queues' policies */

    /* Set by view_settle. */
    ARRAY(struct row) rows;  /* by namespace: the admitted, then the line in order */
    instant_t published;     /* of the freshest status; 0 if there is none */
    struct gpu_summary gpus; /* from that one */
    size_t unlisted;         /* gangs that the totals count and no row shows */

    ARRAY(struct bystander) bystanders;
    struct view_source *sources; /* by namespace */
};

/* Start from a zeroed view with `ns` and `now`, add objects in any order, then settle it once. */
void view_add_queue(struct view *view, const json_t *jobqueue);
void view_add_workload(struct view *view, const struct workload_kind *kind, const json_t *object);

/* NULL if there is no Lease. */
void view_add_lease(struct view *view, const json_t *lease);

/* Before settling: whether it has been given a workload of this name that is in no joined gang. */
bool view_knows_name(const struct view *view, const char *name);

/*
 * Before settling, with all but the pods added: the namespaces where bare pods may be queued, or
 * with `all` every one that has a queue. Free the strings.
 */
struct strings view_namespaces_with_pods(const struct view *view, bool all);

void view_settle(struct view *view);
void view_free(struct view *view);

/* 0 unless all its pods are known to have the same number. */
amount_t row_gpus_per_pod(const struct row *row);

/* Starting, Running or Stopping. */
bool row_is_admitted(const struct row *row);

/* How far steady use may be carried forward: until musterd was last known to be watching, or 0. */
instant_t counted_until(const struct view *view);

#endif
