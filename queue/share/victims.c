#include "queue/share/victims.h"

#include <utlist.h>

#include "queue/share/account.h"
#include "queue/share/borrowing.h"
#include "queue/share/elastic.h"
#include "queue/share/start.h"

enum {
    EFFORT_OF_A_VICTIM = 16,
    FIRST_GUESS = 32
};

static bool breaks_budget(const struct victim *victim)
{
    ARRAY_EACH (budget, &victim->gang->line->account->disruption_budgets) {
        uint32_t disrupted = 0;
        ARRAY_EACH (slot, &victim->gang->slots) {
            const struct pod *pod = (*slot)->pod;
            disrupted += (!victim->slot || victim->slot == *slot) && pod &&
                         pod->info.progress == POD_STARTED && !budget->selects_nothing &&
                         selector_matches(&budget->selector, &pod->info.labels);
        }
        if (disrupted > budget->disruptions_allowed)
            return true;
    }
    return false;
}

static double dominant_share(const struct engine *engine, const struct shape *shape)
{
    double share = 0;
    ARRAY_EACH (asked, &shape->request) {
        amount_t all = resources_get(&engine->capacity, asked->resource);
        if (all)
            share = MAX_OF(share, (double)asked->amount / (double)all);
    }
    return share;
}

/* In whole seconds, so that gangs that started together tie, and the later one goes. */
static double work_lost(const struct engine *engine, const struct victim *victim)
{
    instant_t since = victim->slot ? victim->slot->since : victim->gang->progress.running_since;
    int64_t seconds = since ? (engine->now - since) / SECOND + 1 : 0;
    double share = 0;
    ARRAY_EACH (slot, &victim->gang->slots) {
        if (!victim->slot || victim->slot == *slot)
            share += dominant_share(engine, (*slot)->shape);
    }
    return share * (double)seconds;
}

/* The Eviction API would refuse a single member that a budget protects. */
static void add_victim(const struct engine *engine, struct victims *victims, struct gang *gang,
                       struct slot *slot, enum setback why)
{
    struct victim victim = {.gang = gang, .slot = slot, .why = why};
    victim.breaks_budget = breaks_budget(&victim);
    victim.work_lost = work_lost(engine, &victim);
    if (!slot || !victim.breaks_budget)
        ARRAY_PUSH(victims, victim);
}

static int compare_victims(const void *left, const void *right)
{
    const struct victim *a = left;
    const struct victim *b = right;
    if ((a->why == SETBACK_YIELDED) != (b->why == SETBACK_YIELDED))
        return a->why == SETBACK_YIELDED ? -1 : 1;
    if (a->breaks_budget != b->breaks_budget)
        return a->breaks_budget ? 1 : -1;
    if (a->gang->priority != b->gang->priority)
        return a->gang->priority < b->gang->priority ? -1 : 1;
    if (!a->slot != !b->slot)
        return a->slot ? -1 : 1;
    if (a->work_lost != b->work_lost)
        return a->work_lost < b->work_lost ? -1 : 1;
    if (a->gang->progress.admitted != b->gang->progress.admitted)
        return a->gang->progress.admitted > b->gang->progress.admitted ? -1 : 1;
    if (a->gang != b->gang)
        return gang_compare(b->gang, a->gang);
    return a->order < b->order ? -1 : 1;
}

static struct victims sorted(struct victims victims)
{
    for (size_t i = 0; i < victims.count; i++)
        victims.items[i].order = i;
    ARRAY_SORT(&victims, compare_victims);
    return victims;
}

static bool has_run_long_enough(struct engine *engine, const struct gang *gang)
{
    instant_t from = gang->progress.admitted + engine->config.min_run_time;
    engine_review_at(engine, from);
    return engine->now >= from;
}

/* What the head has over the gang, before asking whether the gang is borrowing. */
struct rights {
    bool yields;
    bool outranks;
    bool reclaims;
    bool same_line;
    bool is_inside;
    int32_t priority;
};

/* A gang that goes before the head once it is back in line would only take its room again. */
static bool would_return_first(const struct rights *rights, const struct gang *gang, bool borrows)
{
    if (!rights->same_line && rights->is_inside == borrows)
        return !borrows;
    return gang->priority > rights->priority;
}

static enum setback grounds(const struct rights *rights, const struct gang *gang, bool borrows)
{
    if (!borrows && gang->workload.options.preemptible == PREEMPTIBLE_NOT_INSIDE)
        return SETBACK_NONE;
    if (rights->yields && !would_return_first(rights, gang, borrows))
        return SETBACK_YIELDED;
    if (rights->outranks && (borrows || rights->same_line))
        return SETBACK_PREEMPTED;
    return rights->reclaims && borrows ? SETBACK_RECLAIMED : SETBACK_NONE;
}

static struct rights rights_over(struct engine *engine, const struct gang *head, bool reclaims,
                                 const struct gang *gang)
{
    struct rights rights = {.yields = guest_must_yield(engine, gang, head),
                            .same_line = gang->line == head->line,
                            .is_inside = reclaims,
                            .priority = head->priority};
    bool outranks = gang->priority < head->priority;
    reclaims = reclaims && !rights.same_line;
    if ((outranks || reclaims) && !head->never_preempts && has_run_long_enough(engine, gang)) {
        rights.outranks = outranks;
        rights.reclaims = reclaims;
    }
    return rights;
}

static void consider(const struct engine *engine, struct victims *victims, struct gang *gang,
                     const struct rights *rights)
{
    enum setback why = grounds(rights, gang, gang->borrows);
    if (why != SETBACK_NONE)
        add_victim(engine, victims, gang, NULL, why);
    for (size_t i = gang->slots.count; i-- > 0;) {
        struct slot *slot = gang->slots.items[i];
        why = slot->is_extra ? grounds(rights, gang, slot->borrows) : SETBACK_NONE;
        if (why != SETBACK_NONE && elastic_can_shed(slot))
            add_victim(engine, victims, gang, slot, why);
    }
}

