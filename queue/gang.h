/* A gang: one queued workload, and what the engine has decided about it. */
#ifndef MUSTER_QUEUE_GANG_H
#define MUSTER_QUEUE_GANG_H

#include "queue/pod.h"

#define POOL_UNKNOWN SIZE_MAX

/* One for each of the workload's roles. */
struct role {
    struct shape *expected; /* from the template */
    struct shape *observed; /* a real pod's, once one has been seen */
    struct labels labels;
    size_t pool;      /* where its slots last had a node */
    uint32_t granted; /* the most members that it may have while it stays admitted */
};

/* What is known of the current admission only; zeroed when the slots go. */
struct attempt {
    bool resumed;           /* the workload has been seen with this admission's stamp */
    bool outdated;          /* what was booked is no longer what it asks for */
    bool outgrew;           /* its real pods ask for more than was booked */
    bool announce;          /* the notice of admission is still to be given */
    size_t crowd;           /* the most pods in flight, cluster-wide, during this phase */
    instant_t nominated_at; /* when all its gated members were first seen nominated */
    uint64_t rivals_before; /* the number of the latest rival at that time */
    instant_t next_inquiry;
    char *trouble; /* what its controller says about the missing pods */
    char *no_room; /* why its displaced members fit nowhere */
};

/* What passes and forecasts have found out about a queued gang. Most have none. */
struct outlook {
    uint64_t pass; /* the latest in which it was a head that reserved; the next three are of it */
    struct strings reserved_nodes;
    struct check eviction;
    char *senior_ns; /* whose reservation is the senior one, if not its own */

    uint64_t forecast; /* which one the rest is from */
    instant_t start;
    instant_t end;
    char *note;
};

struct gang {
    struct workload workload;
    struct gang_progress progress;
    struct family *family;
    struct line *line;
    struct gang *prev, *next; /* among its namespace's gangs that are not in line */

    /* From the workload and the cluster's classes. */
    ARRAY(struct role) roles;
    char *ranked_as;
    char *fault; /* why it can never start as it is */
    uint64_t likeness;
    int32_t priority;
    bool never_preempts;

    bool in_line;
    bool lifted;           /* in a trial */
    bool borrows;          /* as borrowing_classify last found */
    struct demand *demand; /* while it is in line */
    struct outlook *outlook;

    ARRAY(struct slot *) slots;
    struct attempt attempt;
    struct outbox outbox;
    struct gang_record *restored; /* until its first step after a restart */
    bool is_new;                  /* no step has seen it yet */
    bool unsaved;

    bool on_agenda;
    bool watchful; /* it waits for something that any event may bring */
    instant_t wake_at;
    struct gang *prev_due, *next_due;
};

struct gang *gang_find(const struct engine *engine, const char *uid);

/* These two take the workload's contents. `restored` may be NULL. */
struct gang *gang_create(struct engine *engine, struct workload *workload,
                         struct gang_record *restored);
void gang_update(struct engine *engine, struct gang *gang, struct workload *workload);

/* Works out its shapes, priority and place again, from the workload and the cluster's classes. */
void gang_refresh(struct engine *engine, struct gang *gang);

void gang_destroy(struct engine *engine, struct gang *gang);

void gang_enter_phase(struct engine *engine, struct gang *gang, enum gang_phase phase);
bool gang_is_admitted(const struct gang *gang);

struct rank gang_rank(const struct gang *gang);
int gang_compare(const struct gang *a, const struct gang *b);
void gang_list_sort(struct gang_list *gangs);

struct shape *role_shape(const struct role *role);

/* The index of the pod's role, or the number of roles if it has none. */
size_t gang_role_of(const struct gang *gang, const struct pod *pod);

/* How many pods the role needs at once. Pods succeed up to a second before their owner says so. */
uint32_t gang_role_members(const struct gang *gang, size_t role);
uint32_t gang_members(const struct gang *gang);

/* How many of its pods are live and not being deleted. */
uint32_t gang_role_pods(const struct gang *gang, size_t role);

/* How many members it must have to run at all: fewer only with min-members. */
uint32_t gang_role_minimum(const struct gang *gang, size_t role);

/* When it said that it would end, if it is not yet running and starts then; or INSTANT_NEVER. */
instant_t gang_end_if_started(const struct gang *gang, instant_t start);

struct outlook *gang_outlook(struct gang *gang);
void gang_forget_outlook(struct gang *gang);

bool gang_has_live_pods(const struct gang *gang);

/* Only where there is no cluster to say that they have gone. */
void gang_destroy_pods(struct engine *engine, struct gang *gang);

/* What may rule out its nodes but cannot be evaluated, or NULL. */
const char *gang_unverified(const struct gang *gang);

/* Another controller's gate on one of its pods, or NULL. */
const char *gang_foreign_gate(const struct gang *gang);

/* What keeps a queued gang from being tried at all, or REASON_NONE. */
enum reason gang_obstacle(const struct gang *gang);

/* Have the next step, or the first at or after `when`, look at it. */
void gang_wake(struct engine *engine, struct gang *gang);
void gang_wake_at(struct engine *engine, struct gang *gang, instant_t when);
void gang_stay_watchful(struct engine *engine, struct gang *gang);
void gang_leave_agenda(struct engine *engine, struct gang *gang);

/* Wakes those with a slot that awaits its pod on this node. */
void gangs_wake_on_node(struct engine *engine, const struct node *node);

#endif
