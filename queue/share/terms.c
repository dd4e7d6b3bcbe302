#include "queue/share/terms.h"

static void terms_free(struct terms *terms)
{
    resources_free(&terms->capacity);
    resources_free(&terms->guarantee);
    resources_free(&terms->limit);
}

void terms_forget(struct account *account)
{
    terms_free(&account->whole);
    account->whole = (struct terms){0};
    ARRAY_EACH (terms, &account->pools)
        terms_free(terms);
    ARRAY_FREE(&account->pools);
    ARRAY_FREE(&account->pool_of_node);
    strings_free(&account->warnings);
}

static void sort_nodes_into_pools(const struct node_set *nodes, struct account *account)
{
    const struct queue_policy *policy = &account->policy;
    while (account->pools.count < policy->pools.count)
        (void)ARRAY_ADD(&account->pools);
    while (account->pool_of_node.count < nodes->id_limit)
        ARRAY_PUSH(&account->pool_of_node, 0);
    ARRAY_EACH (node, &nodes->sorted) {
        uint32_t pool = 0;
        while (pool < policy->pools.count &&
               !labels_include(&(*node)->info.labels, &policy->pools.items[pool].node_selector))
            pool++;
        account->pool_of_node.items[(*node)->id] = pool;
        if (pool < account->pools.count)
            resources_add(&account->pools.items[pool].capacity, &(*node)->info.allocatable, 1);
    }
}

static void resolve(const struct pool *pool, struct terms *terms)
{
    terms->guarantee = allotments_resolve(&pool->guarantee, &terms->capacity);
    terms->limit = allotments_resolve(&pool->limit, &terms->capacity);
}

/* One guarantee, among all that are on the same nodes. */
struct pledge {
    struct account *account;
    const struct pool *pool;
    struct terms *terms;
    struct resources asked;
};

struct pledges {
    ARRAY_FIELDS(struct pledge);
};

static void add_pledge(struct pledges *pledges, struct account *account, const struct pool *pool,
                       struct terms *terms)
{
    resolve(pool, terms);
    if (terms->guarantee.count)
        ARRAY_PUSH(pledges,
                   (struct pledge){account, pool, terms, resources_copy(&terms->guarantee)});
}

static void resolve_account(struct engine *engine, struct account *account, struct pledges *pledges)
{
    terms_forget(account);
    if (!account_has_terms(account))
        return;
    account->whole.capacity = resources_copy(&engine->capacity);
    add_pledge(pledges, account, &account->policy.whole, &account->whole);
    if (account->policy.pools.count)
        sort_nodes_into_pools(&engine->cluster.nodes, account);
    for (size_t i = 0; i < account->pools.count; i++)
        add_pledge(pledges, account, &account->policy.pools.items[i], &account->pools.items[i]);
}

static amount_t pledged_in_all(const struct pledges *pledges, const struct pool *pool,
                               const struct resource *resource)
{
    amount_t total = 0;
    ARRAY_EACH (other, pledges) {
        if (!other->pool->name == !pool->name &&
            labels_equal(&other->pool->node_selector, &pool->node_selector))
            total += resources_get(&other->asked, resource);
    }
    return total;
}

static void scale_down(const struct pledges *pledges, const struct pledge *pledge)
{
    const char *pool = pledge->pool->name;
    ARRAY_EACH (entry, &pledge->terms->guarantee) {
        const struct resource *resource = entry->resource;
        amount_t total = pledged_in_all(pledges, pledge->pool, resource);
        amount_t there_is = resources_get(&pledge->terms->capacity, resource);
        if (total <= there_is || !entry->amount)
            continue;
        entry->amount = amount_scale(resource, entry->amount, there_is, total);
        ARRAY_PUSH(&pledge->account->warnings,
                   xasprintf("all guarantees of %s add up to %s, but %s%s has %s; this one counts "
                             "as %s",
                             resource->name, resource_format_rounded(resource, total).text,
                             pool ? "pool " : "the cluster", pool ? pool : "",
                             resource_format_rounded(resource, there_is).text,
                             resource_format_rounded(resource, entry->amount).text));
    }
}

static void survey_nodes(struct engine *engine)
{
    resources_free(&engine->capacity);
    engine->capacity = resources_copy(&engine->cluster.stock.roaming_counts);
    engine->windows.count = 0;
    ARRAY_EACH (node, &engine->cluster.nodes.sorted) {
        resources_add(&engine->capacity, &(*node)->info.allocatable, 1);
        if ((*node)->info.maintenance_start)
            ARRAY_PUSH(&engine->windows, *node);
    }
}

void terms_refresh(struct engine *engine)
{
    if (!engine->policies_changed && engine->terms_node_epoch == engine->cluster.nodes.epoch)
        return;
    engine->policies_changed = false;
    engine->terms_node_epoch = engine->cluster.nodes.epoch;
    survey_nodes(engine);
    struct pledges pledges = {0};
    for (struct account *account = engine->accounts; account; account = account->hh.next) {
        resolve_account(engine, account, &pledges);
        account->space->held_revision++;
    }
    ARRAY_EACH (pledge, &pledges)
        scale_down(&pledges, pledge);
    ARRAY_EACH (pledge, &pledges)
        resources_free(&pledge->asked);
    ARRAY_FREE(&pledges);
}
