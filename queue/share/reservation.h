/*
 * What is kept for a head that cannot start: its quota and, if it lacks only nodes, a placement at
 * the earliest time at which it fits. Reservations are made senior first, afresh whenever the pass
 * has time, and are in the ledger only during a trial.
 */
#ifndef MUSTER_QUEUE_SHARE_RESERVATION_H
#define MUSTER_QUEUE_SHARE_RESERVATION_H

#include "queue/share/round.h"
#include "queue/share/trial.h"

/* One member's place. */
struct berth {
    struct node *node;
    const struct need *need;
    bool is_spare;          /* only because the reservation has widened */
    struct resources slack; /* what others may still hold of the node when the reservation begins */
    struct resources hold;  /* during a trial: what is free now beyond the slack */
    struct charge charge;
    const struct reservation *reservation; /* these two once it has been planned */
    const struct berth *next_on_node;      /* a junior one */
};

struct reservation {
    struct ask ask;
    bool wants_nodes;   /* it has its quota */
    bool is_for_a_move; /* its gang is no head, but has made way for one */
    bool is_fresh;      /* it has been worked out in this pass */
    bool is_too_junior; /* to be given nodes */
    instant_t start;    /* INSTANT_NEVER if it is unknown, as for the end */
    instant_t end;
    ARRAY(struct berth) berths;
};

/* Whether its quotas and its queue will let it start once the leaving pods have left. */
bool head_has_its_quota(struct engine *engine, struct gang *gang);

/* Adds one that is junior to all so far. It is worked out only when something needs it. */
struct reservation *reservation_add(struct round *round, struct gang *gang, bool wants_nodes);

/* Call it outside any trial that the round outlasts, and before any of the functions below. */
void reservations_plan(struct round *round);

/* How a gang would occupy its room. */
struct stay {
    instant_t start;
    instant_t end; /* INSTANT_NEVER if it is unknown */
    bool as_guest; /* it yields on demand, so only a reservation that is due keeps it out */
};

bool reservation_keeps_out(const struct reservation *reservation, const struct stay *stay);

/* Within a trial: takes from the nodes whatever such a stay may not use. Trials must not nest it.
 */
void reservations_apply(struct round *round, const struct stay *stay);

/* A quick test: false if they would surely leave too little for such a stay of these members. */
bool reservations_may_leave_room(struct round *round, const struct need *need,
                                 const struct stay *stay);

/* Such a stay will be in these places, so there is that much less slack. */
void reservations_note(struct round *round, const struct ask *ask,
                       const struct placement *placement, const struct stay *stay);

/* The reservation of this line's head, or NULL. */
const struct reservation *reservation_of_line(const struct round *round, const struct line *line);

void reservations_free(struct round *round);

#endif
