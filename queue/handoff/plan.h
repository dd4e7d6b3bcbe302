/* The slots of a gang that await their pods' binding, and whether they still fit where they are. */
#ifndef MUSTER_QUEUE_HANDOFF_PLAN_H
#define MUSTER_QUEUE_HANDOFF_PLAN_H

#include "queue/placement/search.h"
#include "queue/slots.h"
#include "queue/suitability.h"

struct booking {
    struct slot *slot;
    struct charge_terms terms; /* the slot's, kept while it is lifted */
    /* One such pod. A pin narrows a spread to one node, so a pinned pod has its role's shape here.
     */
    struct need need;
    bool is_lifted;
    bool fits;         /* as of the check, as is the next */
    bool is_misplaced; /* its node would not do even if it were empty */
};

struct plan {
    struct cluster *cluster;
    const struct topology *topology;
    struct suitability suitability;
    ARRAY(struct booking) bookings; /* in the order of the slots */
    struct node_list anchors; /* of the bound members, then of the slots that are not lifted */
    size_t bound;
};

struct plan plan_of(struct engine *engine, const struct gang *gang);
void plan_free(struct plan *plan);

/* These only within a trial of the ledger. To lift a slot is to clear its charge. */
void plan_lift(struct plan *plan);
void plan_lift_from_prospects(struct plan *plan);

/* Leaves the slots that do not fit lifted, and returns their number. */
size_t plan_check(struct plan *plan);

#endif
