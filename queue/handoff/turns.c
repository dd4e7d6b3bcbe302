#include "queue/handoff/turns.h"

#include <utlist.h>

#include "queue/handoff/take_back.h"
#include "queue/share/account.h"

static bool awaits_resume(const struct gang *gang)
{
    return gang->progress.phase == PHASE_BOOKED && !gang->attempt.resumed &&
           gang->workload.outcome == OUTCOME_NONE;
}

bool turns_apply(const struct line *line)
{
    return line->account->policy.ordering == ORDERING_STRICT;
}

bool turn_has_come(const struct gang *gang)
{
    if (!turns_apply(gang->line))
        return true;
    const struct gang *other;
    DL_FOREACH (gang->line->others, other) {
        if (awaits_resume(other) && gang_compare(other, gang) < 0)
            return false;
    }
    return true;
}

void turn_pass_on(struct engine *engine, struct line *line)
{
    if (!line->takes_turns)
        return;
    struct gang *next = NULL;
    struct gang *gang;
    DL_FOREACH (line->others, gang) {
        if (awaits_resume(gang) && (!next || gang_compare(gang, next) < 0))
            next = gang;
    }
    line->takes_turns = next != NULL;
    if (next)
        gang_wake(engine, next);
}

void turns_behind_lapse(struct engine *engine, const struct gang *gang)
{
    if (!gang->line->takes_turns)
        return;
    struct gang *other;
    struct gang *next;
    DL_FOREACH_SAFE (gang->line->others, other, next) {
        if (awaits_resume(other) && other->attempt.awaits_turn && gang_compare(gang, other) < 0)
            withdraw(engine, other);
    }
}
