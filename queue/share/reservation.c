#include "queue/share/reservation.h"

#include "queue/share/earliest.h"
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
    struct fit fit =
        fit_find(engine, &ask, &(struct fit_options){.foreseen = true, .without_nodes = true});
    trial_end(&trial);
    bool has = fit.reason == REASON_NONE;
    fit_free(&fit);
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

void reservations_plan(struct round *round)
{
    struct engine *engine = round->engine;
    size_t with_nodes = 0;
    for (size_t i = 0; i < round->reservations.count; i++) {
        struct reservation *reservation = round->reservations.items[i];
        with_nodes += reservation->wants_nodes;
        if (i < round->planned)
            continue;
        if (!reservation->wants_nodes)
            earliest_allowance(round, reservation);
        else if (with_nodes <= MOST_NODE_RESERVATIONS)
            earliest_placement(round, reservation);
        round->planned = i + 1;
        if (reservation->wants_nodes && with_nodes == 1 && reservation->start == INSTANT_NEVER)
            widen_if_due(engine, reservation);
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

/* What is held already lowers what is free, so two reservations of one node hold the larger. */
static void hold_berth(struct ledger *ledger, struct berth *berth, bool has_begun)
{
    berth->hold.count = 0;
    ARRAY_EACH (slack, &berth->slack) {
        amount_t beyond = node_free(berth->node, slack->resource, VIEW_NOW) - slack->amount;
        if (has_begun && !berth->is_spare)
            beyond = resources_get(&berth->need->shape->request, slack->resource);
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
        bool has_begun = reservation->start <= stay->start;
        ARRAY_EACH (berth, &reservation->berths) {
            if (!berth->is_spare || stay->start != INSTANT_NEVER)
                hold_berth(&engine->cluster.ledger, berth, has_begun);
        }
    }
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
