#include "queue/share/earliest.h"

#include "queue/placement/feasibility.h"
#include "queue/placement/resource_fit.h"

/* After this many searches in vain, ever more departures are passed over between two. */
enum {
    EXACT_PROBES_IF_SENIOR = 64,
    EXACT_PROBES_IF_JUNIOR = 2
};

enum {
    MOST_LIFTED_IN_TURN = 256,
    EFFORT_OF_PASSING = 3
};

/* Tiers, best first: where it was before, then nodes whose gangs have no known end. */
#define TIER_AS_BEFORE INT64_MIN
#define TIER_UNKNOWN_END (INT64_MIN / 2)

void lift_the_departing(struct round *round, struct trial *trial, const struct gang *head)
{
    trial_lift_leaving(trial);
    round_take_census(round);
    ARRAY_EACH (guest, &round->guests) {
        if (guest_must_yield(round->engine, *guest, head) &&
            (*guest)->workload.options.preemptible != PREEMPTIBLE_NOT_INSIDE)
            trial_lift_gang(trial, *guest);
    }
    round->engine->cluster.ledger.effort += round->guests.count;
}

void earliest_allowance(struct round *round, struct reservation *reservation)
{
    struct engine *engine = round->engine;
    const struct gang *head = reservation->ask.gang;
    struct departures departures = departures_of_line(engine, head->line);
    struct trial trial = trial_begin(engine);
    lift_the_departing(round, &trial, head);
    if (fit_is_allowed(engine, &reservation->ask, true))
        reservation->start = engine->now;
    ARRAY_EACH (departure, &departures) {
        if (reservation->start != INSTANT_NEVER || departure->at == INSTANT_NEVER)
            break;
        trial_lift_gang(&trial, departure->gang);
        if (fit_is_allowed(engine, &reservation->ask, true))
            reservation->start = departure->at;
    }
    trial_end(&trial);
    ARRAY_FREE(&departures);
}

/* Departures that have been passed, but not lifted, since their node has no room for a member yet.
 */
struct backlog {
    amount_t freed;
    uint32_t latest; /* an index of the sweep's `passed`, plus one; 0 if there is none */
};

struct passed {
    const struct departure *departure;
    uint32_t earlier; /* on the same node, as above */
};

struct sweep {
    struct round *round;
    struct reservation *reservation;
    struct trial trial;
    int64_t *tiers;

    /* How many members of the largest need there is room for. It spares most searches. */
    const struct need *need;
    struct fit_query query;
    uint32_t *copies; /* by node id */
    uint64_t room;

    /* Only if effort is limited and there are many departures; else each is lifted as it is passed.
     */
    struct backlog *backlogs; /* by node id */
    ARRAY(struct passed) passed;
    const struct resource_amount *scarce; /* of what the need asks for */
};

static void recount(struct sweep *sweep, const struct node *node)
{
    bool suits = feasibility_refusal(sweep->need->shape, node) == filter_count;
    sweep->room -= sweep->copies[node->id];
    sweep->copies[node->id] = suits ? copies_that_fit(&sweep->query, node, sweep->need->count) : 0;
    sweep->room += sweep->copies[node->id];
}

static void count_room(struct sweep *sweep)
{
    struct cluster *cluster = &sweep->round->engine->cluster;
    const struct needs *needs = &sweep->reservation->ask.members;
    sweep->need = needs->items;
    ARRAY_EACH (need, needs) {
        if (need->count > sweep->need->count)
            sweep->need = need;
    }
    sweep->query = (struct fit_query){
        .cluster = cluster, .shape = sweep->need->shape, .labels = sweep->need->labels};
    sweep->copies = xcalloc(cluster->nodes.id_limit, sizeof *sweep->copies);
    feasibility_refresh(&sweep->query);
    for (struct opening opening = {0};
         openings_next(&sweep->query, sweep->need->count, &opening);) {
        sweep->copies[opening.node->id] = opening.room;
        sweep->room += opening.room;
    }
}

