#include "queue/share/pools.h"

#include "queue/devices/shape_claims.h"
#include "queue/line.h"
#include "queue/placement/feasibility.h"
#include "queue/slots.h"
#include "queue/suitability.h"

bool node_could_hold(struct engine *engine, const struct need *need, const struct node *node)
{
    feasibility_refresh(&(struct fit_query){
        .cluster = &engine->cluster, .shape = need->shape, .labels = need->labels});
    return feasibility_refusal(need->shape, node) == filter_count &&
           !resources_exceed(&need->shape->checked, &node->info.allocatable);
}

static const struct node *node_of_role(const struct gang *gang, size_t role)
{
    ARRAY_EACH (slot, &gang->slots) {
        if ((*slot)->role == role && (*slot)->node && (*slot)->node->exists)
            return (*slot)->node;
    }
    return NULL;
}

static struct pool_options list_options(struct engine *engine, const struct gang *gang, size_t role,
                                        const struct need *need)
{
    const struct account *account = gang->line->account;
    struct suitability suitability = suitability_first(engine, gang, VIEW_NOW, false);
    struct pool_options options = {0};
    bool *usable = xcalloc(account->pools.count + 1, sizeof *usable);
    ARRAY_EACH (node, &engine->cluster.nodes.sorted) {
        size_t pool = account_pool_of(account, *node);
        usable[pool] = usable[pool] || (need->count && node_could_hold(engine, need, *node) &&
                                        suitability_ever_allows(&suitability, role, *node));
    }
    for (size_t pool = 0; pool <= account->pools.count; pool++) {
        if (usable[pool] || (pool == account->pools.count && !options.count))
            ARRAY_PUSH(&options, pool);
    }
    free(usable);
    suitability_free(&suitability);
    return options;
}

struct pool_choice pool_choice_first(struct engine *engine, const struct gang *gang,
                                     const struct needs *needs)
{
    const struct account *account = gang->line->account;
    struct pool_choice choice = {.account = account, .needs = needs};
    for (size_t role = 0; account->pools.count && role < needs->count; role++) {
        const struct node *settled = node_of_role(gang, role);
        struct pool_options *options = ARRAY_ADD(&choice.options);
        if (settled)
            ARRAY_PUSH(options, account_pool_of(account, settled));
        else
            *options = list_options(engine, gang, role, &needs->items[role]);
    }
    return choice;
}

bool pool_choice_next(struct pool_choice *choice)
{
    ARRAY_EACH (options, &choice->options) {
        if (++options->chosen < options->count)
            return true;
        options->chosen = 0;
    }
    return false;
}

void pool_choice_rewind(struct pool_choice *choice)
{
    ARRAY_EACH (options, &choice->options)
        options->chosen = 0;
}

static size_t chosen_pool(const struct pool_choice *choice, size_t need)
{
    if (need >= choice->options.count)
        return choice->account->pools.count;
    const struct pool_options *options = &choice->options.items[need];
    return options->items[options->chosen];
}

bool pool_choice_allows(const struct pool_choice *choice, size_t need, const struct node *node)
{
    return account_pool_of(choice->account, node) == chosen_pool(choice, need);
}

struct tally pool_choice_tally(const struct pool_choice *choice)
{
    struct tally tally = tally_empty(choice->account);
    struct shared_claims seen = {0};
    for (size_t i = 0; i < choice->needs->count; i++) {
        const struct need *need = &choice->needs->items[i];
        if (!need->count)
            continue;
        struct resources shared = {0};
        shared_claims_add_new(&shared, need->shape, VIEW_NOW, &seen);
        tally_add(&tally, chosen_pool(choice, i), &need->shape->request, need->count);
        tally_add(&tally, chosen_pool(choice, i), &shared, 1);
        resources_free(&shared);
    }
    ARRAY_FREE(&seen);
    return tally;
}

struct tally pool_choice_tally_all(const struct pool_choice *choice)
{
    struct tally tally = pool_choice_tally(choice);
    for (size_t i = 0; i < choice->options.count; i++) {
        const struct need *need = &choice->needs->items[i];
        ARRAY_EACH (pool, &choice->options.items[i]) {
            if (*pool != chosen_pool(choice, i) && *pool < tally.pools.count)
                resources_add(&tally.pools.items[*pool], &need->shape->request, need->count);
        }
    }
    return tally;
}

void pool_choice_free(struct pool_choice *choice)
{
    ARRAY_EACH (options, &choice->options)
        ARRAY_FREE(options);
    ARRAY_FREE(&choice->options);
}
