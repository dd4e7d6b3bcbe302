#include "queue/share/allowance.h"

#include <utlist.h>

static uint32_t count_running(const struct line *line)
{
    uint32_t running = 0;
    const struct gang *gang;
    DL_FOREACH (line->others, gang)
        running += !gang->lifted;
    return running;
}

struct refusal allowance_for_gangs(const struct line *line, uint32_t gangs)
{
    const struct queue_policy *policy = &line->account->policy;
    if (policy->problem)
        return (struct refusal){REASON_PAUSED,
                                xasprintf("the JobQueue cannot be read: %s", policy->problem)};
    if (policy->paused)
        return (struct refusal){REASON_PAUSED, xstrdup("the queue is paused")};
    if (gangs && policy->has_max_running && count_running(line) + gangs > policy->max_running)
        return (struct refusal){REASON_MAX_RUNNING,
                                xasprintf("the queue lets %u run at once", policy->max_running)};
    return (struct refusal){0};
}

static char *name_of(const struct pool *pool)
{
    return pool->name ? xasprintf("pool %s", pool->name) : xstrdup("the queue");
}

static struct refusal refuse_by_budget(struct engine *engine, const struct pool *pool,
                                       const struct budget *budget,
                                       const struct resource_amount *hours)
{
    instant_t renewal = period_end(budget->period, engine->now);
    engine_review_at(engine, renewal);
    char *whose = name_of(pool);
    char *detail =
        xasprintf("%s has spent its %s hours of %s for the %s; more on %.10s", whose,
                  resource_format_rounded(hours->resource, hours->amount).text,
                  hours->resource->name, period_name(budget->period), instant_format(renewal).text);
    free(whose);
    return (struct refusal){REASON_BUDGET, detail};
}

static struct refusal find_spent(struct engine *engine, struct account *account,
                                 const struct pool *pool, const struct resources *asked,
                                 enum budget_action action)
{
    ARRAY_EACH (budget, &pool->budgets) {
        ARRAY_EACH (hours, &budget->hours) {
            if (budget->when_spent != action || !resources_get(asked, hours->resource))
                continue;
            double spent =
                usage_spent(&account->usage, pool->name, hours->resource, budget->period);
            if (spent * (double)AMOUNT_UNIT < (double)hours->amount)
                continue;
            if (action == BUDGET_BORROW &&
                account->overspent_since < period_start(budget->period, engine->now))
                account->overspent_since = engine->now;
            return refuse_by_budget(engine, pool, budget, hours);
        }
    }
    return (struct refusal){0};
}

struct refusal allowance_by_budget(struct engine *engine, struct account *account,
                                   const struct tally *asked, enum budget_action action)
{
    const struct queue_policy *policy = &account->policy;
    account_accrue(engine, account);
    struct refusal refusal = find_spent(engine, account, &policy->whole, &asked->whole, action);
    for (size_t i = 0; i < asked->pools.count && !refusal.reason; i++)
        refusal =
            find_spent(engine, account, &policy->pools.items[i], &asked->pools.items[i], action);
    return refusal;
}

static struct refusal find_passed(const struct pool *pool, const struct terms *terms,
                                  const struct resources *held, const struct resources *asked,
                                  enum view view)
{
    ARRAY_EACH (limit, &terms->limit) {
        const struct resource *resource = limit->resource;
        amount_t more = resources_get(asked, resource);
        amount_t in_use = resources_get(held, resource);
        if (!more || in_use + more <= limit->amount)
            continue;
        struct text text = {0};
        char *whose = name_of(pool);
        text_add(&text, "needs ");
        resource_describe(&text, resource, more);
        text_printf(&text, "; %s has a limit of %s", whose,
                    resource_format_rounded(resource, limit->amount).text);
        if (in_use)
            text_printf(&text, ", and %s in use%s", resource_format_rounded(resource, in_use).text,
                        view == VIEW_STANDING ? " outside the queue" : "");
        free(whose);
        return (struct refusal){REASON_LIMIT, text_take(&text)};
    }
    return (struct refusal){0};
}

struct refusal allowance_by_limit(const struct account *account, const struct tally *held,
                                  const struct tally *asked, enum view view)
{
    const struct queue_policy *policy = &account->policy;
    if (policy->problem) /* nothing starts, and the limit may be the very thing that is unread */
        return (struct refusal){0};
    struct refusal refusal =
        find_passed(&policy->whole, &account->whole, &held->whole, &asked->whole, view);
    for (size_t i = 0; i < asked->pools.count && !refusal.reason; i++)
        refusal = find_passed(&policy->pools.items[i], &account->pools.items[i],
                              &held->pools.items[i], &asked->pools.items[i], view);
    return refusal;
}
