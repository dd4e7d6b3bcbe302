#include "queue/share/tally.h"

#include <utlist.h>

#include "queue/devices/shape_claims.h"

struct tally tally_empty(const struct account *account)
{
    struct tally tally = {0};
    while (tally.pools.count < account->pools.count)
        (void)ARRAY_ADD(&tally.pools);
    return tally;
}

struct tally tally_held(const struct account *account, enum view view)
{
    struct tally tally = tally_empty(account);
    tally.whole = resources_copy(&account->space->held[view]);
    struct shared_claims seen = {0};
    const struct charge *charge;
    DL_FOREACH2 (tally.pools.count ? account->space->placed : NULL, charge, next_in_space) {
        const struct charge_terms *terms = &charge->terms;
        size_t pool = account_pool_of(account, terms->node);
        if (pool < tally.pools.count && !terms->room && (view == VIEW_NOW || terms->standing)) {
            resources_add(&tally.pools.items[pool], &terms->shape->request, 1);
            shared_claims_add(&tally.pools.items[pool], terms->shape, &seen);
        }
    }
    ARRAY_FREE(&seen);
    return tally;
}

void tally_add(struct tally *tally, size_t pool, const struct resources *request, int64_t times)
{
    resources_add(&tally->whole, request, times);
    if (pool < tally->pools.count)
        resources_add(&tally->pools.items[pool], request, times);
}

void tally_merge(struct tally *tally, const struct tally *more)
{
    resources_add(&tally->whole, &more->whole, 1);
    for (size_t i = 0; i < tally->pools.count && i < more->pools.count; i++)
        resources_add(&tally->pools.items[i], &more->pools.items[i], 1);
}

/* False if a guarantee would be passed. Notes whether any is drawn on. */
static bool stays_within(const struct resources *guarantee, const struct resources *held,
                         const struct resources *asked, bool *draws)
{
    ARRAY_EACH (entry, guarantee) {
        amount_t more = resources_get(asked, entry->resource);
        *draws |= more > 0;
        if (resources_get(held, entry->resource) + more > entry->amount)
            return false;
    }
    return true;
}

/* Borrowing in one pool does not cost a namespace its guarantee in another. */
bool tally_is_inside(const struct account *account, const struct tally *held,
                     const struct tally *asked)
{
    bool draws = false;
    for (size_t i = 0; i < account->pools.count && i < asked->pools.count; i++) {
        const struct resources *in_pool = &asked->pools.items[i];
        if (in_pool->count && !stays_within(&account->pools.items[i].guarantee,
                                            &held->pools.items[i], in_pool, &draws))
            return false;
    }
    return stays_within(&account->whole.guarantee, &held->whole, &asked->whole, &draws) && draws;
}

void tally_free(struct tally *tally)
{
    resources_free(&tally->whole);
    ARRAY_EACH (pool, &tally->pools)
        resources_free(pool);
    ARRAY_FREE(&tally->pools);
}
