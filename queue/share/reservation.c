#include "queue/share/reservation.h"

#include "queue/chores.h"
#include "queue/placement/feasibility.h"
#include "queue/share/earliest.h"
#include "queue/share/kept_plan.h"
#include "queue/share/pools.h"
#include "queue/suitability.h"

/* Planning costs a search or more each. The heads beyond this wait their turn to be among them. */
enum {
    MOST_NODE_RESERVATIONS = 32
};

bool head_has_its_quota(struct engine *engine, struct gang *gang)
{
    struct ask ask = ask_to_start(gang);
    struct trial trial = trial_begin(engine);
    trial_lift_leaving(&trial);
    bool has = fit_is_allowed(engine, &ask, true);
    trial_end(&trial);
    ask_free(&ask);
    return has;
}

struct reservation *reservation_add(struct round *round, struct gang *gang, bool wants_nodes)
{
    struct reservation *reservation = NEW(struct reservation);
    *reservation = (struct reservation){.ask = ask_to_start(gang),
                                        .wants_nodes = wants_nodes,
                                        .start = INSTANT_NEVER,
                                        .end = INSTANT_NEVER};
    round->with_nodes += wants_nodes;
    reservation->is_too_junior = wants_nodes && round->with_nodes > MOST_NODE_RESERVATIONS;
    ARRAY_PUSH(&round->reservations, reservation);
    return reservation;
}

static void add_spare_berth(struct reservation *reservation, const struct need *need,
                            struct node *node)
{
    const struct resource *pods = resource_named("pods");
    struct berth *berth = ARRAY_ADD(&reservation->berths);
    *berth = (struct berth){.node = node, .need = need, .is_spare = true};
    ARRAY_EACH (asked, &need->shape->request) {
        if (asked->amount && asked->resource != pods)
            resources_set(&berth->slack, asked->resource, 0);
    }
}

/* Nobody knows which nodes will empty first, so after a while it waits on all of them. */
static void widen_if_due(struct engine *engine, struct reservation *reservation)
{
    instant_t due = reservation->ask.gang->progress.senior_since + engine->config.widen_after;
    engine_review_at(engine, due);
    if (engine->now < due)
        return;
    const struct needs *needs = &reservation->ask.members;
    struct suitability suitability =
        suitability_first(engine, reservation->ask.gang, VIEW_NOW, true);
    for (size_t role = 0; role < needs->count; role++) {
        const struct need *need = &needs->items[role];
        ARRAY_EACH (node, &engine->cluster.nodes.sorted) {
            if (need->count && node_could_hold(engine, need, *node) &&
                suitability_ever_allows(&suitability, role, *node))
                add_spare_berth(reservation, need, *node);
        }
    }
    suitability_free(&suitability);
}

static void show_in_outlook(const struct reservation *reservation)
{
    struct outlook *outlook = gang_outlook(reservation->ask.gang);
    const struct node *previous = NULL;
    strings_free(&outlook->reserved_nodes);
    ARRAY_EACH (berth, &reservation->berths) {
        if (!berth->is_spare && berth->node != previous)
            strings_add(&outlook->reserved_nodes, berth->node->info.name);
        previous = berth->node;
    }
}

struct berth_list {
    const struct berth *first;
    struct berth *last;
};

static void list_berths(struct round *round, struct reservation *reservation)
{
    if (!round->berths_by_node && reservation->berths.count)
        round->berths_by_node =
            xcalloc(round->engine->cluster.nodes.id_limit, sizeof *round->berths_by_node);
    ARRAY_EACH (berth, &reservation->berths) {
        struct berth_list *list = &round->berths_by_node[berth->node->id];
        berth->reservation = reservation;
        *(list->last ? &list->last->next_on_node : &list->first) = berth;
        list->last = berth;
    }
}

/* A head is never left without a plan, and the room that victims leave must be held at once. */
static void work_out(struct round *round, struct reservation *reservation)
{
    struct engine *engine = round->engine;
    struct gang *gang = reservation->ask.gang;
    uint64_t rehearsed_in;
    uint64_t *done_in = round->is_rehearsal ? &rehearsed_in : &gang_outlook(gang)->planned_in;
    if (round->is_rehearsal || gang->progress.claimed_at ||
        !kept_plan_applies(engine, reservation)) {
        chore_insist(engine, done_in);
    } else if (!chore_begin(engine, done_in)) {
        kept_plan_restore(engine, reservation);
        return;
    }
    if (reservation->wants_nodes)
        earliest_placement(round, reservation);
    else
        earliest_allowance(round, reservation);
    reservation->is_fresh = true;
    chore_end(engine);
}

static bool is_senior(const struct round *round, size_t index)
{
    size_t first = 0;
    while (first < index && !round->reservations.items[first]->wants_nodes)
        first++;
    return first == index && round->reservations.items[index]->wants_nodes;
}

void reservations_plan(struct round *round)
{
    struct engine *engine = round->engine;
    for (size_t i = round->planned; i < round->reservations.count; i++) {
        struct reservation *reservation = round->reservations.items[i];
        if (!reservation->is_too_junior)
            work_out(round, reservation);
        round->planned = i + 1;
        if (reservation->start == INSTANT_NEVER && is_senior(round, i))
            widen_if_due(engine, reservation);
        list_berths(round, reservation);
        if (reservation->berths.count && reservation->end != INSTANT_NEVER)
            round_add_departure(round, reservation->end, NULL);
        engine_review_at(engine, reservation->start);
        if (!round->is_rehearsal)
            show_in_outlook(reservation);
    }
}

