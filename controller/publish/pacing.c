#include "controller/publish/pacing.h"

#include "base/clock.h"
#include "kube/json.h"
#include "kube/timer.h"

#define WRITE_SPACING (100 * MILLISECOND)

enum {
    WRITE_BURST = 5,
    SHARES = 4,
};

struct write_budget write_budget_whole(void)
{
    return (struct write_budget){.spacing = WRITE_SPACING};
}

struct write_budget write_budget_share(struct write_budget *whole)
{
    return (struct write_budget){.spacing = SHARES * whole->spacing, .whole = whole};
}

void write_budget_spend(struct write_budget *budget)
{
    for (; budget; budget = budget->whole) {
        duration_t saved_up = clock_monotonic() - (WRITE_BURST - 1) * budget->spacing;
        budget->next_write_at = MAX_OF(budget->next_write_at, saved_up) + budget->spacing;
    }
}

duration_t longer_back_off(duration_t back_off)
{
    return MIN_OF(MAX_OF(2 * back_off, SECOND), LONGEST_BACK_OFF);
}

bool namespace_is_ending(const struct kube_response *response)
{
    const json_t *cause = json_array_get(field(response->body, "details.causes"), 0);
    return field_is(cause, "reason", "NamespaceTerminating") ||
           (response->status == 404 && field_is(response->body, "details.kind", "namespaces"));
}

void timer_set_for(struct event *timer, duration_t due)
{
    if (due == INSTANT_NEVER)
        evtimer_del(timer);
    else
        timer_arm(timer, due - clock_monotonic());
}
