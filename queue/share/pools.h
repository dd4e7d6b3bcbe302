/* The ways of giving each of a gang's needs one pool. Without pools there is just one. */
#ifndef MUSTER_QUEUE_SHARE_POOLS_H
#define MUSTER_QUEUE_SHARE_POOLS_H

#include "queue/gang.h"
#include "queue/placement/search.h"
#include "queue/share/tally.h"

struct pool_options {
    ARRAY_FIELDS(size_t); /* the pools that have a node for this need; never empty */
    size_t chosen;
};

struct pool_choice {
    const struct account *account;
    const struct needs *needs;
    ARRAY(struct pool_options) options; /* one per need, if the account has pools */
};

/* `needs` has one entry for each of the gang's roles. A role with slots stays in their pool. */
struct pool_choice pool_choice_first(struct engine *engine, const struct gang *gang,
                                     const struct needs *needs);

/* False when it has come round to the first again. */
bool pool_choice_next(struct pool_choice *choice);
void pool_choice_rewind(struct pool_choice *choice);

bool pool_choice_allows(const struct pool_choice *choice, size_t need, const struct node *node);

/* What the needs come to under the present choice, or if they took every pool that they could. */
struct tally pool_choice_tally(const struct pool_choice *choice);
struct tally pool_choice_tally_all(const struct pool_choice *choice);

void pool_choice_free(struct pool_choice *choice);

/* Whether the node would hold such a pod if it were empty. */
bool node_could_hold(struct engine *engine, const struct need *need, const struct node *node);

#endif
