/* What the engine is told of a queued workload, whatever its kind. */
#ifndef MUSTER_QUEUE_OBJECTS_WORKLOAD_H
#define MUSTER_QUEUE_OBJECTS_WORKLOAD_H

#include "base/instant.h"
#include "queue/objects/gpu.h"
#include "queue/objects/pod_spec.h"
#include "queue/objects/timing.h"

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
    struct labels annotations; /* those by which a scheduler extender may decide */
    uint32_t width;            /* how many run at once */
    uint32_t completions;      /* without those that have failed for good */
    uint32_t succeeded;
    uint32_t spare;   /* how many of `width` it starts without; they follow as they appear */
    bool counts_down; /* it ends after `completions`; if not, after its first success */
    bool is_bare;     /* in a roster's sum: its members are bare pods, and `spec` is one's own */
    bool comes_later; /* its pods are created only once other members run, so none waits for them */
    bool goes_last;   /* its pods stay gated until those of the other roles are ready */
    bool may_rerun;   /* its operator may undo `succeeded`, and run those pods again */
    bool is_deaf;     /* for now, suspending the workload would not stop its pods */
};

struct role_info role_info_copy(const struct role_info *role);
void role_info_free(struct role_info *role);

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

/* Stored apart, since most workloads have none of these and a line may hold very many. */
struct rare_options {
    struct topology topology;
    struct gpu_wish gpus;
    struct strings after; /* each NAME or KIND/NAME; the kind in any case */
    struct strings checks;
};

/* What the user's annotations ask for. */
struct queue_options {
    char *priority_class;     /* NULL means the pods' class */
    duration_t start_timeout; /* 0 means the default */
    duration_t runtime;       /* 0 if it is unknown */
    uint32_t min_members;     /* 0 means all */
    enum preemptibility preemptible;

    char *gang;           /* it starts together with the others of this name; may be NULL */
    char *group;          /* may be NULL */
    uint32_t gang_size;   /* in pods; 0 leaves it to engine_put_pod_group */
    uint32_t group_limit; /* 0 means none */
    bool hold;
    struct rare_options *rare; /* reach it through the next two */
};

const struct rare_options *rare_options(const struct queue_options *options);
struct rare_options *rare_options_edit(struct queue_options *options);

/* How its pods are kept from running. */
enum restraint {
    RESTRAINT_SUSPEND, /* it has no pods while it is suspended */
    RESTRAINT_GATES,   /* its pods wait gated, and one that is evicted is created again */
    RESTRAINT_BARE,    /* it is one gated pod, of the same UID, which nobody creates again */
};

/* A number for each role. */
struct role_counts {
    ARRAY_FIELDS(uint32_t);
};

struct workload {
    char *uid;
    char *ns;
    char *name;
    const char *kind; /* static, like the next; the engine only passes them on */
    const char *api_version;
    char *family;       /* what its pods have as their `owner`; NULL means its UID */
    char *version;      /* opaque; changes with every write */
    int64_t generation; /* changes with the spec */

    instant_t submitted; /* the stamp, else the creation time */
    char *submitter;     /* may be NULL */
    instant_t admitted;

    /* Further stamps, from which a successor without the database learns what was decided. */
    struct strings met; /* those of `after` that are known to have succeeded */
    instant_t claimed;  /* when others were first evicted for it, or 0 */
    struct timing timing;
    struct role_counts granted;    /* what it was admitted with; empty if that is not stamped */
    enum gang_state stamped_state; /* GANG_WAITING if there is no such stamp */
    uint32_t evictions;
    bool is_guest;

    bool suspended;
    bool sheds_members; /* an evicted pod is replaced, and does not count as a failure */

    /*
     * If so, it is `replicas` separate gangs with the same roles. Gang N is called NAME-N, and its
     * pods have FAMILY/N as their owner. Only with RESTRAINT_GATES.
     */
    bool is_replicated;
    uint32_t replicas;

    enum restraint restraint;
    enum outcome outcome; /* set as soon as the end is certain */
    char *suspended_by;   /* the user who has suspended it, if that is known; else NULL */
    struct queue_options options;
    struct labels answers; /* by the name of the check; see checks.h */
    ARRAY(struct role_info) roles;
    char *incomplete; /* in a roster's sum: which members it lacks; else NULL */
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

/* Whether it may run with fewer members than it could use. */
bool workload_is_elastic(const struct workload *workload);

/* A deep copy. */
struct workload workload_copy(const struct workload *workload);

enum {
    MOST_REPLICAS = 10000
};

/* One of a replicated workload's gangs, as the engine reports it. */
struct workload workload_replica(const struct workload *workload, uint32_t index);
char *workload_replica_uid(const char *uid, uint32_t index);

struct queue_options queue_options_copy(const struct queue_options *options);
void queue_options_free(struct queue_options *options);
void workload_free(struct workload *workload);

#endif
