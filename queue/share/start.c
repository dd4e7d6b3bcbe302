#include "queue/share/start.h"

#include "queue/intake/groups.h"
#include "queue/placement/feasibility.h"
#include "queue/share/account.h"
#include "queue/share/earliest.h"

static struct stay stay_from_now(const struct engine *engine, const struct gang *gang)
{
    instant_t end = gang_end_if_started(gang, engine->now);
    return (struct stay){.start = engine->now, .end = end > engine->now ? end : INSTANT_NEVER};
}

static bool has_allowance_to_keep(const struct line *line)
{
    return line->space->quotas.count || account_has_terms(line->account) ||
           line->account->policy.has_max_running;
}

/* Whether its namespace's head would still have its quota when its time comes. */
static bool spares_head(struct round *round, const struct ask *ask,
                        const struct placement *placement, const struct stay *stay)
{
    const struct line *line = ask->gang->line;
    const struct reservation *head = reservation_of_line(round, line);
    if (!head || !has_allowance_to_keep(line) || !reservation_keeps_out(head, stay))
        return true;
    struct departures departures = departures_of_line(round->engine, line);
    struct trial trial = trial_begin(round->engine);
    lift_the_departing(round, &trial, head->ask.gang);
    ARRAY_EACH (departure, &departures) {
        if (head->start == INSTANT_NEVER || departure->at > head->start)
            break;
        trial_lift_gang(&trial, departure->gang);
    }
    ARRAY_FREE(&departures);
    bool spares = fit_leaves_allowance(round->engine, ask, placement, &head->ask);
    trial_end(&trial);
    return spares;
}

/*
 * Reserved room that this stay may use is of no use to a longer one, so it is taken first. Such
 * nodes get tier 0. NULL if there are none.
 */
static const int64_t *favour_passable_room(struct round *round, const struct stay *stay)
{
    int64_t *tiers = NULL;
    ARRAY_EACH (reservation, &round->reservations) {
        if (reservation_keeps_out(*reservation, stay))
            continue;
        ARRAY_EACH (berth, &(*reservation)->berths) {
            tiers = tiers ? tiers : round_tiers(round, 1);
            tiers[berth->node->id] = 0;
        }
    }
    return tiers;
}

static struct fit fit_for_stay(struct round *round, const struct ask *ask, const struct stay *stay,
                               struct fit_options options)
{
    options.start = stay->start;
    struct trial trial = trial_begin(round->engine);
    reservations_apply(round, stay);
    struct fit fit = fit_find(round->engine, ask, &options);
    trial_end(&trial);
    return fit;
}

struct fit fit_beside_reservations(struct round *round, const struct ask *ask, bool only_inside)
{
    struct stay stay = stay_from_now(round->engine, ask->gang);
    return fit_for_stay(
        round, ask, &stay,
        (struct fit_options){.foreseen = true, .only_inside = only_inside, .only_present = true});
}

/* It will have to make way if it has not gone by the time that it said. */
static bool enters_reserved_room(const struct round *round, const struct ask *ask,
                                 const struct placement *placement, const struct stay *stay,
                                 const int64_t *tiers)
{
    for (size_t i = 0; tiers && i < placement->nodes.count; i++) {
        if (tiers[placement->nodes.items[i]->id] == 0)
            return true;
    }
    const struct reservation *head = reservation_of_line(round, ask->gang->line);
    return head && has_allowance_to_keep(ask->gang->line) && !reservation_keeps_out(head, stay);
}

/* On success the reservations know of it, and `fit` has the placement. */
static bool try_stay(struct round *round, const struct ask *ask, const struct stay *stay,
                     struct fit *fit, bool *is_guest)
{
    const int64_t *tiers = favour_passable_room(round, stay);
    fit_free(fit);
    *fit = fit_for_stay(round, ask, stay, (struct fit_options){.tiers = tiers});
    if (fit->reason != REASON_NONE || !spares_head(round, ask, &fit->placement, stay))
        return false;
    *is_guest = enters_reserved_room(round, ask, &fit->placement, stay, tiers);
    reservations_note(round, ask, &fit->placement, stay);
    return true;
}

static void book(struct engine *engine, const struct ask *ask, const struct placement *placement)
{
    size_t member = 0;
    for (size_t role = 0; role < ask->members.count; role++) {
        uint32_t count = ask->members.items[role].count;
        ask->gang->roles.items[role].granted += count;
        for (uint32_t i = 0; i < count; i++)
            slot_book(engine, ask->gang, role, placement->nodes.items[member++]->info.name);
    }
    gang_wake(engine, ask->gang);
}