bool reservation_keeps_out(const struct reservation *reservation, const struct stay *stay)
{
    if (stay->as_guest)
        return reservation->start <= stay->start;
    bool is_gone_first = stay->end != INSTANT_NEVER && stay->end <= reservation->start &&
                         reservation->start != INSTANT_NEVER;
    bool comes_after = reservation->end != INSTANT_NEVER && reservation->end <= stay->start;
    return !is_gone_first && !comes_after;
}

/*
 * How much of what is free the berth keeps from a stay; it may be negative. What is held already
 * lowers what is free, so two reservations of one node hold the larger.
 */
static amount_t amount_held(const struct berth *berth, const struct resource_amount *slack,
                            amount_t free_now, const struct stay *stay)
{
    if (berth->reservation->start <= stay->start && !berth->is_spare)
        return resources_get(&berth->need->shape->request, slack->resource);
    return free_now - slack->amount;
}

static bool berth_applies(const struct berth *berth, const struct stay *stay)
{
    return !berth->is_spare || stay->start != INSTANT_NEVER;
}

static void hold_berth(struct ledger *ledger, struct berth *berth, const struct stay *stay)
{
    berth->hold.count = 0;
    ARRAY_EACH (slack, &berth->slack) {
        amount_t beyond =
            amount_held(berth, slack, node_free(berth->node, slack->resource, VIEW_NOW), stay);
        if (beyond > 0)
            resources_set(&berth->hold, slack->resource, beyond);
    }
    ledger_set(ledger, &berth->charge,
               &(struct charge_terms){.shape = berth->need->shape,
                                      .labels = berth->need->labels,
                                      .node = berth->node,
                                      .room = &berth->hold,
                                      .tentative = true});
}

void reservations_apply(struct round *round, const struct stay *stay)
{
    struct engine *engine = round->engine;
    for (size_t i = 0; i < round->planned; i++) {
        struct reservation *reservation = round->reservations.items[i];
        if (!reservation_keeps_out(reservation, stay))
            continue;
        ARRAY_EACH (berth, &reservation->berths) {
            if (berth_applies(berth, stay))
                hold_berth(&engine->cluster.ledger, berth, stay);
        }
    }
}

static amount_t amount_left(const struct berth *berth, const struct resource *resource,
                            const struct stay *stay)
{
    amount_t left = node_free(berth->node, resource, VIEW_NOW);
    for (; berth; berth = berth->next_on_node) {
        if (!berth_applies(berth, stay) || !reservation_keeps_out(berth->reservation, stay))
            continue;
        ARRAY_EACH (slack, &berth->slack) {
            if (slack->resource == resource)
                left -= MAX_OF(amount_held(berth, slack, left, stay), 0);
        }
    }
    return left;
}

/* Only by devices and CPU, which are what runs out. */
static uint32_t room_left(const struct berth *first, const struct shape *shape,
                          const struct stay *stay, uint32_t room)
{
    ARRAY_EACH (asked, &shape->checked) {
        if (!room || !asked->amount || !(asked->resource->is_extended || asked->resource->is_cpu))
            continue;
        amount_t left = MAX_OF(amount_left(first, asked->resource, stay), 0);
        if (left < asked->amount * room)
            room = left < asked->amount ? 0 : (uint32_t)(left / asked->amount);
    }
    return room;
}

bool reservations_may_leave_room(struct round *round, const struct need *need,
                                 const struct stay *stay)
{
    if (!round->berths_by_node || !need->count || need->shape->claims.count)
        return true;
    struct fit_query query = need_query(&round->engine->cluster, need, VIEW_NOW);
    feasibility_refresh(&query);
    uint64_t room = 0;
    for (struct opening opening = {0};
         room < need->count && openings_next(&query, need->count, &opening);) {
        const struct berth *first = round->berths_by_node[opening.node->id].first;
        room += first ? room_left(first, need->shape, stay, opening.room) : opening.room;
    }
    return room >= need->count;
}

static void take_slack(struct reservation *reservation, const struct node *node,
                       const struct resources *request)
{
    ARRAY_EACH (berth, &reservation->berths) {
        for (size_t i = 0; berth->node == node && i < berth->slack.count; i++) {
            struct resource_amount *slack = &berth->slack.items[i];
            slack->amount = MAX_OF(0, slack->amount - resources_get(request, slack->resource));
        }
    }
}

void reservations_note(struct round *round, const struct ask *ask,
                       const struct placement *placement, const struct stay *stay)
{
    for (size_t i = 0; i < round->planned; i++) {
        struct reservation *reservation = round->reservations.items[i];
        if (!reservation_keeps_out(reservation, stay))
            continue;
        size_t member = 0;
        ARRAY_EACH (need, &ask->members) {
            for (uint32_t j = 0; j < need->count; j++)
                take_slack(reservation, placement->nodes.items[member++], &need->shape->request);
        }
    }
}

const struct reservation *reservation_of_line(const struct round *round, const struct line *line)
{
    ARRAY_EACH (reservation, &round->reservations) {
        if ((*reservation)->ask.gang->line == line && !(*reservation)->is_for_a_move)
            return *reservation;
    }
    return NULL;
}

void reservations_free(struct round *round)
{
    for (size_t i = 0;
         round->engine->config.pass_effort && !round->is_rehearsal && i < round->planned; i++) {
        struct reservation *reservation = round->reservations.items[i];
        if (!reservation->is_too_junior)
            kept_plan_store(round->engine, reservation);
    }
    free(round->berths_by_node);
    ARRAY_EACH (reservation, &round->reservations) {
        ARRAY_EACH (berth, &(*reservation)->berths) {
            resources_free(&berth->slack);
            resources_free(&berth->hold);
        }
        ARRAY_FREE(&(*reservation)->berths);
        ask_free(&(*reservation)->ask);
        free(*reservation);
    }
    ARRAY_FREE(&round->reservations);
}