static void lift(struct sweep *sweep, const struct departure *departure)
{
    if (!departure->gang || departure->gang->lifted)
        return;
    trial_lift_gang(&sweep->trial, departure->gang);
    ARRAY_EACH (slot, &departure->gang->slots) {
        const struct node *node = (*slot)->node;
        if (!node || !node->exists)
            continue;
        recount(sweep, node);
        int64_t *tier = &sweep->tiers[node->id];
        if (departure->at != INSTANT_NEVER)
            *tier = *tier == TIER_AS_BEFORE ? -departure->at : MIN_OF(*tier, -departure->at);
        else /* the fewer members it must wait for, the better */
            *tier = *tier < TIER_UNKNOWN_END / 2 ? *tier + 1 : TIER_UNKNOWN_END;
    }
}

static void prepare_backlogs(struct sweep *sweep)
{
    uint64_t effort = sweep->round->engine->config.pass_effort;
    if (!effort || round_departures(sweep->round)->count < MIN_OF(effort, MOST_LIFTED_IN_TURN) ||
        sweep->need->shape->claims.count)
        return;
    ARRAY_EACH (asked, &sweep->need->shape->checked) {
        if (asked->amount &&
            (asked->resource->is_gpu || (!sweep->scarce && asked->resource->is_cpu)))
            sweep->scarce = asked;
    }
    if (sweep->scarce)
        sweep->backlogs =
            xcalloc(sweep->round->engine->cluster.nodes.id_limit, sizeof *sweep->backlogs);
}

static void lift_backlog(struct sweep *sweep, struct backlog *backlog)
{
    for (uint32_t at = backlog->latest; at; at = sweep->passed.items[at - 1].earlier)
        lift(sweep, sweep->passed.items[at - 1].departure);
    *backlog = (struct backlog){0};
}

/*
 * A head that needs whole nodes sees most of the cluster's gangs end before it fits, nearly all of
 * them on nodes that it will not get. Leaving those in the ledger can only make its time later.
 */
static void pass_departure(struct sweep *sweep, const struct departure *departure)
{
    const struct gang *gang = departure->gang;
    if (!sweep->backlogs || !gang || gang->line == sweep->reservation->ask.gang->line) {
        lift(sweep, departure);
        if (!sweep->backlogs || !gang)
            return;
    }
    ARRAY_EACH (slot, &gang->slots) {
        const struct node *node = (*slot)->node;
        sweep->round->engine->cluster.ledger.effort += EFFORT_OF_PASSING;
        if (!node || !node->exists || feasibility_refusal(sweep->need->shape, node) != filter_count)
            continue;
        struct backlog *backlog = &sweep->backlogs[node->id];
        ARRAY_PUSH(&sweep->passed, (struct passed){departure, backlog->latest});
        backlog->latest = (uint32_t)sweep->passed.count;
        backlog->freed +=
            gang->lifted ? 0 : resources_get(&(*slot)->shape->request, sweep->scarce->resource);
        if (node_free(node, sweep->scarce->resource, VIEW_NOW) + backlog->freed >=
            sweep->scarce->amount)
            lift_backlog(sweep, backlog);
    }
}

/* Call it with the gang placed: what is then left of each node is the slack. */
static void measure_slack(struct reservation *reservation)
{
    ARRAY_EACH (berth, &reservation->berths) {
        ARRAY_EACH (asked, &berth->need->shape->request) {
            if (asked->amount)
                resources_set(&berth->slack, asked->resource,
                              MAX_OF(0, node_free(berth->node, asked->resource, VIEW_NOW)));
        }
    }
}

static void take_berths(struct reservation *reservation, const struct placement *placement)
{
    size_t member = 0;
    ARRAY_EACH (need, &reservation->ask.members) {
        for (uint32_t i = 0; i < need->count; i++)
            ARRAY_PUSH(&reservation->berths,
                       (struct berth){.node = placement->nodes.items[member++], .need = need});
    }
}

static void settle(struct round *round, struct reservation *reservation,
                   const struct placement *placement, const struct stay *stay)
{
    reservation->start = stay->start;
    reservation->end = stay->end;
    take_berths(reservation, placement);
    struct trial trial = trial_begin(round->engine);
    trial_place(&trial, &reservation->ask, placement);
    measure_slack(reservation);
    trial_end(&trial);
    reservations_note(round, &reservation->ask, placement, stay);
}

