#include "queue/share/policy_report.h"

#include "queue/share/tally.h"

enum {
    LONGEST_WARNING = 300,
    BUDGET_STEPS = 100
};

static amount_t amount_or_none(const struct resources *resources, const struct resource *resource)
{
    return resources_has(resources, resource) ? resources_get(resources, resource) : -1;
}

static void report_shares(struct share_reports *shares, const struct pool *pool,
                          const struct terms *terms, const struct resources *held)
{
    struct resources named = resources_copy(&terms->guarantee);
    resources_fill(&named, &terms->limit);
    ARRAY_EACH (entry, &named)
        ARRAY_PUSH(shares, (struct share_report){
                               .pool = xstrdup(pool->name),
                               .resource = entry->resource,
                               .used = resources_get(held, entry->resource),
                               .guarantee = amount_or_none(&terms->guarantee, entry->resource),
                               .limit = amount_or_none(&terms->limit, entry->resource)});
    resources_free(&named);
}

static void report_budgets(struct queue_report *report, const struct pool *pool,
                           const struct usage *usage)
{
    ARRAY_EACH (budget, &pool->budgets) {
        ARRAY_EACH (hours, &budget->hours) {
            amount_t step = MAX_OF(hours->amount / BUDGET_STEPS, 1);
            amount_t spent =
                (amount_t)(usage_spent(usage, pool->name, hours->resource, budget->period) *
                           (double)AMOUNT_UNIT);
            ARRAY_PUSH(&report->budgets,
                       (struct budget_report){xstrdup(pool->name), hours->resource, budget->period,
                                              hours->amount, spent - spent % step});
        }
    }
}

void policy_report_shares(const struct account *account, struct share_reports *shares)
{
    struct tally held = tally_held(account, VIEW_NOW);
    report_shares(shares, &account->policy.whole, &account->whole, &held.whole);
    for (size_t i = 0; i < held.pools.count; i++)
        report_shares(shares, &account->policy.pools.items[i], &account->pools.items[i],
                      &held.pools.items[i]);
    tally_free(&held);
}

/* The QueueConfig has no status of its own. */
static void report_config_problems(const struct queue_config *config, struct queue_report *report)
{
    for (size_t i = 0; i < CONFIG_SECTION_COUNT; i++) {
        if (!config->problems[i])
            continue;
        char *warning = xasprintf("the cluster's QueueConfig: %s", config->problems[i]);
        ARRAY_PUSH(&report->warnings, text_message(warning, LONGEST_WARNING));
        free(warning);
    }
}

void policy_report(struct engine *engine, struct account *account, struct queue_report *report)
{
    const struct queue_policy *policy = &account->policy;
    if (policy->problem)
        ARRAY_PUSH(&report->warnings, text_message(policy->problem, LONGEST_WARNING));
    report_config_problems(&engine->settings, report);
    ARRAY_EACH (warning, &account->warnings)
        ARRAY_PUSH(&report->warnings, text_message(*warning, LONGEST_WARNING));
    if (!account_has_terms(account))
        return;
    account_accrue(engine, account);
    policy_report_shares(account, &report->shares);
    report_budgets(report, &policy->whole, &account->usage);
    for (size_t i = 0; i < account->pools.count; i++)
        report_budgets(report, &policy->pools.items[i], &account->usage);
}
