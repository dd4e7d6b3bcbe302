/*
 * The cache of whether a queued gang fits, reservations aside. Like gangs of a namespace share one
 * demand, so a thousand of them cost one search, and one that failed is not repeated until it might
 * not.
 */
#ifndef MUSTER_QUEUE_DEMAND_H
#define MUSTER_QUEUE_DEMAND_H

#include "queue/fit.h"

struct verdict {
    bool known;
    enum reason reason; /* REASON_NONE if it fits */
    struct check quota;
    struct check nodes;
    uint64_t as_of; /* the ledger's revision, or for the standing view its epoch */
};

struct demand {
    ARRAY(struct shape *) shapes; /* kept alive, since the key has their addresses */
    struct verdict verdicts[VIEW_COUNT];

    enum reason failure; /* of the latest try, if the ledger's room epoch is still this: */
    uint64_t failure_epoch;

    uint64_t reviewed_in;  /* the lap of chores that last worked out its standing verdict */
    uint64_t inside_as_of; /* its namespace's held_revision, plus one */
    bool is_inside;
    uint64_t fitted_in_pass;

    /* In this pass, reservations kept out a like gang with this run time. */
    uint64_t refused_in_pass;
    duration_t refused_runtime;

    char *key;
    size_t references;
    UT_hash_handle hh;
};

/* Points the gang at the demand that describes it now. */
void demand_update(struct engine *engine, struct gang *gang);
void demand_forget(struct engine *engine, struct gang *gang);

/* Why an earlier try shows, with no search, that the gang still cannot start; or REASON_NONE. */
enum reason demand_known_failure(const struct engine *engine, const struct gang *gang);

/* Searches afresh, and remembers a failure. */
struct fit demand_try(struct engine *engine, const struct ask *ask);

/* The current verdict in words, from the cache if it can be. */
const struct verdict *demand_verdict(struct engine *engine, struct gang *gang, enum view view);

/* As fit_is_inside says. Not within a trial. */
bool demand_is_inside(struct engine *engine, struct gang *gang);

/* Whether it could not run even if all queued work ended. */
bool demand_is_blocked(struct engine *engine, struct gang *gang);

/* For a pass, which may have to go by an earlier answer; see chores.h. */
bool demand_seems_blocked(struct engine *engine, struct gang *gang);
/* The same as it was last worked out, with no search; false if it never was. */
bool demand_was_blocked(const struct gang *gang);

#endif
