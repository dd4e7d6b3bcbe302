/* Which gangs a step must look at. One that just waits, or just runs, is not on the agenda. */
#include <utlist.h>

#include "queue/gang.h"

static void join_agenda(struct engine *engine, struct gang *gang)
{
    if (gang->on_agenda)
        return;
    gang->on_agenda = true;
    gang->wake_at = INSTANT_NEVER;
    DL_APPEND2(engine->agenda, gang, prev_due, next_due);
}

void gang_leave_agenda(struct engine *engine, struct gang *gang)
{
    if (gang->on_agenda)
        DL_DELETE2(engine->agenda, gang, prev_due, next_due);
    gang->on_agenda = false;
    gang->watchful = false;
}

void gang_wake_at(struct engine *engine, struct gang *gang, instant_t when)
{
    if (when == INSTANT_NEVER)
        return;
    join_agenda(engine, gang);
    gang->wake_at = MIN_OF(gang->wake_at, when);
}

void gang_wake(struct engine *engine, struct gang *gang)
{
    gang_wake_at(engine, gang, 0);
}

void gang_stay_watchful(struct engine *engine, struct gang *gang)
{
    join_agenda(engine, gang);
    gang->watchful = true;
}

void gangs_wake_on_node(struct engine *engine, const struct node *node)
{
    const struct charge *charge;
    DL_FOREACH (node->charges, charge) {
        if (charge->terms.booker)
            gang_wake(engine, charge->terms.booker);
    }
}
