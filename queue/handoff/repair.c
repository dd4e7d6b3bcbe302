#include "queue/handoff/repair.h"

#include "queue/placement/explain.h"
#include "queue/slots.h"

struct slot_list {
    ARRAY_FIELDS(struct slot *);
};

/* A slot's terms, kept while a trial has its charge cleared. */
struct lifted {
    struct slot *slot;
    struct charge_terms terms;
    bool fits;
};

struct lifted_slots {
    ARRAY_FIELDS(struct lifted);
};

static struct fit_query query_for(struct engine *engine, const struct charge_terms *terms)
{
    return (struct fit_query){&engine->cluster, terms->shape, terms->labels, VIEW_NOW};
}

static void lift_all(struct engine *engine, const struct lifted_slots *unbound)
{
    ARRAY_EACH (lifted, unbound)
        ledger_clear(&engine->cluster.ledger, &lifted->slot->charge);
}

/* Puts the slots back one by one, so that an intruder displaces only as many as it must. */
static size_t put_back_those_that_fit(struct engine *engine, struct lifted_slots *unbound)
{
    size_t stale = 0;
    ARRAY_EACH (lifted, unbound) {
        struct fit_query query = query_for(engine, &lifted->terms);
        lifted->fits = lifted->terms.node && node_fits(&query, lifted->terms.node);
        if (lifted->fits)
            ledger_set(&engine->cluster.ledger, &lifted->slot->charge, &lifted->terms);
        stale += !lifted->fits;
    }
    return stale;
}

/* Searches for the slots that do not fit, or for all. `chosen` lists them as the needs do. */
static struct placement search_for(struct engine *engine, struct gang *gang,
                                   const struct lifted_slots *unbound, bool all,
                                   struct slot_list *chosen)
{
    struct needs needs = {0};
    chosen->count = 0;
    ARRAY_EACH (lifted, unbound) {
        if (lifted->fits && !all)
            continue;
        if (!needs.count || needs.items[needs.count - 1].shape != lifted->terms.shape)
            ARRAY_PUSH(&needs, (struct need){lifted->terms.shape, lifted->terms.labels, 0});
        needs.items[needs.count - 1].count++;
        ARRAY_PUSH(chosen, lifted->slot);
    }
    struct placement placement =
        placement_search(&engine->cluster, &(struct search_request){.needs = &needs});
    engine->counters.placements++;
    if (placement.result != SEARCH_FOUND) {
        free(gang->attempt.no_room);
        gang->attempt.no_room = placement_explain(&engine->cluster, &placement, VIEW_NOW);
    }
    ARRAY_FREE(&needs);
    return placement;
}

static void leave_displaced(struct engine *engine, const struct lifted_slots *unbound)
{
    ARRAY_EACH (lifted, unbound) {
        struct fit_query query = query_for(engine, &lifted->terms);
        if (lifted->terms.node && !lifted->fits && !node_suits(&query, lifted->terms.node))
            slot_move(engine, lifted->slot, NULL);
        lifted->slot->displaced = !lifted->fits;
    }
}

static bool repair_unbound(struct engine *engine, struct gang *gang, struct lifted_slots *unbound)
{
    struct slot_list moving = {0};
    struct placement placement = {.result = SEARCH_FOUND};
    size_t mark = ledger_mark(&engine->cluster.ledger);
    lift_all(engine, unbound);
    size_t stale = put_back_those_that_fit(engine, unbound);
    if (stale)
        placement = search_for(engine, gang, unbound, false, &moving);
    if (placement.result != SEARCH_FOUND && stale < unbound->count &&
        gang->progress.phase == PHASE_BOOKED) {
        lift_all(engine, unbound);
        placement = search_for(engine, gang, unbound, true, &moving);
    }
    ledger_rollback(&engine->cluster.ledger, mark);

    if (placement.result == SEARCH_FOUND) {
        ARRAY_EACH (lifted, unbound)
            lifted->slot->displaced = false;
        for (size_t i = 0; i < moving.count && i < placement.nodes.count; i++)
            slot_move(engine, moving.items[i], placement.nodes.items[i]->info.name);
    } else {
        leave_displaced(engine, unbound);
    }
    placement_free(&placement);
    ARRAY_FREE(&moving);
    return placement.result == SEARCH_FOUND;
}

/* Released pods first: the scheduler may be binding them at this moment. */
static void collect_unbound(const struct gang *gang, bool released, struct lifted_slots *unbound)
{
    ARRAY_EACH (each, &gang->slots) {
        struct slot *slot = *each;
        if (!slot_is_bound(slot) && (slot->pod && slot->pod->released) == released)
            ARRAY_PUSH(unbound, (struct lifted){.slot = slot, .terms = slot->charge.terms});
    }
}

bool repair_plan(struct engine *engine, struct gang *gang)
{
    struct lifted_slots unbound = {0};
    collect_unbound(gang, true, &unbound);
    collect_unbound(gang, false, &unbound);
    bool holds = !unbound.count || repair_unbound(engine, gang, &unbound);
    if (holds)
        replace_string(&gang->attempt.no_room, NULL);
    ARRAY_FREE(&unbound);
    return holds;
}
