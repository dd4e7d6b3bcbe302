#include "queue/share/precedence.h"

#include "queue/demand.h"
#include "queue/line.h"
#include "queue/share/account.h"

struct precedence precedence_of(struct engine *engine, struct gang *gang)
{
    struct account *account = gang->line->account;
    struct precedence precedence = {.gang = gang, .share = account_share(engine, account)};
    precedence.inside =
        gang->in_line && account_has_guarantee(account) && demand_is_inside(engine, gang);
    return precedence;
}

/* Earlier first, and not set last. */
static int compare_since(instant_t a, instant_t b)
{
    a = a ? a : INSTANT_NEVER;
    b = b ? b : INSTANT_NEVER;
    return (a > b) - (a < b);
}

int precedence_compare(const struct precedence *a, const struct precedence *b)
{
    const struct gang_progress *first = &a->gang->progress;
    const struct gang_progress *second = &b->gang->progress;
    if (a->inside != b->inside)
        return a->inside ? -1 : 1;
    if (a->gang->priority != b->gang->priority)
        return a->gang->priority > b->gang->priority ? -1 : 1;
    if (first->claimed_at != second->claimed_at)
        return compare_since(first->claimed_at, second->claimed_at);
    if (first->senior_since != second->senior_since)
        return compare_since(first->senior_since, second->senior_since);
    if (a->share != b->share)
        return a->share < b->share ? -1 : 1;
    return gang_compare(a->gang, b->gang);
}
