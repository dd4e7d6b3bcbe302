/*
 * The one account of who takes what: every bound pod, every nomination and every booked slot has
 * one charge. All totals, on nodes and on shapes, change only through ledger_set.
 *
 * Between ledger_mark and ledger_rollback, changes are a trial: they are journalled, and move no
 * epoch. Marks nest. A charge that is set in a trial must stay at its address until the rollback.
 */
#ifndef MUSTER_QUEUE_CLUSTER_LEDGER_H
#define MUSTER_QUEUE_CLUSTER_LEDGER_H

#include "queue/cluster/node.h"
#include "queue/cluster/shape.h"

struct censuses;
struct gang;

enum quota_claim {
    CLAIM_NONE,
    CLAIM_POD,     /* a pod that exists, which the quota's own status counts too */
    CLAIM_PROMISE, /* a pod that is yet to be created */
};

/* Zeroed terms charge nothing. The charge's owner keeps what they point to alive and unchanged. */
struct charge_terms {
    struct shape *shape;
    const struct labels *labels;
    struct node *node;            /* NULL if it takes no room */
    const struct resources *room; /* what it takes of the node, if not all of the shape's request */
    enum quota_claim claim;
    bool tentative; /* it keeps others out, but may never come: nobody's affinity can rely on it */
    bool leaving;   /* a pod that is being deleted, which spread constraints do not count */
    bool standing;  /* it would remain if all queued work ended */
    struct gang *booker;       /* for a slot: whom to tell when its node changes */
    struct claimant *claimant; /* if it is for a pod that exists and has resource claims */
};

static inline bool counts_in_view(const struct charge_terms *terms, enum view view)
{
    return view == VIEW_NOW || terms->standing;
}

struct charge {
    struct charge_terms terms;
    struct charge *prev, *next; /* on its node */
    struct charge *prev_in_space, *next_in_space;
    struct charge *prev_shunner, *next_shunner;
    struct charge *prev_booking, *next_booking;
    struct charge *prev_claimer, *next_claimer;
};

struct ledger_entry {
    struct charge *charge;
    struct charge_terms before;
};

struct ledger {
    ARRAY(struct ledger_entry) journal;
    size_t open_marks;
    size_t booked;           /* slots that await their pod's binding */
    struct charge *bookings; /* their charges */

    struct charge *shunners;   /* the charges on nodes that have anti-affinity */
    struct charge *claimers;   /* and those that have resource claims */
    struct censuses *censuses; /* NULL while there are none */
    size_t awaiting_company;   /* shapes that a further pod could make fit */

    size_t wide_shunners; /* of the shunners, those that look beyond their namespace */

    /* For placement/feasibility, which remembers where there is no room. */
    struct node_log freed;
    struct node_bits eased; /* by the open trials, as for the next */
    struct node_bits burdened;

    uint64_t
        effort; /* counts up with the work of charging and searching, the same on any machine */
    uint64_t revision;       /* moves with any change */
    uint64_t claimer_moves;  /* counts changes of `claimers`, in trials too */
    uint64_t room_epoch;     /* moves when what did not fit might */
    uint64_t standing_epoch; /* moves when the standing view changes */
};

void ledger_set(struct ledger *ledger, struct charge *charge, const struct charge_terms *terms);
void ledger_clear(struct ledger *ledger, struct charge *charge);

size_t ledger_mark(struct ledger *ledger);
void ledger_rollback(struct ledger *ledger, size_t mark);

/* A node or a quota has changed, so no earlier verdict stands. */
void ledger_limits_changed(struct ledger *ledger);

/* Something beside the ledger, such as the time, may now let a gang start. */
void ledger_room_may_have_freed(struct ledger *ledger);

void ledger_free(struct ledger *ledger);

#endif
