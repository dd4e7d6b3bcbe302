#include "queue/quota_fit.h"

enum counting {
    COUNT_NOW,
    COUNT_FORESEEN,
    COUNT_STANDING,
};

/* A quota with scopes counts no claims. */
static amount_t cost_of(const struct shape *shape, const struct resource_quota *quota,
                        const struct resource *resource)
{
    amount_t cost = resources_get(&shape->quota_cost, resource);
    return cost && quota->rules.count && is_charged_to_claims(resource) ? 0 : cost;
}

/*
 * A quota's status lags the pods both ways. While it is too high the API server would refuse our
 * pods, and their controller would back off for seconds, so the larger figure counts. Only the
 * status knows of finished pods, which count/pods includes.
 */
static amount_t amount_used(const struct space *space, const struct resource_quota *quota,
                            const struct resource *resource, enum counting counting)
{
    amount_t pods = resources_get(&space->named_claims_cost, resource);
    amount_t promised = 0;
    for (const struct shape *shape = space->charged; shape; shape = shape->next_charged) {
        const struct shape_tally *tally = &shape->tally;
        if (!shape_is_covered(shape, quota))
            continue;
        amount_t cost = cost_of(shape, quota, resource);
        pods += cost * (counting == COUNT_STANDING ? tally->standing_pods : tally->pods);
        promised += cost * tally->promised;
    }
    if (counting == COUNT_STANDING)
        return pods;
    if (counting == COUNT_NOW || text_equal(resource->name, "count/pods"))
        pods = MAX_OF(pods, resources_get(&quota->used, resource));
    return pods + promised;
}

static amount_t amount_asked(const struct needs *needs, const struct resource_quota *quota,
                             const struct resource *resource)
{
    amount_t asked = 0;
    ARRAY_EACH (need, needs) {
        if (shape_is_covered(need->shape, quota))
            asked += cost_of(need->shape, quota, resource) * need->count;
    }
    return asked;
}

static char *find_unstated(const struct needs *needs, const struct resource_quota *quota)
{
    ARRAY_EACH (need, needs) {
        const struct shape *shape = need->shape;
        if (!need->count || !resource_quota_covers(quota, &shape->traits))
            continue;
        const struct resource *unstated = resource_quota_unstated(quota, shape_resources(shape));
        if (unstated)
            return xasprintf("ResourceQuota %s requires every container to set %s", quota->name,
                             unstated->name);
    }
    return NULL;
}

static char *describe_shortage(const struct resource_quota *quota,
                               const struct resource_amount *hard, amount_t asked, amount_t left)
{
    const struct resource *resource = hard->resource;
    struct text text = {0};
    text_printf(&text, "needs %s %s; ResourceQuota %s ",
                resource_format_rounded(resource, asked).text, resource->name, quota->name);
    if (left == hard->amount)
        text_printf(&text, "allows only %s", resource_format_rounded(resource, left).text);
    else
        text_printf(&text, "has %s of %s left",
                    resource_format_rounded(resource, MAX_OF(left, 0)).text,
                    resource_format_rounded(resource, hard->amount).text);
    return text_take(&text);
}

static char *find_shortage(const struct space *space, const struct needs *needs,
                           const struct resource_quota *quota, enum counting counting)
{
    ARRAY_EACH (hard, &quota->hard) {
        amount_t asked = amount_asked(needs, quota, hard->resource);
        amount_t left =
            asked ? hard->amount - amount_used(space, quota, hard->resource, counting) : 0;
        if (asked > left)
            return describe_shortage(quota, hard, asked, left);
    }
    return NULL;
}

static struct check check_all(const struct space *space, const struct needs *unborn,
                              enum counting counting)
{
    ARRAY_EACH (quota, &space->quotas) {
        char *fault = find_unstated(unborn, quota);
        if (!fault)
            fault = find_shortage(space, unborn, quota, counting);
        if (fault)
            return (struct check){false, fault};
    }
    return (struct check){true, xstrdup(space->quotas.count ? "fits every ResourceQuota"
                                                            : "no ResourceQuota applies")};
}

struct check quota_fit(const struct space *space, const struct needs *unborn, enum view view)
{
    return check_all(space, unborn, view == VIEW_NOW ? COUNT_NOW : COUNT_STANDING);
}

struct check quota_fit_foreseen(const struct space *space, const struct needs *unborn)
{
    return check_all(space, unborn, COUNT_FORESEEN);
}

bool quota_fits_beside(const struct space *space, const struct needs *unborn,
                       const struct needs *ahead)
{
    ARRAY_EACH (quota, &space->quotas) {
        ARRAY_EACH (hard, &quota->hard) {
            amount_t asked = amount_asked(unborn, quota, hard->resource);
            amount_t kept = asked ? amount_asked(ahead, quota, hard->resource) : 0;
            if (kept && amount_used(space, quota, hard->resource, COUNT_FORESEEN) + kept + asked >
                            hard->amount)
                return false;
        }
    }
    return true;
}
