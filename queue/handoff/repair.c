#include "queue/handoff/repair.h"

#include "queue/growth/prospects.h"
#include "queue/handoff/plan.h"
#include "queue/line.h"
#include "queue/placement/explain.h"
#include "queue/placement/resource_fit.h"
#include "queue/share/account.h"
#include "queue/share/maintenance.h"

struct like_slots {
    char *labels; /* those that matter */
    ARRAY(struct slot *) slots;
};

/* The slots that one search is for, with like ones in one need, in the order of their ranks. */
struct movers {
    struct node_bias bias; /* first, so that may_use can find the rest */
    struct cluster *cluster;
    struct suitability *suitability;
    instant_t now;
    uint64_t since; /* of the nodes that came before this epoch, only the gang's own may be used */
    struct needs needs;
    ARRAY(struct like_slots) by_need;
};

/* Its limits and guarantees were checked for one pool, and its run time for the nodes' windows. */
static bool is_within_terms(const struct slot *slot, const struct node *node, instant_t now)
{
    const struct gang *gang = slot->gang;
    size_t pool = gang->roles.items[slot->role].pool;
    return (pool == POOL_UNKNOWN || pool == account_pool_of(gang->line->account, node)) &&
           maintenance_allows(node, gang, now);
}

static bool is_open_to(const struct movers *movers, const struct gang *gang,
                       const struct node *node)
{
    return node->is_prospect || node->came_at >= movers->since || gang_has_slot_on(gang, node);
}

static int64_t real_nodes_first(const struct node_bias *bias, const struct node *node)
{
    (void)bias;
    return prospect_tier(node);
}

/* Where a need stands in for a pinned pod, the pod's own shape still has to agree. */
static bool may_use(const struct node_bias *bias, size_t need, const struct node *node)
{
    const struct movers *movers = (const struct movers *)bias;
    const struct slot *slot = movers->by_need.items[need].slots.items[0];
    if (!is_within_terms(slot, node, movers->now) || !is_open_to(movers, slot->gang, node) ||
        suitability_refusal(movers->suitability, slot->role, node))
        return false;
    struct need own = movers->needs.items[need];
    own.shape = slot->shape;
    struct fit_query query = need_query(movers->cluster, &own, VIEW_NOW);
    return own.shape == movers->needs.items[need].shape ||
           (node_suits(&query, node) && copies_that_fit(&query, node, 1));
}

static double score_of_node(const struct node_bias *bias, size_t need, const struct node *node)
{
    const struct slot *slot = ((const struct movers *)bias)->by_need.items[need].slots.items[0];
    return opinions_score(slot->gang, slot->role, node);
}

static void add_mover(struct movers *movers, const struct booking *booking)
{
    struct text labels = {0};
    labels_that_matter(&labels, movers->cluster, booking->need.labels);
    size_t at = 0;
    while (at < movers->needs.count &&
           (movers->by_need.items[at].slots.items[0]->shape != booking->slot->shape ||
            movers->by_need.items[at].slots.items[0]->role != booking->slot->role ||
            movers->needs.items[at].shape != booking->need.shape ||
            !text_equal(movers->by_need.items[at].labels, text_string(&labels))))
        at++;
    if (at == movers->needs.count) {
        ARRAY_PUSH(&movers->needs, booking->need);
        ARRAY_ADD(&movers->by_need)->labels = text_take(&labels);
    }
    ARRAY_PUSH(&movers->by_need.items[at].slots, booking->slot);
    movers->needs.items[at].count = (uint32_t)movers->by_need.items[at].slots.count;
    text_free(&labels);
}

static void movers_free(struct movers *movers)
{
    ARRAY_EACH (like, &movers->by_need) {
        free(like->labels);
        ARRAY_FREE(&like->slots);
    }
    ARRAY_FREE(&movers->by_need);
    ARRAY_FREE(&movers->needs);
}

/* Searches for the slots that are lifted. */
static struct placement search_for(struct engine *engine, struct plan *plan, struct movers *movers)
{
    movers_free(movers);
    ARRAY_EACH (booking, &plan->bookings) {
        if (booking->is_lifted)
            add_mover(movers, booking);
    }
    struct search_request request = {.needs = &movers->needs,
                                     .bias = &movers->bias,
                                     .topology = plan->topology,
                                     .anchors = &plan->anchors};
    struct placement placement = {0};
    suitability_rewind(&plan->suitability);
    do {
        placement_free(&placement);
        movers->bias.tier = plan->suitability.way ? real_nodes_first : NULL;
        placement = placement_search(&engine->cluster, &request);
        engine->counters.placements++;
    } while (placement.result != SEARCH_FOUND && suitability_next(&plan->suitability));
    return placement;
}

