#include "queue/handoff/plan.h"

#include "queue/placement/solve.h"

static struct booking booking_of(struct slot *slot)
{
    const struct charge_terms *terms = &slot->charge.terms;
    bool is_pinned = slot->shape->must_pin && slot->pod && !slot->pod->info.gated;
    struct shape *shape =
        is_pinned ? role_shape(&slot->gang->roles.items[slot->role]) : slot->shape;
    return (struct booking){.slot = slot,
                            .terms = *terms,
                            .need = {.shape = shape, .labels = terms->labels, .count = 1}};
}

struct plan plan_of(struct engine *engine, const struct gang *gang)
{
    struct plan plan = {.cluster = &engine->cluster,
                        .topology = &rare_options(&gang->workload.options)->topology,
                        .suitability = suitability_first(engine, gang, VIEW_NOW, false)};
    ARRAY_EACH (slot, &gang->slots) {
        if (slot_is_bound(*slot))
            ARRAY_PUSH(&plan.anchors, (*slot)->node);
        else
            ARRAY_PUSH(&plan.bookings, booking_of(*slot));
    }
    plan.bound = plan.anchors.count;
    return plan;
}

void plan_free(struct plan *plan)
{
    suitability_free(&plan->suitability);
    ARRAY_FREE(&plan->bookings);
    ARRAY_FREE(&plan->anchors);
}

void plan_lift(struct plan *plan)
{
    ARRAY_EACH (booking, &plan->bookings) {
        ledger_clear(&plan->cluster->ledger, &booking->slot->charge);
        booking->is_lifted = true;
    }
    plan->anchors.count = plan->bound;
}

void plan_lift_from_prospects(struct plan *plan)
{
    plan->anchors.count = plan->bound;
    ARRAY_EACH (booking, &plan->bookings) {
        struct node *node = booking->terms.node;
        booking->is_lifted = node && node->is_prospect;
        if (booking->is_lifted)
            ledger_clear(&plan->cluster->ledger, &booking->slot->charge);
        else if (node)
            ARRAY_PUSH(&plan->anchors, node);
    }
}

static void put_back(struct plan *plan, struct booking *booking)
{
    ledger_set(&plan->cluster->ledger, &booking->slot->charge, &booking->terms);
    booking->is_lifted = false;
    ARRAY_PUSH(&plan->anchors, booking->terms.node);
}

static struct fit_query own_query(const struct plan *plan, const struct booking *booking)
{
    struct fit_query query = need_query(plan->cluster, &booking->need, VIEW_NOW);
    query.shape = booking->terms.shape;
    return query;
}

static bool is_in_domain(const struct plan *plan, const struct node *node)
{
    if (!plan->topology->required)
        return true;
    const char *value = labels_get(&node->info.labels, plan->topology->required);
    const char *domain = topology_domain(plan->topology, &plan->anchors);
    return value && (!domain || text_equal(value, domain));
}

static bool node_would_do(const struct plan *plan, const struct booking *booking)
{
    struct fit_query own = own_query(plan, booking);
    const struct node *node = booking->terms.node;
    return node && node_suits(&own, node) && is_in_domain(plan, node) &&
           suitability_ever_allows(&plan->suitability, booking->slot->role, node);
}

static bool fits_now(const struct plan *plan, const struct booking *booking)
{
    struct fit_query own = own_query(plan, booking);
    struct fit_query unpinned = need_query(plan->cluster, &booking->need, VIEW_NOW);
    return node_would_do(plan, booking) &&
           filters_refusal(&own, booking->terms.node, FILTER_CHANGING) == filter_count &&
           (own.shape == unpinned.shape || filter_spread.allows(&unpinned, booking->terms.node));
}

static size_t put_back_some(struct plan *plan, bool only_released)
{
    size_t count = 0;
    ARRAY_EACH (booking, &plan->bookings) {
        const struct pod *pod = booking->slot->pod;
        if (booking->is_lifted && (!only_released || (pod && pod->released)) &&
            fits_now(plan, booking)) {
            put_back(plan, booking);
            count++;
        }
    }
    return count;
}

/*
 * One by one, so that an intruder displaces only as many as it must. Released pods go first, since
 * the scheduler may be binding them at this moment. One may fit only after others, hence the
 * rounds.
 */
static size_t put_back_those_that_fit(struct plan *plan)
{
    size_t stale = plan->bookings.count;
    for (size_t before = SIZE_MAX; stale && stale < before;) {
        before = stale;
        stale -= put_back_some(plan, true);
        stale -= put_back_some(plan, false);
    }
    return stale;
}

/* Whether putting one slot back too early may be what keeps another out. */
static bool order_is_in_doubt(const struct plan *plan)
{
    bool in_doubt = false;
    ARRAY_EACH (booking, &plan->bookings) {
        if (!node_would_do(plan, booking))
            return false;
        struct fit_query query = need_query(plan->cluster, &booking->need, VIEW_NOW);
        struct ties ties = ties_of(&query);
        in_doubt |= booking->is_lifted && (ties.spreads || ties.follows);
    }
    return in_doubt;
}

struct in_place {
    struct node_bias bias; /* first, so that is_own_node can find the plan */
    const struct plan *plan;
};

static bool is_own_node(const struct node_bias *bias, size_t need, const struct node *node)
{
    return ((const struct in_place *)bias)->plan->bookings.items[need].terms.node == node;
}

/* With every slot lifted: whether there is any order in which all of them fit their nodes. */
static bool fits_in_some_order(const struct plan *plan)
{
    struct needs needs = {0};
    struct node_list nodes = {0};
    bool *listed = xcalloc(plan->cluster->nodes.id_limit, sizeof *listed);
    ARRAY_EACH (booking, &plan->bookings) {
        ARRAY_PUSH(&needs, booking->need);
        if (!listed[booking->terms.node->id])
            ARRAY_PUSH(&nodes, booking->terms.node);
        listed[booking->terms.node->id] = true;
    }
    struct in_place in_place = {.bias.allows = is_own_node, .plan = plan};
    size_t steps = MOST_WASTED_STEPS;
    struct placement placement = solve_in_scope(
        plan->cluster, &(struct search_request){.needs = &needs, .bias = &in_place.bias},
        (struct scope){.nodes = nodes.items, .count = nodes.count}, &steps);
    placement_free(&placement);
    ARRAY_FREE(&needs);
    ARRAY_FREE(&nodes);
    free(listed);
    return placement.result == SEARCH_FOUND;
}

static size_t try_other_orders(struct plan *plan)
{
    plan_lift(plan);
    if (!fits_in_some_order(plan))
        return put_back_those_that_fit(plan);
    ARRAY_EACH (booking, &plan->bookings)
        put_back(plan, booking);
    return 0;
}

size_t plan_check(struct plan *plan)
{
    plan_lift(plan);
    size_t stale = put_back_those_that_fit(plan);
    if (stale && order_is_in_doubt(plan))
        stale = try_other_orders(plan);
    ARRAY_EACH (booking, &plan->bookings) {
        booking->fits = !booking->is_lifted;
        booking->is_misplaced =
            booking->is_lifted && booking->terms.node && !node_would_do(plan, booking);
    }
    return stale;
}
