/*
 * A slot is room for one member, which its pods fill one after another. The slot is charged for the
 * node until its pod is bound, and for the quota until its pod exists; from then on the pod is. So
 * a member is counted once at every moment.
 */
#ifndef MUSTER_QUEUE_SLOTS_H
#define MUSTER_QUEUE_SLOTS_H

#include "queue/gang.h"

/* Each stage but the last two has a deadline. */
enum slot_stage {
    STAGE_UNKNOWN,
    STAGE_VACANT,
    STAGE_GATED,
    STAGE_RELEASED,
    STAGE_TROUBLED, /* it has lost its room, or the scheduler has rejected its pod */
    STAGE_BOUND,
    STAGE_LEAVING,
    STAGE_STARTED,
    STAGE_AWAITED, /* for later, while another member is there; or kept back */
};

struct slot {
    struct gang *gang;
    size_t role;
    struct shape *shape; /* its pod's, else its role's */
    struct node *node;   /* NULL if it has lost its node and found no other */
    struct pod *pod;
    struct charge charge;
    bool displaced; /* it does not fit where it is */
    bool was_bound; /* some pod of it has been */
    bool is_extra;  /* these two as borrowing_classify last found */
    bool borrows;
    enum slot_stage stage;
    instant_t since;
    instant_t released_at; /* while its pod is released and not bound; else 0 */
};

/* `node` may be NULL, here and in slot_move. */
struct slot *slot_book(struct engine *engine, struct gang *gang, size_t role, const char *node);
void slot_move(struct engine *engine, struct slot *slot, const char *node);
void slot_vacate(struct engine *engine, struct slot *slot);

/* After its pod has changed: takes its shape and its node, and lets it go if it has finished. */
void slot_follow_pod(struct engine *engine, struct slot *slot);

bool slot_is_bound(const struct slot *slot);

/* It is vacant, and its role's pods are created only once other members run. */
bool slot_is_for_later(const struct slot *slot);

/* Its pod is of a role that goes last, and some member of another role is not ready. */
bool slot_is_kept_back(const struct slot *slot);

/* Why the scheduler could not yet give its pod the devices that it is booked for, or NULL. Static.
 */
const char *slot_awaited_claim(const struct slot *slot);

/* Gives the gang's pods their slots, and drops the slots that no pod will need. */
void slots_settle(struct engine *engine, struct gang *gang);

/* For a gang that has pods but no slots: its slots will be as big as those pods. */
void slots_learn_shapes(struct engine *engine, struct gang *gang);

/* Around a change to what their charges point at. */
void slots_uncharge(struct engine *engine, struct gang *gang);
void slots_recharge(struct engine *engine, struct gang *gang);

void slot_drop(struct engine *engine, struct slot *slot);

/* Also ends the attempt. */
void slots_drop_all(struct engine *engine, struct gang *gang);

bool gang_has_slot_on(const struct gang *gang, const struct node *node);

#endif