static struct movers movers_for(struct engine *engine, struct plan *plan)
{
    return (struct movers){
        .bias.allows = may_use,
        .bias.score = opinions_apply(&plan->suitability.gang->opinions) ? score_of_node : NULL,
        .cluster = &engine->cluster,
        .suitability = &plan->suitability,
        .now = engine->now};
}

static void move_slots(struct engine *engine, const struct plan *plan, const struct movers *movers,
                       const struct placement *placement)
{
    ARRAY_EACH (booking, &plan->bookings)
        booking->slot->displaced = false;
    size_t member = 0;
    ARRAY_EACH (like, &movers->by_need) {
        ARRAY_EACH (slot, &like->slots)
            slot_move(engine, *slot, placement->nodes.items[member++]->info.name);
    }
}

static void leave_displaced(struct engine *engine, const struct plan *plan)
{
    ARRAY_EACH (booking, &plan->bookings) {
        if (booking->is_misplaced)
            slot_move(engine, booking->slot, NULL);
        booking->slot->displaced = !booking->fits;
    }
}

static bool repair_bookings(struct engine *engine, struct gang *gang, struct plan *plan)
{
    struct movers movers = movers_for(engine, plan);
    struct placement placement = {.result = SEARCH_FOUND};
    size_t mark = ledger_mark(&engine->cluster.ledger);
    size_t stale = plan_check(plan);
    if (stale)
        placement = search_for(engine, plan, &movers);
    if (placement.result != SEARCH_FOUND && stale < plan->bookings.count &&
        gang->progress.phase == PHASE_BOOKED) {
        placement_free(&placement);
        plan_lift(plan);
        placement = search_for(engine, plan, &movers);
    }
    if (placement.result != SEARCH_FOUND) {
        free(gang->attempt.no_room);
        gang->attempt.no_room = placement_explain(&engine->cluster, &placement, VIEW_NOW);
    }
    ledger_rollback(&engine->cluster.ledger, mark);

    if (placement.result == SEARCH_FOUND)
        move_slots(engine, plan, &movers, &placement);
    else
        leave_displaced(engine, plan);
    placement_free(&placement);
    movers_free(&movers);
    return placement.result == SEARCH_FOUND;
}

static void remember_pools(struct gang *gang)
{
    for (size_t i = gang->slots.count; i-- > 0;) {
        const struct slot *slot = gang->slots.items[i];
        if (slot->node && slot->node->exists)
            gang->roles.items[slot->role].pool = account_pool_of(gang->line->account, slot->node);
    }
}

bool repair_plan(struct engine *engine, struct gang *gang)
{
    remember_pools(gang);
    struct plan plan = plan_of(engine, gang);
    bool holds = !plan.bookings.count || repair_bookings(engine, gang, &plan);
    if (holds)
        replace_string(&gang->attempt.no_room, NULL);
    plan_free(&plan);
    return holds;
}

static bool uses_fewer_prospects(const struct plan *plan, const struct placement *placement)
{
    size_t before = 0;
    size_t after = 0;
    ARRAY_EACH (booking, &plan->bookings)
        before += booking->terms.node && booking->terms.node->is_prospect;
    ARRAY_EACH (node, &placement->nodes)
        after += (*node)->is_prospect;
    return placement->result == SEARCH_FOUND && after < before;
}

void repair_leave_prospects(struct engine *engine, struct gang *gang, uint64_t since)
{
    remember_pools(gang);
    struct plan plan = plan_of(engine, gang);
    struct movers movers = movers_for(engine, &plan);
    movers.since = since;
    size_t mark = ledger_mark(&engine->cluster.ledger);
    if (gang->progress.phase == PHASE_BOOKED)
        plan_lift(&plan);
    else
        plan_lift_from_prospects(&plan);
    struct placement placement = search_for(engine, &plan, &movers);
    ledger_rollback(&engine->cluster.ledger, mark);
    if (uses_fewer_prospects(&plan, &placement))
        move_slots(engine, &plan, &movers, &placement);
    placement_free(&placement);
    movers_free(&movers);
    plan_free(&plan);
}
