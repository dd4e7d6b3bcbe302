/* An amount of resources in a namespace's terms: in all, and in each of its pools. */
#ifndef MUSTER_QUEUE_SHARE_TALLY_H
#define MUSTER_QUEUE_SHARE_TALLY_H

#include "queue/share/account.h"

struct tally {
    struct resources whole;
    ARRAY(struct resources) pools;
};

struct tally tally_empty(const struct account *account);

/* What the ledger has on nodes for the namespace, queued or not. */
struct tally tally_held(const struct account *account, enum view view);

/* `pool` may be the number of pools, for a node in none. `times` may be negative. */
void tally_add(struct tally *tally, size_t pool, const struct resources *request, int64_t times);
void tally_merge(struct tally *tally, const struct tally *more);

/* Whether `asked` is for a guaranteed resource, and with `held` stays within the guarantees. */
bool tally_is_inside(const struct account *account, const struct tally *held,
                     const struct tally *asked);

void tally_free(struct tally *tally);

#endif
