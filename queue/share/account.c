#include "queue/share/account.h"

#include <assert.h>
#include <utlist.h>

#include "queue/line.h"
#include "queue/share/tally.h"
#include "queue/share/terms.h"
#include "queue/slots.h"

/* A crash loses no more usage than this, since what still runs is counted over the downtime. */
#define SAVE_AFTER_CHANGE (5 * SECOND)
#define SAVE_WHILE_HOLDING MINUTE

struct account *account_find(const struct engine *engine, const char *ns)
{
    struct account *account;
    HASH_FIND_STR(engine->accounts, ns, account);
    return account;
}

struct account *account_obtain(struct engine *engine, const char *ns)
{
    struct account *account = account_find(engine, ns);
    if (!account) {
        account = NEW(struct account);
        account->space = space_acquire(&engine->cluster, ns);
        HASH_ADD_KEYPTR(hh, engine->accounts, account->space->name, strlen(ns), account);
    }
    return account;
}

void account_destroy(struct engine *engine, struct account *account)
{
    assert(engine->accounts);
    HASH_DEL(engine->accounts, account);
    space_release(&engine->cluster, account->space);
    terms_forget(account);
    queue_policy_free(&account->policy);
    ARRAY_EACH (budget, &account->disruption_budgets)
        disruption_budget_free(budget);
    ARRAY_FREE(&account->disruption_budgets);
    usage_free(&account->usage);
    holdings_free(&account->held);
    free(account);
}

bool account_has_bounds(const struct account *account)
{
    const struct queue_policy *policy = &account->policy;
    return policy->pools.count || policy->whole.limit.count || policy->whole.budgets.count;
}

bool account_has_terms(const struct account *account)
{
    return account_has_bounds(account) || account->policy.whole.guarantee.count;
}

bool account_has_guarantee(const struct account *account)
{
    ARRAY_EACH (pool, &account->policy.pools) {
        if (pool->guarantee.count)
            return true;
    }
    return account->policy.whole.guarantee.count > 0;
}

size_t account_pool_of(const struct account *account, const struct node *node)
{
    if (!node || !node->exists || node->id >= account->pool_of_node.count)
        return account->pools.count;
    return account->pool_of_node.items[node->id];
}

void account_accrue(const struct engine *engine, struct account *account)
{
    if (account->is_metered)
        usage_accrue(&account->usage, &account->held, engine->now, engine->config.half_life);
}

double account_share(struct engine *engine, struct account *account)
{
    account_accrue(engine, account);
    double share = usage_share(&account->usage, &account->space->held[VIEW_NOW], &engine->capacity);
    return account->policy.weight > 0 ? share / account->policy.weight : share;
}

static void add_holding(struct holdings *holdings, const char *pool, const char *submitter,
                        const struct resources *held, int64_t times)
{
    const struct resource *pods = resource_named("pods");
    struct resources *amounts = NULL;
    ARRAY_EACH (entry, held) {
        if (!entry->amount || entry->resource == pods)
            continue;
        amounts = amounts ? amounts : &holdings_obtain(holdings, pool, submitter)->amounts;
        resources_set(amounts, entry->resource,
                      resources_get(amounts, entry->resource) + entry->amount * times);
    }
}

/* Like members that follow each other, even in different gangs, are added together. */
struct like_members {
    const char *submitter;
    const struct shape *shape;
    size_t pool;
    int64_t count;
};

static void add_members(struct holdings *held, const struct account *account,
                        const struct like_members *members)
{
    if (!members->shape || !members->count)
        return;
    add_holding(held, NULL, members->submitter, &members->shape->request, members->count);
    if (members->pool < account->pools.count)
        add_holding(held, account->policy.pools.items[members->pool].name, members->submitter,
                    &members->shape->request, members->count);
}

