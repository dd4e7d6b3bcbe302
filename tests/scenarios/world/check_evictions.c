/* Each eviction needs a taker who has the right to it, fits afterwards, and would not without. */
#include "tests/scenarios/world/invariants.h"
#include "tests/scenarios/world/prospect.h"

static bool is_evicted_for_a_gang(const struct gang_record *before,
                                  const struct gang_record *record)
{
    return record && record->progress.evictions > before->progress.evictions && before->name &&
           record->progress.setback >= SETBACK_PREEMPTED &&
           !strstr(record->progress.setback_message, "maintenance");
}

/* Victims that had no pods yet leave their room within the step. */
static bool may_be_taker(const struct world *world, const struct gang_record *record)
{
    return record && ((record->progress.claimed_at && record->progress.phase == PHASE_QUEUED) ||
                      record->progress.admitted == world->now);
}

static bool has_the_right(struct world *world, const struct gang_record *taker,
                          const struct gang_record *before)
{
    const json_t *victim = tally_job(world, before), *queue = tally_queue(world, taker->ns);
    switch (muster_record(world, before->uid)->progress.setback) {
    case SETBACK_PREEMPTED:
        return taker->priority > before->priority;
    case SETBACK_RECLAIMED:
        return !text_equal(taker->ns, before->ns) &&
               (field(queue, "spec.guarantee") || field(queue, "spec.pools"));
    case SETBACK_MOVED:
        return world->daemon.config.defragment && job_json_preemptible_is(victim, "true");
    default:
        return before->progress.is_guest;
    }
}

static bool gains(struct world *world, const struct gang_record *taker)
{
    return record_has_slots(taker) ||
           prospect_fits(world, tally_job(world, taker), (struct prospect){0});
}

static void check_need(struct world *world, const struct gang_record *taker,
                       const struct gang_record *before)
{
    const json_t *job = tally_job(world, taker);
    if (!record_has_slots(taker) && prospect_is_exact(world, job) &&
        prospect_fits(world, job, (struct prospect){.with = before}))
        world_fail(world, "%s is evicted, though %s would fit beside it", before->name,
                   taker->name);
}

static void check_for_revenge(struct world *world, const struct gang_record *taker,
                              const struct gang_record *victim)
{
    struct notes *of_taker = world_notes(world, taker->uid);
    struct notes *of_victim = world_notes(world, victim->uid);
    if (of_taker->evicted_by == of_victim && of_taker->evicted_in_era == world->era)
        world_fail(world, "%s and %s evict each other in turn", victim->name, taker->name);
    of_victim->evicted_by = of_taker;
    of_victim->evicted_in_era = world->era;
}

static void check_victim(struct world *world, const struct effects *effects,
                         const struct gang_record *before)
{
    const struct gang_record *taker = NULL;
    bool is_sure = true;
    ARRAY_EACH (save, &effects->saves) {
        const struct gang_record *other = muster_record(world, save->uid);
        if (!may_be_taker(world, other) || !has_the_right(world, other, before) ||
            !gains(world, other))
            continue;
        is_sure &= !taker || taker == other;
        taker = other;
    }
    if (!taker)
        world_fail(world, "%s is evicted in vain: nobody with the right to its room gains by it",
                   before->name);
    if (is_sure) {
        check_need(world, taker, before);
        check_for_revenge(world, taker, before);
    }
}

void check_evictions(struct world *world, const struct effects *effects)
{
    ARRAY_EACH (before, &effects->saves) {
        if (record_has_slots(before) &&
            is_evicted_for_a_gang(before, muster_record(world, before->uid)))
            check_victim(world, effects, before);
    }
}
