/*
 * Questions about work that has not been submitted. Each takes over its workloads' contents, as a
 * put does. All but the two *_submitted leave the engine's picture as it was, and need no step.
 */
#ifndef MUSTER_QUEUE_WHAT_IF_H
#define MUSTER_QUEUE_WHAT_IF_H

#include "queue/engine.h"

/* What stands in the way of some members, if anything. */
struct obstacle {
    enum reason reason; /* REASON_NONE if they fit */
    char *message;      /* NULL if they fit */
    struct check quota;
    struct check nodes;
};

struct node_share {
    char *node;
    uint32_t members;
};

struct node_shares {
    ARRAY_FIELDS(struct node_share);
};

struct fit_answer {
    bool starts;
    bool blocked;               /* it could not start even if all queued work ended */
    uint32_t members;           /* that it asks for */
    struct resources resources; /* of all of those */
    struct obstacle obstacle;   /* to all of those */
    uint32_t largest;           /* the most members that fit now, if its largest role shrinks */
    struct node_shares nodes;   /* where that many would go, in the order of their ranks */
    uint32_t ahead;             /* Waiting gangs of its namespace that would go first */
    char *next_in_line;         /* the first of those, or NULL */
    char *unverified;           /* what could not be evaluated, or NULL */
};

/*
 * Submits them in this order and runs the pass after each, so the line, the reservations and the
 * queue's terms all have their say. For an engine of the caller's own, whose effects go nowhere.
 * Each piece of a `gang` gets that gang's answer, and a replicated workload its replicas' together.
 */
void what_if_submitted(struct engine *engine, instant_t now, struct workload *workloads,
                       size_t count, struct fit_answer *answers);

/* The same, for workloads that are each one whole gang. */
void what_if_gangs_submitted(struct engine *engine, instant_t now, struct workload *workloads,
                             size_t count, struct fit_answer *answers);

/* Whether all of it would fit if nobody else waited. */
struct fit_answer what_if_alone(struct engine *engine, struct workload *workload);
void fit_answer_free(struct fit_answer *answer);

struct capacity_answer {
    uint32_t gangs;
    bool at_least;              /* the count stopped before the room ran out */
    uint32_t members;           /* of each gang */
    struct resources resources; /* likewise */
    struct node_shares nodes;   /* where all of them would go */
    struct obstacle obstacle;   /* to one more, once those are in place */
    char *unverified;
};

/* How many copies of the workload fit at once. */
struct capacity_answer what_if_repeated(struct engine *engine, struct workload *workload);
void capacity_answer_free(struct capacity_answer *answer);

/* The strings are borrowed, until the engine is next told something. */
struct node_verdict {
    const char *node;
    ARRAY(const char *) causes; /* of every filter that refuses; none if the pod fits */
};

struct node_verdicts {
    ARRAY_FIELDS(struct node_verdict);
};

/* What each node, by name, says to one pod of the workload's role with this index. */
struct node_verdicts what_if_on_each_node(struct engine *engine, struct workload *workload,
                                          size_t role);
void node_verdicts_free(struct node_verdicts *verdicts);

#endif