static void add_submitters(struct holdings *held, const struct line *line)
{
    struct like_members members = {0};
    const struct gang *gang;
    DL_FOREACH (line->others, gang) {
        const char *submitter = gang->workload.submitter;
        ARRAY_EACH (slot, &gang->slots) {
            size_t pool = account_pool_of(line->account, (*slot)->node);
            if ((*slot)->shape != members.shape || pool != members.pool ||
                !text_equal(submitter, members.submitter)) {
                add_members(held, line->account, &members);
                members = (struct like_members){submitter, (*slot)->shape, pool, 0};
            }
            members.count += submitter && (*slot)->node;
        }
    }
    add_members(held, line->account, &members);
}

bool account_has_budgets(const struct account *account)
{
    const struct queue_policy *policy = &account->policy;
    ARRAY_EACH (pool, &policy->pools) {
        if (pool->budgets.count)
            return true;
    }
    return policy->whole.budgets.count > 0;
}

static void measure(struct engine *engine, struct account *account)
{
    struct tally tally = tally_held(account, VIEW_NOW);
    struct holdings held = {0};
    add_holding(&held, NULL, NULL, &tally.whole, 1);
    for (size_t i = 0; i < account->pools.count; i++)
        add_holding(&held, account->policy.pools.items[i].name, NULL, &tally.pools.items[i], 1);
    tally_free(&tally);
    const struct line *line = line_find(engine, account->space->name);
    if (line && engine->config.handoff != HANDOFF_INSTANT)
        add_submitters(&held, line);
    if (account->is_metered && holdings_equal(&held, &account->held)) {
        holdings_free(&held);
        return;
    }
    account_accrue(engine, account);
    bool has_news = held.count || account->held.count;
    holdings_free(&account->held);
    account->held = held;
    account->is_unreported = true;
    account->is_metered = true;
    account_accrue(engine, account);
    /* A few seconds mean nothing to fair share, but could reopen a budget that is spent. */
    duration_t pause = account_has_budgets(account) ? 0 : SAVE_AFTER_CHANGE;
    if (has_news)
        account->save_at = MAX_OF(engine->now, account->saved_at + pause);
}

static void save(struct engine *engine, struct account *account)
{
    account_accrue(engine, account);
    ARRAY_PUSH(&engine->effects.usages,
               (struct usage_record){xstrdup(account->space->name), usage_copy(&account->usage)});
    account->saved_at = engine->now;
    account->save_at = account->held.count ? engine->now + SAVE_WHILE_HOLDING : 0;
    /* What budgets have spent is all that a report shows of usage. */
    engine->counters.revision += account_has_budgets(account);
}

static bool is_wanted(const struct account *account)
{
    return account->has_line || account->policy.ns || account->disruption_budgets.count;
}

/* One with no gangs and no policy is no longer metered, and goes once its past has faded. */
static void retire(struct engine *engine, struct account *account)
{
    account_accrue(engine, account);
    account->is_unreported |= account->held.count || !account->is_metered;
    holdings_free(&account->held);
    account->is_metered = true;
    bool is_forgotten = usage_is_forgotten(&account->usage);
    if (account->save_at || (is_forgotten && account->saved_at))
        save(engine, account);
    if (is_forgotten)
        account_destroy(engine, account);
}

void accounts_bridge_gap(struct engine *engine)
{
    for (struct account *account = engine->accounts; account; account = account->hh.next) {
        if (!account->is_metered && account->usage.as_of && is_wanted(account))
            measure(engine, account);
    }
}

void accounts_meter(struct engine *engine)
{
    bool saves = engine->config.handoff != HANDOFF_INSTANT;
    struct account *account;
    struct account *next;
    engine->next_usage_save = INSTANT_NEVER;
    HASH_ITER (hh, engine->accounts, account, next) {
        if (!is_wanted(account)) {
            account->save_at = saves ? account->save_at : 0;
            retire(engine, account);
            continue;
        }
        if (!account->is_metered || account->space->held_revision != account->metered_revision)
            measure(engine, account);
        account->metered_revision = account->space->held_revision;
        if (saves && account->save_at && account->save_at <= engine->now)
            save(engine, account);
        if (saves && account->save_at)
            engine->next_usage_save = MIN_OF(engine->next_usage_save, account->save_at);
    }
}
