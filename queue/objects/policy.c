#include "queue/objects/policy.h"

static bool pools_equal(const struct pool *a, const struct pool *b)
{
    if (a->budgets.count != b->budgets.count)
        return false;
    for (size_t i = 0; i < a->budgets.count; i++) {
        const struct budget *first = &a->budgets.items[i];
        const struct budget *second = &b->budgets.items[i];
        if (first->period != second->period || first->when_spent != second->when_spent ||
            first->hours.count != second->hours.count ||
            !resources_equal(&first->hours, &second->hours))
            return false;
    }
    return text_equal(a->name, b->name) && labels_equal(&a->node_selector, &b->node_selector) &&
           allotments_equal(&a->guarantee, &b->guarantee) && allotments_equal(&a->limit, &b->limit);
}

bool queue_policy_equal(const struct queue_policy *a, const struct queue_policy *b)
{
    if (a->pools.count != b->pools.count)
        return false;
    for (size_t i = 0; i < a->pools.count; i++) {
        if (!pools_equal(&a->pools.items[i], &b->pools.items[i]))
            return false;
    }
    return pools_equal(&a->whole, &b->whole) && a->weight == b->weight &&
           a->ordering == b->ordering && a->has_max_running == b->has_max_running &&
           a->max_running == b->max_running && a->paused == b->paused &&
           rules_equal(&a->rules, &b->rules) && text_equal(a->problem, b->problem);
}

static void pool_free(struct pool *pool)
{
    free(pool->name);
    labels_free(&pool->node_selector);
    ARRAY_FREE(&pool->guarantee);
    ARRAY_FREE(&pool->limit);
    ARRAY_EACH (budget, &pool->budgets)
        resources_free(&budget->hours);
    ARRAY_FREE(&pool->budgets);
}

void queue_policy_free(struct queue_policy *policy)
{
    free(policy->ns);
    pool_free(&policy->whole);
    ARRAY_EACH (pool, &policy->pools)
        pool_free(pool);
    ARRAY_FREE(&policy->pools);
    rules_free(&policy->rules);
    free(policy->problem);
    *policy = (struct queue_policy){0};
}

void disruption_budget_free(struct disruption_budget *budget)
{
    free(budget->ns);
    free(budget->name);
    selector_free(&budget->selector);
    *budget = (struct disruption_budget){0};
}
