/* What the engine is told of policies and usage. */
#include "queue/line.h"
#include "queue/rules/conduct.h"
#include "queue/share/account.h"
#include "queue/share/terms.h"

static void review_gangs(struct engine *engine, const char *ns)
{
    for (struct gang *gang = engine->gangs; gang; gang = gang->hh.next) {
        if (text_equal(gang->workload.ns, ns)) {
            conduct_refresh(engine, gang);
            gang_wake(engine, gang);
        }
    }
}

/* Nodes in no pool have the number of pools as their index. So has a pool that has gone. */
static size_t renumber_pool(const struct queue_policy *before, const struct queue_policy *after,
                            size_t pool)
{
    for (size_t i = 0; pool < before->pools.count && i < after->pools.count; i++) {
        if (text_equal(before->pools.items[pool].name, after->pools.items[i].name))
            return i;
    }
    return after->pools.count;
}

/* A role keeps its pool by name, until the woken gang reads it again from the nodes that it has. */
static void review_pools(struct engine *engine, const struct queue_policy *before,
                         const struct queue_policy *after)
{
    const struct line *line = line_find(engine, after->ns);
    for (struct gang *gang = line ? line->others : NULL; gang; gang = gang->next) {
        if (!gang_is_admitted(gang))
            continue;
        ARRAY_EACH (role, &gang->roles) {
            if (role->pool != POOL_UNKNOWN)
                role->pool = renumber_pool(before, after, role->pool);
        }
        gang_wake(engine, gang);
    }
}

/* A JobQueue's status changes all the time, and its spec hardly ever. */
void engine_put_policy(struct engine *engine, struct queue_policy *policy)
{
    struct account *account = account_obtain(engine, policy->ns);
    bool changed = !queue_policy_equal(&account->policy, policy);
    bool rules_changed = !rules_equal(&account->policy.rules, &policy->rules) ||
                         !text_equal(account->policy.problem, policy->problem);
    if (changed && (account->policy.pools.count || policy->pools.count))
        review_pools(engine, &account->policy, policy);
    queue_policy_free(&account->policy);
    account->policy = *policy;
    *policy = (struct queue_policy){0};
    if (rules_changed) {
        engine->rules_epoch++;
        review_gangs(engine, account->policy.ns);
    }
    if (!changed)
        return;
    terms_forget(account);
    engine->policies_changed = true;
    engine->changed = true;
    engine->counters.revision++;
    ledger_limits_changed(&engine->cluster.ledger);
}

void engine_remove_policy(struct engine *engine, const char *ns)
{
    struct account *account = account_find(engine, ns);
    if (!account)
        return;
    engine_put_policy(engine, &(struct queue_policy){.ns = xstrdup(ns)});
    queue_policy_free(&account->policy);
}

void engine_remove_disruption_budget(struct engine *engine, const char *ns, const char *name)
{
    struct account *account = account_find(engine, ns);
    for (size_t i = 0; account && i < account->disruption_budgets.count; i++) {
        if (text_equal(account->disruption_budgets.items[i].name, name)) {
            disruption_budget_free(&account->disruption_budgets.items[i]);
            ARRAY_REMOVE(&account->disruption_budgets, i);
            engine->lines_changed |= account->has_line;
            return;
        }
    }
}

void engine_put_disruption_budget(struct engine *engine, struct disruption_budget *budget)
{
    engine_remove_disruption_budget(engine, budget->ns, budget->name);
    struct account *account = account_obtain(engine, budget->ns);
    ARRAY_PUSH(&account->disruption_budgets, *budget);
    *budget = (struct disruption_budget){0};
}

void engine_restore_usage(struct engine *engine, struct usage_records *records)
{
    ARRAY_EACH (record, records) {
        struct account *account = account_obtain(engine, record->ns);
        usage_free(&account->usage);
        account->usage = record->usage;
        account->saved_at = record->usage.as_of;
        record->usage = (struct usage){0};
    }
    usage_records_free(records);
}