static void admit(struct round *round, const struct ask *ask, const struct placement *placement,
                  bool is_guest)
{
    struct engine *engine = round->engine;
    struct gang *gang = ask->gang;
    struct gang_progress *progress = &gang->progress;
    ARRAY_EACH (role, &gang->roles)
        role->granted = 0;
    book(engine, ask, placement);
    gang->attempt = (struct attempt){.announce = true, .node_epoch = engine->cluster.nodes.epoch};
    gang_forget_outlook(gang);
    progress->admitted = engine->now;
    progress->generation = gang->workload.generation;
    progress->running_since = progress->claimed_at = progress->senior_since = 0;
    progress->is_guest = is_guest;
    gang_enter_phase(engine, gang, PHASE_BOOKED);
    round_add_departure(round, expected_end(engine, gang), gang);
    engine->counters.admissions++;
}

/* For how long it would keep reserved room from its owner. */
static duration_t length_of_stay(const struct gang *gang)
{
    if (gang->workload.options.preemptible == PREEMPTIBLE_ON_DEMAND)
        return 0;
    return gang->runtime ? gang->runtime : INT64_MAX;
}

/* A like gang that would stay no longer has already been refused in this pass. */
static bool is_refused_already(const struct engine *engine, const struct gang *gang)
{
    return gang->demand && gang->demand->refused_in_pass == engine->counters.passes &&
           gang->demand->refused_runtime <= length_of_stay(gang);
}

bool start_is_hopeless(const struct engine *engine, const struct gang *gang)
{
    return demand_known_failure(engine, gang) != REASON_NONE || is_refused_already(engine, gang) ||
           group_is_full(gang);
}

static bool pass_reservations(struct round *round, const struct ask *ask, struct fit *fit,
                              bool *is_guest)
{
    struct stay stay = stay_from_now(round->engine, ask->gang);
    reservations_plan(round);
    if (try_stay(round, ask, &stay, fit, is_guest))
        return true;
    stay.as_guest = ask->gang->workload.options.preemptible == PREEMPTIBLE_ON_DEMAND;
    return stay.as_guest && try_stay(round, ask, &stay, fit, is_guest);
}

static bool has_room_aside(struct engine *engine, const struct need *need)
{
    struct fit_query query = need_query(&engine->cluster, need, VIEW_NOW);
    feasibility_refresh(&query);
    uint64_t room = 0;
    for (struct opening opening = {0};
         room < need->count && openings_next(&query, need->count, &opening);)
        room += opening.room;
    return room >= need->count;
}

/* The usual fate of a small gang in a busy cluster, told with no search and no trial. */
static bool sees_only_reserved_room(struct round *round, const struct ask *ask)
{
    struct engine *engine = round->engine;
    ARRAY_EACH (need, &ask->members) {
        if (!round->with_nodes || !has_room_aside(engine, need))
            return false;
    }
    if (!fit_is_allowed(engine, ask, false))
        return false;
    struct stay stay = stay_from_now(engine, ask->gang);
    stay.as_guest = ask->gang->workload.options.preemptible == PREEMPTIBLE_ON_DEMAND;
    reservations_plan(round);
    ARRAY_EACH (need, &ask->members) {
        if (!reservations_may_leave_room(round, need, &stay))
            return !demand_seems_blocked(engine, ask->gang);
    }
    return false;
}

static enum reason try_to_start(struct round *round, const struct ask *ask)
{
    struct engine *engine = round->engine;
    struct fit fit = demand_try(engine, ask);
    bool is_guest = false;
    enum reason reason = fit.reason;
    if (reason == REASON_NONE && (round->reservations.count || engine->windows.count) &&
        !pass_reservations(round, ask, &fit, &is_guest))
        reason = REASON_RESERVED;
    if (reason == REASON_NONE)
        admit(round, ask, &fit.placement, is_guest);
    fit_free(&fit);
    return reason;
}

enum reason start_gang(struct round *round, struct gang *gang)
{
    struct engine *engine = round->engine;
    enum reason reason = demand_known_failure(engine, gang);
    if (reason != REASON_NONE)
        return reason;
    if (is_refused_already(engine, gang))
        return REASON_RESERVED;
    if (group_is_full(gang))
        return REASON_GROUP_LIMIT;
    struct ask ask = ask_to_start(gang);
    reason = sees_only_reserved_room(round, &ask) ? REASON_RESERVED : try_to_start(round, &ask);
    if (reason == REASON_RESERVED) {
        gang->demand->refused_in_pass = engine->counters.passes;
        gang->demand->refused_runtime = length_of_stay(gang);
    }
    ask_free(&ask);
    return reason;
}

/* Extra members stay out of reserved room, so that they never put the rest at risk. */
bool grow_gang(struct round *round, struct gang *gang, size_t role, uint32_t members)
{
    struct engine *engine = round->engine;
    const struct stay stay = {engine->now, INSTANT_NEVER, false};
    struct ask ask = ask_to_grow(gang, role, members);
    struct fit fit = {0};
    bool is_guest;
    reservations_plan(round);
    bool grown = try_stay(round, &ask, &stay, &fit, &is_guest);
    if (grown) {
        book(engine, &ask, &fit.placement);
        slots_settle(engine, gang);
    }
    fit_free(&fit);
    ask_free(&ask);
    return grown;
}
