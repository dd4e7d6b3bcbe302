/* A namespace's terms and its usage. It outlasts the namespace's line. */
#ifndef MUSTER_QUEUE_SHARE_ACCOUNT_H
#define MUSTER_QUEUE_SHARE_ACCOUNT_H

#include "queue/state.h"

/* A pool's allotments as amounts, for the cluster as it is. */
struct terms {
    struct resources capacity;
    struct resources guarantee; /* scaled down if all namespaces' together exceed the capacity */
    struct resources limit;
};

struct account {
    struct space *space;
    struct queue_policy policy;
    ARRAY(struct disruption_budget) disruption_budgets;

    /* Kept by terms_refresh. */
    struct terms whole;
    ARRAY(struct terms) pools;
    ARRAY(uint32_t) pool_of_node; /* by id; pools.count for a node in none */
    struct strings warnings;

    struct usage usage;
    struct holdings held; /* since usage.as_of */
    bool is_metered;      /* `held` has been taken at least once */
    bool is_unreported;   /* `held` has changed since engine_take_usage_news */
    uint64_t metered_revision;
    instant_t overspent_since; /* when a budget that lets gangs borrow was first found spent */
    instant_t saved_at;
    instant_t save_at; /* 0 if there is nothing to save */

    bool has_line;
    UT_hash_handle hh;
};

struct account *account_find(const struct engine *engine, const char *ns);
struct account *account_obtain(struct engine *engine, const char *ns);
void account_destroy(struct engine *engine, struct account *account);

/* Bounds are limits, pools and budgets. Terms are those and guarantees. */
bool account_has_bounds(const struct account *account);
bool account_has_terms(const struct account *account);
bool account_has_budgets(const struct account *account);
bool account_has_guarantee(const struct account *account);

/* Which pool a node is in, or the number of pools. The node may be NULL, or gone. */
size_t account_pool_of(const struct account *account, const struct node *node);

/* Its recent share of the cluster, for its weight. Lower goes first. */
double account_share(struct engine *engine, struct account *account);

/* Brings its usage up to the engine's time. */
void account_accrue(const struct engine *engine, struct account *account);

/* Before a pass: charges what still runs, and nothing newer, for the time that went uncounted. */
void accounts_bridge_gap(struct engine *engine);

/* At the end of a step: notes what each holds, saves those that are due, and drops the unused. */
void accounts_meter(struct engine *engine);

#endif
