/* A look at the ledger as it would be with some gangs and pods gone. Trials nest. */
#ifndef MUSTER_QUEUE_SHARE_TRIAL_H
#define MUSTER_QUEUE_SHARE_TRIAL_H

#include "queue/fit.h"
#include "queue/slots.h"

struct trial {
    struct engine *engine;
    size_t mark;
    struct gang_list lifted;
    ARRAY(struct charge *) placed; /* blocks of charges */
};

struct trial trial_begin(struct engine *engine);
void trial_end(struct trial *trial);

void trial_lift_gang(struct trial *trial, struct gang *gang);

/* Frees its node. Its quota stays taken, by the gated pod that will replace it. */
void trial_lift_member(struct trial *trial, struct slot *slot);

/* Lifts the pods that are on their way out, unless they are stuck. */
void trial_lift_leaving(struct trial *trial);

/* Charges the nodes as if the gang were running there. */
void trial_place(struct trial *trial, const struct ask *ask, const struct placement *placement);

#endif
