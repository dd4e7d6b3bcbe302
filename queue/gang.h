/* A gang: one queued workload, and what the engine has decided about it. */
#ifndef MUSTER_QUEUE_GANG_H
#define MUSTER_QUEUE_GANG_H

#include "queue/opinions/opinions.h"
#include "queue/roles.h"

/* Kept by rules/overrun. */
struct run_clock {
    bool is_set;
    duration_t granted;      /* the maximum run time as it was at admission, or 0 */
    instant_t overdue_since; /* when it was first found to be past its time, or 0 */
};

/* What is known of the current admission only; zeroed when the slots go. */
struct attempt {
    bool resumed;           /* the workload has been seen with this admission's stamp */
    bool outdated;          /* what was booked is no longer what it asks for */
    bool outgrew;           /* its real pods ask for more than was booked */
    bool enlarged;          /* a template has been edited since, to ask for more */
    bool awaits_turn;       /* to be resumed, as last found */
    bool announce;          /* the notice of admission is still to be given */
    size_t crowd;           /* the most pods in flight, cluster-wide, during this phase */
    instant_t nominated_at; /* when all its gated members were first seen nominated */
    uint64_t rivals_before; /* the number of the latest rival at that time */
    uint64_t node_epoch;    /* the nodes' when it was booked; 0 after a restart */
    uint64_t sought_in;     /* the room epoch in which it last tried to leave its prospects */
    instant_t next_inquiry;
    struct run_clock clock;
    char *trouble; /* what its controller says about the missing pods */
    char *no_room; /* why its displaced members fit nowhere */
};

/* A reservation between passes, for those that have no time to plan it afresh. */
struct kept_berth {
    size_t node;      /* its id */
    uint64_t came_at; /* which tells it from a later node with that id */
    size_t role;
    struct resources slack;
};

struct kept_plan {
    ARRAY(struct kept_berth) berths;
    uint64_t lap; /* in which it was made, or 0 */
    uint64_t likeness;
    instant_t start;
    instant_t end;
    bool wants_nodes;
};

void kept_plan_free(struct kept_plan *plan);

/* What passes and forecasts have found out about a queued gang. Most have none. */
struct outlook {
    uint64_t pass; /* the latest in which it was a head that reserved; the next four are of it */
    struct strings reserved_nodes;
    struct check eviction;
    char *senior_ns;      /* whose reservation is the senior one, if not its own */
    instant_t owed_since; /* since when it has lacked only room inside its guarantee, or 0 */

    struct kept_plan plan;
    uint64_t planned_in; /* laps of chores */
    uint64_t sought_room_in;
    uint64_t backfilled_in;

    uint64_t forecast; /* which one the rest is from */
    instant_t start;
    instant_t end;
    char *note;
};

/* The replicated workload of which a gang is one replica. */
struct parent {
    char *uid;
    char *name;
    bool is_first; /* this replica keeps the parent's stamps */
};

struct parent *parent_create(const struct workload *workload, uint32_t index);

/* One of its `after` that has not succeeded. */
struct awaited {
    char *reference;
    struct namesakes *namesakes;
};

struct gang {
    /* A pass reads these of every running gang, so they share a cache line. */
    struct gang *prev, *next; /* among its namespace's gangs that are not in line */
    duration_t runtime; /* its own, else what its namespace's rules imply; 0 if it is unknown */
    int32_t priority;
    bool never_preempts;
    bool in_line;
    bool lifted;  /* in a trial */
    bool borrows; /* as borrowing_classify last found */
    struct gang_progress progress;

    struct workload workload;
    struct family *family;
    struct line *line;
    struct assembly *assembly; /* NULL unless its workload is a roster's sum */
    struct parent *parent;     /* NULL unless it is a replica */
    struct group *group;       /* in which it is counted as running */

    /* From the workload and the cluster's classes. */
    ARRAY(struct role) roles;
    char *ranked_as;
    char *fault;        /* why it can never start as it is */
    char *breach;       /* the rule of its namespace that it breaks, or NULL */
    duration_t overran; /* the maximum run time that its workload is yet to be held for, or 0 */
    uint64_t likeness;

    struct strings met;
    ARRAY(struct awaited) awaited;
    uint64_t visited_in; /* the latest search for a cycle that came by */

    struct gang_opinions opinions;

    struct demand *demand; /* while it is in line */
    struct outlook *outlook;

    ARRAY(struct slot *) slots;
    struct attempt attempt;
    struct outbox outbox;
    struct gang_record *restored; /* until its first step after a restart */
    bool is_new;                  /* no step has seen it yet */
    bool unsaved;

    bool watchful;       /* it waits for something that any event may bring */
    size_t agenda_place; /* its index there plus one, or 0 */
    instant_t wake_at;
    struct gang *prev_watchful, *next_watchful;
    UT_hash_handle hh;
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

int gang_compare(const struct gang *a, const struct gang *b);
void gang_list_sort(struct gang_list *gangs);

/* When it said that it would end, if it is not yet running and starts then; or INSTANT_NEVER. */
instant_t gang_end_if_started(const struct gang *gang, instant_t start);

struct outlook *gang_outlook(struct gang *gang);
void gang_forget_outlook(struct gang *gang);
void gang_forget_record(struct gang *gang);

/* Whether it has pods even while it is in line, since suspending it would not remove them. */
bool gang_waits_gated(const struct gang *gang);

/* Those that may wait gated aside. */
bool gang_has_pods_to_stop(const struct gang *gang);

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

/* In no particular order. The caller frees the list. */
struct gang_list agenda_list_due(const struct engine *engine, bool watchful_too);
instant_t agenda_next(const struct engine *engine);
/* Wakes those with a slot that awaits its pod on this node. */
void gangs_wake_on_node(struct engine *engine, const struct node *node);

#endif