static void consider_by_right(struct engine *engine, struct victims *victims,
                              const struct gang *head, bool reclaims, struct gang *gang)
{
    struct rights rights = rights_over(engine, head, reclaims, gang);
    engine->cluster.ledger.effort++;
    if (!rights.yields && !rights.outranks && !rights.reclaims)
        return;
    borrowing_classify(engine, gang->line);
    consider(engine, victims, gang, &rights);
}

struct victims victims_by_right(struct round *round, const struct gang *head, bool reclaims)
{
    struct engine *engine = round->engine;
    struct victims victims = {0};
    round_take_census(round);
    if (!reclaims && head->priority <= round->lowest_priority) {
        ARRAY_EACH (guest, &round->guests)
            consider_by_right(engine, &victims, head, reclaims, *guest);
        return sorted(victims);
    }
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        struct gang *gang;
        DL_FOREACH (line->others, gang) {
            if (gang_is_admitted(gang))
                consider_by_right(engine, &victims, head, reclaims, gang);
        }
    }
    engine->cluster.ledger.effort += EFFORT_OF_A_VICTIM * victims.count;
    return sorted(victims);
}

struct victims victims_by_consent(struct round *round, const struct gang *head, bool is_inside)
{
    struct engine *engine = round->engine;
    struct victims victims = {0};
    for (struct line *line = engine->lines; line; line = line->hh.next) {
        borrowing_classify(engine, line);
        struct gang *gang;
        DL_FOREACH (line->others, gang) {
            struct rights rights = rights_over(engine, head, is_inside, gang);
            if (gang->workload.options.preemptible == PREEMPTIBLE_ON_DEMAND &&
                gang->progress.phase == PHASE_RUNNING && has_run_long_enough(engine, gang) &&
                !would_return_first(&rights, gang, gang->borrows))
                add_victim(engine, &victims, gang, NULL, SETBACK_MOVED);
        }
    }
    return sorted(victims);
}

void victims_lift(struct trial *trial, const struct victims *victims)
{
    trial_lift_leaving(trial);
    ARRAY_EACH (victim, victims) {
        if (victim->chosen && victim->slot)
            trial_lift_member(trial, victim->slot);
        else if (victim->chosen)
            trial_lift_gang(trial, victim->gang);
    }
}

struct proof {
    struct round *round;
    const struct ask *ask;
    bool only_inside;
    struct victims *victims;
    struct fit fit; /* of the latest set that was enough */
};

static bool is_enough(struct proof *proof)
{
    struct trial trial = trial_begin(proof->round->engine);
    victims_lift(&trial, proof->victims);
    struct fit fit = fit_beside_reservations(proof->round, proof->ask, proof->only_inside);
    trial_end(&trial);
    bool enough = fit.reason == REASON_NONE;
    fit_free(enough ? &proof->fit : &fit);
    if (enough)
        proof->fit = fit;
    return enough;
}

static bool first_are_enough(struct proof *proof, size_t count)
{
    for (size_t i = 0; i < proof->victims->count; i++)
        proof->victims->items[i].chosen = i < count;
    return is_enough(proof);
}

/*
 * Of the victims in their order; 0 if not even all are. It raises the number and then halves the
 * gap, with those that were too few kept lifted, so that it costs little if few are needed.
 */
static size_t fewest_that_are_enough(struct proof *proof)
{
    size_t all = proof->victims->count;
    size_t too_few = 0;
    size_t enough = 0;
    struct trial lifted = trial_begin(proof->round->engine);
    while (enough ? enough - too_few > 1 : too_few < all) {
        size_t count = enough ? too_few + (enough - too_few) / 2
                              : MIN_OF(all, MAX_OF(FIRST_GUESS, 4 * too_few));
        if (first_are_enough(proof, count)) {
            enough = count;
            continue;
        }
        too_few = count;
        if (too_few < all)
            victims_lift(&lifted, proof->victims);
    }
    trial_end(&lifted);
    return enough;
}

/* Most are on other nodes than those that the gang would get, and one search spares them all. */
static void spare_bystanders(struct proof *proof, size_t chosen)
{
    int64_t *is_taken = round_tiers(proof->round, 0);
    ARRAY_EACH (node, &proof->fit.placement.nodes)
        is_taken[(*node)->id] = 1;
    for (size_t i = 0; i < chosen; i++) {
        struct victim *victim = &proof->victims->items[i];
        victim->chosen = victim->gang->line == proof->ask->gang->line;
        ARRAY_EACH (slot, &victim->gang->slots) {
            const struct node *node = (*slot)->node;
            victim->chosen |= node && node->exists && is_taken[node->id];
        }
    }
    if (!is_enough(proof))
        first_are_enough(proof, chosen);
}

bool victims_choose(struct round *round, const struct ask *ask, bool only_inside,
                    struct victims *victims)
{
    struct proof proof = {
        .round = round, .ask = ask, .only_inside = only_inside, .victims = victims};
    size_t chosen = fewest_that_are_enough(&proof);
    if (!chosen) {
        ARRAY_EACH (victim, victims)
            victim->chosen = false;
        return false;
    }
    first_are_enough(&proof, chosen);
    spare_bystanders(&proof, chosen);
    for (size_t i = chosen; i-- > 0;) {
        struct victim *victim = &victims->items[i];
        if (victim->chosen) {
            victim->chosen = false;
            victim->chosen = !is_enough(&proof);
        }
    }
    fit_free(&proof.fit);
    return true;
}
