/*
 * What a queued gang asks for, and whether it fits. Like gangs of a namespace share one demand, so
 * a thousand of them cost one search, and a search that failed is not repeated until it might not.
 */
#ifndef MUSTER_QUEUE_DEMAND_H
#define MUSTER_QUEUE_DEMAND_H

#include "queue/gang.h"
#include "queue/placement/search.h"

struct verdict {
    bool known;
    enum reason reason; /* REASON_NONE if it fits */
    struct check quota;
    struct check nodes;
    uint64_t epoch;    /* the ledger's room or standing epoch, by view */
    uint64_t revision; /* the ledger's */
};

struct demand {
    struct needs members; /* one per role */
    struct needs unborn;  /* those of them that have no pod yet */
    struct labels *labels;
    struct verdict verdicts[VIEW_COUNT];
    char *key;
    size_t references;
    UT_hash_handle hh;
};

/* Points the gang at the demand that describes it now. */
void demand_update(struct engine *engine, struct gang *gang);
void demand_forget(struct engine *engine, struct gang *gang);

/* Whether an earlier verdict shows, with no search, that the gang still cannot start. */
bool demand_known_not_to_fit(const struct engine *engine, const struct gang *gang);

/* Searches afresh. If everything fits, `placement` holds the nodes. The caller frees it. */
bool demand_try(struct engine *engine, struct gang *gang, struct placement *placement);

/* The current verdict, from the cache if it can be. */
const struct verdict *demand_verdict(struct engine *engine, struct gang *gang, enum view view);

/* Whether it could not run even if all queued work ended. */
bool demand_is_blocked(struct engine *engine, struct gang *gang);

#endif
