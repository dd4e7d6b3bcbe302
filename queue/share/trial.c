#include "queue/share/trial.h"

#include <utlist.h>

struct trial trial_begin(struct engine *engine)
{
    return (struct trial){.engine = engine, .mark = ledger_mark(&engine->cluster.ledger)};
}

void trial_end(struct trial *trial)
{
    ledger_rollback(&trial->engine->cluster.ledger, trial->mark);
    ARRAY_EACH (gang, &trial->lifted)
        (*gang)->lifted = false;
    ARRAY_EACH (block, &trial->placed)
        free(*block);
    ARRAY_FREE(&trial->lifted);
    ARRAY_FREE(&trial->placed);
}

static void note_lifted(struct trial *trial, struct gang *gang)
{
    if (gang->lifted)
        return;
    gang->lifted = true;
    ARRAY_PUSH(&trial->lifted, gang);
}

static void lift_from_node(struct trial *trial, struct charge *charge)
{
    struct charge_terms terms = charge->terms;
    terms.node = NULL;
    ledger_set(&trial->engine->cluster.ledger, charge, &terms);
}

/* One that is created again when it has been evicted frees its node, but not its ResourceQuota. */
static void lift_pod(struct trial *trial, struct pod *pod)
{
    const struct gang *gang = pod_gang(pod);
    if (gang && gang->workload.restraint == RESTRAINT_GATES && pod_is_live(pod))
        lift_from_node(trial, &pod->charge);
    else
        ledger_clear(&trial->engine->cluster.ledger, &pod->charge);
}

void trial_lift_gang(struct trial *trial, struct gang *gang)
{
    struct ledger *ledger = &trial->engine->cluster.ledger;
    ARRAY_EACH (slot, &gang->slots)
        ledger_clear(ledger, &(*slot)->charge);
    struct pod *pod;
    DL_FOREACH (gang->family->pods, pod)
        lift_pod(trial, pod);
    note_lifted(trial, gang);
}

void trial_lift_member(struct trial *trial, struct slot *slot)
{
    lift_from_node(trial, &slot->charge);
    if (slot->pod)
        lift_from_node(trial, &slot->pod->charge);
}

void trial_lift_leaving(struct trial *trial)
{
    struct engine *engine = trial->engine;
    struct pod *pod;
    DL_FOREACH2 (engine->leaving, pod, next_leaving) {
        if (!pod->leaving_since)
            pod->leaving_since = engine->now;
        instant_t stuck_at = pod_stuck_at(engine, pod);
        if (engine->now >= stuck_at)
            continue;
        engine_review_at(engine, stuck_at);
        lift_pod(trial, pod);
        struct gang *gang = pod_gang(pod);
        if (gang && gang->progress.phase == PHASE_STOPPING)
            note_lifted(trial, gang);
    }
    ARRAY_EACH (gang, &engine->stopping) {
        if (!gang_has_pods_to_stop(*gang))
            note_lifted(trial, *gang);
    }
}

void trial_place(struct trial *trial, const struct ask *ask, const struct placement *placement)
{
    struct charge *charges = xcalloc(placement->nodes.count, sizeof *charges);
    ARRAY_PUSH(&trial->placed, charges);
    size_t member = 0;
    ARRAY_EACH (need, &ask->members) {
        for (uint32_t i = 0; i < need->count; i++, member++)
            ledger_set(&trial->engine->cluster.ledger, &charges[member],
                       &(struct charge_terms){.shape = need->shape,
                                              .labels = need->labels,
                                              .node = placement->nodes.items[member],
                                              .claim = CLAIM_PROMISE});
    }
}
