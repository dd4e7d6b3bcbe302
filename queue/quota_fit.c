#include "queue/quota_fit.h"

/*
 * A quota's status lags the pods both ways. While it is too high the API server would refuse our
 * pods, and their controller would back off for seconds, so the larger figure counts.
 */
static amount_t amount_used(const struct space *space, const struct resource_quota *quota,
                            const struct resource *resource, enum view view)
{
    amount_t pods = 0;
    amount_t promised = 0;
    for (const struct shape *shape = space->shapes; shape; shape = shape->hh.next) {
        const struct shape_tally *tally = &shape->tally;
        if ((!tally->pods && !tally->promised) || !shape_is_covered(shape, quota))
            continue;
        amount_t cost = resources_get(&shape->quota_cost, resource);
        pods += cost * (view == VIEW_NOW ? tally->pods : tally->standing_pods);
        promised += cost * tally->promised;
    }
    if (view == VIEW_STANDING)
        return pods;
    return MAX_OF(pods, resources_get(&quota->used, resource)) + promised;
}

static amount_t amount_asked(const struct needs *needs, const struct resource_quota *quota,
                             const struct resource *resource)
{
    amount_t asked = 0;
    ARRAY_EACH (need, needs) {
        if (shape_is_covered(need->shape, quota))
            asked += resources_get(&need->shape->quota_cost, resource) * need->count;
    }
    return asked;
}

static char *find_unstated(const struct needs *needs, const struct resource_quota *quota)
{
    ARRAY_EACH (need, needs) {
        const struct shape *shape = need->shape;
        if (!need->count || !resource_quota_covers(quota, &shape->traits))
            continue;
        const struct resource *unstated = resource_quota_unstated(quota, &shape->resources);
        if (unstated)
            return xasprintf("ResourceQuota %s requires every container to set %s", quota->name,
                             unstated->name);
    }
    return NULL;
}

static char *find_shortage(const struct space *space, const struct needs *needs,
                           const struct resource_quota *quota, enum view view)
{
    ARRAY_EACH (hard, &quota->hard) {
        const struct resource *resource = hard->resource;
        amount_t asked = amount_asked(needs, quota, resource);
        amount_t left = asked ? hard->amount - amount_used(space, quota, resource, view) : 0;
        if (asked > left)
            return xasprintf("needs %s %s; ResourceQuota %s has %s of %s left",
                             resource_format_rounded(resource, asked).text, resource->name,
                             quota->name, resource_format_rounded(resource, MAX_OF(left, 0)).text,
                             resource_format_rounded(resource, hard->amount).text);
    }
    return NULL;
}

struct check quota_fit(const struct space *space, const struct needs *unborn, enum view view)
{
    ARRAY_EACH (quota, &space->quotas) {
        char *fault = find_unstated(unborn, quota);
        if (!fault)
            fault = find_shortage(space, unborn, quota, view);
        if (fault)
            return (struct check){false, fault};
    }
    return (struct check){true, xstrdup(space->quotas.count ? "fits every ResourceQuota"
                                                            : "no ResourceQuota applies")};
}
