/* An engine that only watches, while another replica decides. */
#include "queue/intake/assembly.h"
#include "queue/lifecycle.h"
#include "queue/line.h"
#include "queue/slots.h"

static void forget_decisions(struct engine *engine, struct gang *gang)
{
    slots_drop_all(engine, gang);
    ARRAY_EACH (role, &gang->roles) {
        role->granted = 0;
        role->pool = POOL_UNKNOWN;
    }
    gang_forget_outlook(gang);
    gang_forget_record(gang);
    line_leave(engine, gang);
    free(gang->progress.setback_message);
    gang->progress = (struct gang_progress){.submitted = gang->workload.submitted};
    line_join(engine, gang);
    gang->is_new = gang->unsaved = true;
    family_recharge(engine, gang->family);
    gang_refresh(engine, gang);
}

void engine_stand_by(struct engine *engine, instant_t now)
{
    engine_pause(engine, now);
    engine->paused_at = 0;
    engine->stands_by = true;
    gang_records_free(&engine->restored);
    for (struct gang *gang = engine->gangs; gang; gang = gang->hh.next)
        forget_decisions(engine, gang);
    assemblies_forget_members(engine);
}

struct effects engine_observe(struct engine *engine, instant_t now)
{
    if (!engine->stands_by)
        return (struct effects){0};
    engine->now = now;
    assemblies_add_up(engine);
    struct gang *gang;
    struct gang *next;
    HASH_ITER (hh, engine->gangs, gang, next) {
        if (gang->workload.outcome == OUTCOME_NONE)
            continue;
        lifecycle_recover(engine, gang);
        lifecycle_advance(engine, gang);
    }
    struct effects effects = engine->effects;
    engine->effects = (struct effects){0};
    return effects;
}
