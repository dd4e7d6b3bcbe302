/*
 * Whether a gang fits the ledger as it stands, which may be in a trial: its quotas, its queue's
 * terms and the nodes. Starting, reserving, preempting and growing all ask this one question.
 */
#ifndef MUSTER_QUEUE_FIT_H
#define MUSTER_QUEUE_FIT_H

#include "queue/gang.h"
#include "queue/placement/search.h"

/* What is asked for, with one need for each of the gang's roles. */
struct ask {
    struct gang *gang;
    struct needs members;
    struct needs unborn; /* those of them that have no pod yet */
};

/* The least with which a queued gang can start. */
struct ask ask_to_start(struct gang *gang);

/* More members for a running gang, whose pods exist. */
struct ask ask_to_grow(struct gang *gang, size_t role, uint32_t members);
void ask_free(struct ask *ask);

struct fit_options {
    enum view view;
    bool foreseen;        /* pods have been lifted, which the quotas' status cannot know */
    instant_t start;      /* keep off nodes whose maintenance it would then meet; 0 ignores that */
    const int64_t *tiers; /* by node id, lower first; may be NULL */
    bool only_inside;     /* only where it would be inside the guarantee */
    bool only_present;    /* on no prospect; this is implied for a gang that is admitted */
    bool without_nodes;   /* only whether it is allowed to start */
    bool explain;         /* fill in both checks */
};

struct fit {
    enum reason reason; /* REASON_NONE if it fits */
    struct check quota;
    struct check nodes;
    struct placement placement;
};

struct fit fit_find(struct engine *engine, const struct ask *ask,
                    const struct fit_options *options);
void fit_free(struct fit *fit);

/* Whether its quotas and its queue's terms would let it in, nodes aside. */
bool fit_is_allowed(struct engine *engine, const struct ask *ask, bool foreseen);

/* Whether some choice of pools would put it inside its namespace's guarantee. */
bool fit_is_inside(struct engine *engine, const struct ask *ask);

/* Whether the namespace's quotas and limits hold both `ask`, so placed, and the gang `ahead`. */
bool fit_leaves_allowance(struct engine *engine, const struct ask *ask,
                          const struct placement *placement, const struct ask *ahead);

#endif
