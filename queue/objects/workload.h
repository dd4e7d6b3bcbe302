/* What the engine is told of a queued workload, whatever its kind. */
#ifndef MUSTER_QUEUE_OBJECTS_WORKLOAD_H
#define MUSTER_QUEUE_OBJECTS_WORKLOAD_H

#include "base/instant.h"
#include "queue/objects/pod_spec.h"

/* As users see it, in the CLI and in the state stamp. */
enum gang_state {
    GANG_WAITING,
    GANG_HELD,
    GANG_BLOCKED,
    GANG_STARTING,
    GANG_RUNNING,
    GANG_STOPPING,
};

const char *gang_state_name(enum gang_state state);
bool gang_state_parse(const char *name, enum gang_state *state);

enum outcome {
    OUTCOME_NONE, /* not over yet */
    OUTCOME_SUCCEEDED,
    OUTCOME_FAILED,
    OUTCOME_DELETED,
};

const char *outcome_name(enum outcome outcome);

/* Like pods of a workload. */
struct role_info {
    char *name; /* NULL for a workload's only role */
    struct pod_spec *spec;
    struct labels labels;
    uint32_t width;       /* how many run at once */
    bool counts_down;     /* it ends after `completions`; if not, after its first success */
    uint32_t completions; /* without those that have failed for good */
    uint32_t succeeded;
};

/* How many pods the role needs at once when `succeeded` are done. */
uint32_t role_members(const struct role_info *role, uint32_t succeeded);

/* Node label keys by which a gang's members should stay together. */
struct topology {
    char *required;           /* may be NULL */
    struct strings preferred; /* narrowest first */
};

enum preemptibility {
    PREEMPTIBLE_BY_RULE,
    PREEMPTIBLE_NOT_INSIDE, /* "false": never while inside the guarantee */
    PREEMPTIBLE_ON_DEMAND,  /* "true": may run in reserved room, and yields it */
};

/* What the user's annotations ask for. */
struct queue_options {
    char *priority_class;     /* NULL means the pods' class */
    duration_t start_timeout; /* 0 means the default */
    duration_t runtime;       /* 0 if it is unknown */
    uint32_t min_members;     /* 0 means all */
    enum preemptibility preemptible;
    struct topology topology;
    bool hold;
};

struct workload {
    char *uid;
    char *ns;
    char *name;
    const char *kind;   /* static; the engine only passes it on */
    char *version;      /* opaque; changes with every write */
    int64_t generation; /* changes with the spec */

    instant_t submitted; /* the stamp, else the creation time */
    char *submitter;     /* may be NULL */
    instant_t admitted;
    enum gang_state stamped_state; /* GANG_WAITING if there is no such stamp */

    bool suspended;
    bool sheds_members;   /* an evicted pod is replaced, and does not count as a failure */
    enum outcome outcome; /* set as soon as the end is certain */
    struct queue_options options;
    ARRAY(struct role_info) roles;
    char *problem; /* why it could not be read whole, naming the field; it is then never started */
};

/* Someone other than Muster has suspended it since it was admitted, and not yet resumed it. */
bool workload_is_suspended_by_user(const struct workload *workload);

/* Equal for workloads of one namespace that ask for the same thing in the same way. */
uint64_t workload_likeness(const struct workload *workload);

/* A place in a namespace's line. */
struct rank {
    int32_t priority;
    instant_t submitted;
    const char *name;
    const char *uid;
};

/* Negative if a goes first. A total order: higher priority, then arrival, then name and UID. */
int rank_compare(const struct rank *a, const struct rank *b);

void queue_options_free(struct queue_options *options);
void workload_free(struct workload *workload);

#endif
