/* A namespace's queue, explained for people. Every string is owned and safe to show. */
#ifndef MUSTER_QUEUE_REPORT_H
#define MUSTER_QUEUE_REPORT_H

#include "queue/objects/workload.h"
#include "quota/usage.h"

/* The names are part of the JSON output. */
enum reason {
    REASON_NONE, /* its name is NULL */
    /* Waiting, or Blocked if no end of queued work would help */
    REASON_QUOTA,
    REASON_NODES,
    REASON_SEARCH_GAVE_UP,
    REASON_LIMIT,
    /* Waiting */
    REASON_BEHIND,
    REASON_RESERVED,   /* what it needs is kept for a gang that is ahead of it */
    REASON_PREEMPTING, /* it starts when its victims have stopped */
    REASON_MAX_RUNNING,
    REASON_BUDGET,
    REASON_PAUSED,
    REASON_GROUP_LIMIT, /* it blocks nobody */
    /* Blocked */
    REASON_INVALID,
    REASON_POLICY, /* it breaks a rule of its namespace */
    /* Held */
    REASON_HOLD,
    REASON_SUSPENDED,
    REASON_NO_MEMBERS,
    REASON_MISSING_MEMBERS,   /* fewer than its gang-size exist */
    REASON_DEPENDENCY,        /* a predecessor has not ended, or does not exist yet */
    REASON_DEPENDENCY_FAILED, /* one has failed, or they form a cycle: a person must act */
    REASON_FOREIGN_GATE,
    REASON_CHECK,        /* a named check has yet to say that it is ready */
    REASON_CHECK_FAILED, /* one has rejected it, has timed out, or does not exist */
    REASON_EXTENDER,     /* a scheduler extender has yet to answer, or fails */
    REASON_BACK_OFF,
    REASON_PARKED,
    /* Starting, Running and Stopping */
    REASON_PROVISIONING, /* an autoscaler is to add nodes for it */
    REASON_CREATING_PODS,
    REASON_BINDING,
    REASON_REPAIRING,
    REASON_RESIZED,
    REASON_GROWING, /* it runs with fewer members than it could use */
    REASON_TAKEN_BACK,
};

const char *reason_name(enum reason reason);

/* One of the conditions for starting. */
struct check {
    bool ok;
    char *detail; /* NULL if it was not checked */
};

/* What like gangs have in common. */
struct standing {
    enum gang_state state;
    enum reason reason;
    char *message; /* may be NULL */
    int32_t priority;
    uint32_t members;
    struct resources resources; /* of all members */
    struct check quota;
    struct check nodes;
};

struct gang_report {
    char *uid;
    char *name;
    const char *kind;
    char *submitter; /* may be NULL */
    struct standing standing;
    uint32_t position; /* among the Waiting, from 1; else 0 */
    uint32_t bound;
    struct strings nodes; /* each once */
    uint32_t evictions;
    char *last_setback; /* may be NULL */
    instant_t submitted;
    instant_t admitted;
    instant_t estimated_start; /* 0 if unknown, as is the next */
    instant_t estimated_end;
    char *estimate_note; /* why a Waiting gang's start is unknown; may be NULL */
    struct strings reserved_nodes;
    struct check eviction; /* for a head: whether it can make room, and at whose cost */
};

/* Queued gangs that are not listed one by one. */
struct group_report {
    uint64_t likeness; /* see workload_likeness */
    uint32_t count;
    struct standing standing;
};

/* One resource of one pool, or of the whole queue, for which the policy says something. */
struct share_report {
    char *pool; /* NULL for the whole queue */
    const struct resource *resource;
    amount_t used;
    amount_t guarantee; /* after any scaling down; negative if there is none, as for the next */
    amount_t limit;
};

struct share_reports {
    ARRAY_FIELDS(struct share_report);
};

struct budget_report {
    char *pool;
    const struct resource *resource;
    enum period period;
    amount_t hours;
    amount_t
        spent; /* rounded down to a hundredth of `hours`, so that it does not change all the time */
};

struct queue_report {
    struct share_reports shares;
    ARRAY(struct budget_report) budgets;
    struct strings warnings; /* about the policy: unreadable, or guarantees beyond the cluster */
    uint32_t totals[GANG_STOPPING + 1]; /* by state */
    ARRAY(struct gang_report) gangs;    /* the admitted, then the line in order */
    ARRAY(struct group_report) groups;
};

struct report_limits {
    size_t leading;    /* how much of the line is always listed one by one */
    size_t max_gangs;  /* with the admitted, and deeper gangs that differ from their group */
    size_t max_groups; /* gangs beyond all three limits show only in the totals */
};

/* The cluster's GPUs. */
struct gpu_summary {
    amount_t total;
    amount_t in_use; /* bound or booked */
    amount_t down;   /* unused on nodes that are cordoned or not ready */
};

void standing_free(struct standing *standing);
void share_reports_free(struct share_reports *shares);
void queue_report_free(struct queue_report *report);

#endif
