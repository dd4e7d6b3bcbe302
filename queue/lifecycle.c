#include "queue/lifecycle.h"

#include <utlist.h>

#include "queue/demand.h"
#include "queue/handoff/handoff.h"
#include "queue/handoff/take_back.h"
#include "queue/handoff/turns.h"
#include "queue/handoff/writes.h"
#include "queue/intake/assembly.h"
#include "queue/intake/dependencies.h"
#include "queue/recovery.h"
#include "queue/rules/overrun.h"
#include "queue/share/elastic.h"

#define BETWEEN_BATCHES (100 * MILLISECOND)

enum {
    ARRIVALS_PER_BATCH = 2000
};

/* An edit or a hold shows that someone is attending to it, so it starts with a clean slate. */
static void review_back_off(struct engine *engine, struct gang *gang)
{
    struct gang_progress *progress = &gang->progress;
    if (!progress->retry_at)
        return;
    if (gang->workload.generation != progress->generation || gang->workload.options.hold) {
        progress->failures = 0;
    } else if (engine->now < progress->retry_at) {
        gang_wake_at(engine, gang, progress->retry_at);
        return;
    }
    progress->retry_at = 0;
    gang->unsaved = true;
}

/* No suspension would remove a pod that outlasts one, so it must not even be on its way. */
static bool has_pods_on_the_loose(const struct gang *gang)
{
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod) {
        if (pod_is_live(pod) && (pod->info.node || (pod->outlasts_suspension && !pod->info.gated)))
            return true;
    }
    return false;
}

static void advance_queued(struct engine *engine, struct gang *gang)
{
    if (gang->progress.waits_with_pods && gang->workload.suspended) {
        gang->progress.waits_with_pods = false;
        gang->unsaved = true;
        family_recharge(engine, gang->family);
    }
    if (has_pods_on_the_loose(gang)) {
        gang_enter_phase(engine, gang, PHASE_STOPPING);
        return;
    }
    if (!gang->workload.suspended)
        slots_learn_shapes(engine, gang);
    review_back_off(engine, gang);
    demand_update(engine, gang);
}

static void end(struct engine *engine, struct gang *gang)
{
    if (engine->config.handoff != HANDOFF_INSTANT)
        recovery_save_ending(engine, gang);
    engine->lines_changed = true;
    if (gang->assembly)
        assembly_mark_stale(engine, gang->assembly);
    turn_pass_on(engine, gang->line);
    gang_destroy(engine, gang);
}

void lifecycle_recover(struct engine *engine, struct gang *gang)
{
    if (!gang->restored && gang->progress.phase == PHASE_QUEUED)
        recovery_read_stamps(engine, gang);
    if (gang->progress.phase == PHASE_QUEUED && gang->workload.outcome == OUTCOME_NONE)
        recovery_adopt(engine, gang);
    if (gang->restored)
        recovery_rebook(engine, gang);
    if (gang_is_admitted(gang) && (gang->workload.admitted || gang_waits_gated(gang)))
        slots_settle(engine, gang);
}

/* With no cluster, there is nothing to hand off and nothing to wait for. */
static void advance_instantly(struct engine *engine, struct gang *gang)
{
    if (gang->progress.phase == PHASE_STOPPING) {
        gang_destroy_pods(engine, gang);
        gang->workload.admitted = 0;
        gang->progress.generation = gang->workload.generation;
        gang_enter_phase(engine, gang, PHASE_QUEUED);
    } else if (gang_is_admitted(gang) && gang->progress.phase != PHASE_RUNNING) {
        gang_enter_phase(engine, gang, PHASE_RUNNING);
        writes_notify(engine, gang, NOTICE_ADMITTED, NULL);
    }
}

static void advance_in_cluster(struct engine *engine, struct gang *gang)
{
    overrun_review(engine, gang);
    if (gang_is_admitted(gang))
        handoff_advance(engine, gang);
    if (gang->progress.phase == PHASE_STOPPING)
        requeue_if_stopped(engine, gang);
    if (elastic_wants_more(gang))
        engine->growth_wanted = engine->lines_changed = true;
}

/*
 * A new leader finds every waiting gang at once. Until one is saved its stamps say all that its
 * record would, so they are saved in batches, and no commit of them all holds up the first writes.
 */
static void save_arrival(struct engine *engine, struct gang *gang)
{
    size_t batch = engine->arrivals++ / ARRIVALS_PER_BATCH;
    if (batch && !gang->outbox.in_flight)
        gang_wake_at(engine, gang, engine->now + (duration_t)batch * BETWEEN_BATCHES);
    else
        recovery_save(engine, gang);
}

void lifecycle_advance(struct engine *engine, struct gang *gang)
{
    engine->counters.revision++;
    gang->line->is_classified = false;
    if (gang->workload.outcome != OUTCOME_NONE) {
        end(engine, gang);
        return;
    }
    gang_leave_agenda(engine, gang);
    bool was_in_line = gang->in_line;
    bool is_instant = engine->config.handoff == HANDOFF_INSTANT;
    dependencies_review(engine, gang);
    opinions_review(engine, gang);
    if (is_instant)
        advance_instantly(engine, gang);
    else
        advance_in_cluster(engine, gang);
    if (gang->progress.phase == PHASE_QUEUED)
        advance_queued(engine, gang);
    engine->lines_changed |= was_in_line || gang->in_line;
    bool has_arrived = gang->is_new && gang->in_line;
    gang->is_new = false;
    if (is_instant)
        return;
    writes_send_due(engine, gang);
    if (gang->unsaved && has_arrived)
        save_arrival(engine, gang);
    else if (gang->unsaved)
        recovery_save(engine, gang);
}