static struct fit fit_at(struct sweep *sweep, instant_t at)
{
    return fit_find(sweep->round->engine, &sweep->reservation->ask,
                    &(struct fit_options){.foreseen = true, .start = at, .tiers = sweep->tiers});
}

static bool probe(struct sweep *sweep, instant_t at)
{
    struct stay stay = {.start = at, .end = gang_end_if_started(sweep->reservation->ask.gang, at)};
    struct trial seniors = trial_begin(sweep->round->engine);
    reservations_apply(sweep->round, &stay);
    struct fit fit = fit_at(sweep, at);
    bool fits = fit.reason == REASON_NONE;
    if (fits)
        settle(sweep->round, sweep->reservation, &fit.placement, &stay);
    trial_end(&seniors);
    fit_free(&fit);
    return fits;
}

/* Returns the first departure that it has not lifted, or NULL once the gang has fitted. */
static const struct departure *sweep_known_ends(struct sweep *sweep, size_t exact_probes)
{
    const struct departures *departures = round_departures(sweep->round);
    static const struct departure none = {INSTANT_NEVER, NULL};
    instant_t at = sweep->round->engine->now;
    size_t failures = 0;
    size_t skip = 0;
    for (size_t i = 0;; i++) {
        const struct departure *next = i < departures->count ? &departures->items[i] : &none;
        bool is_last = next->at == INSTANT_NEVER;
        if (next->at > at && sweep->room >= sweep->need->count && (is_last || !skip--)) {
            if (probe(sweep, at))
                return NULL;
            skip = ++failures < exact_probes ? 0 : (size_t)1 << MIN_OF(failures - exact_probes, 20);
        }
        if (is_last)
            return next;
        pass_departure(sweep, next);
        at = next->at;
    }
}

/* Staying where it was means that the room it has gathered is not given away again. */
static void prefer_former_nodes(struct sweep *sweep)
{
    const struct outlook *outlook = gang_outlook(sweep->reservation->ask.gang);
    ARRAY_EACH (name, &outlook->reserved_nodes) {
        const struct node *node = nodes_find(&sweep->round->engine->cluster.nodes, *name);
        if (node && node->exists)
            sweep->tiers[node->id] = TIER_AS_BEFORE;
    }
}

/* Beside the senior reservations if there is room for both, else after them. */
static struct fit fit_some_day(struct sweep *sweep, const struct stay *stay)
{
    const struct departures *departures = round_departures(sweep->round);
    ARRAY_EACH (departure, departures)
        lift(sweep, departure);
    prefer_former_nodes(sweep);
    struct trial seniors = trial_begin(sweep->round->engine);
    reservations_apply(sweep->round, stay);
    struct fit fit = fit_at(sweep, 0);
    trial_end(&seniors);
    if (fit.reason != REASON_NONE && sweep->round->planned) {
        fit_free(&fit);
        fit = fit_at(sweep, 0);
    }
    return fit;
}

/*
 * With no known start, the slack is measured against the nodes as they are now. If what runs there
 * counted as gone, each gang that ended would be replaced by another, for ever.
 */
void earliest_placement(struct round *round, struct reservation *reservation)
{
    struct sweep sweep = {.round = round,
                          .reservation = reservation,
                          .trial = trial_begin(round->engine),
                          .tiers = round_tiers(round, 0)};
    const struct stay some_day = {INSTANT_NEVER, INSTANT_NEVER, false};
    struct fit fit = {.reason = REASON_NODES};
    lift_the_departing(round, &sweep.trial, reservation->ask.gang);
    count_room(&sweep);
    prepare_backlogs(&sweep);
    if (reservation->ask.gang->progress.claimed_at)
        prefer_former_nodes(&sweep);
    if (sweep_known_ends(&sweep, round->planned ? EXACT_PROBES_IF_JUNIOR : EXACT_PROBES_IF_SENIOR))
        fit = fit_some_day(&sweep, &some_day);
    trial_end(&sweep.trial);
    if (fit.reason == REASON_NONE)
        settle(round, reservation, &fit.placement, &some_day);
    fit_free(&fit);
    free(sweep.copies);
    free(sweep.backlogs);
    ARRAY_FREE(&sweep.passed);
}
