#include "queue/pass.h"

#include "queue/chores.h"
#include "queue/share/account.h"
#include "queue/share/backfill.h"
#include "queue/share/defragment.h"
#include "queue/share/elastic.h"
#include "queue/share/precedence.h"
#include "queue/share/preemption.h"
#include "queue/share/start.h"

/* Sorted with the best last. */
struct heads {
    ARRAY_FIELDS(struct precedence);
    bool is_sorted; /* false while the first are being gathered */
};

/* Held and Blocked gangs block nobody, nor does one whose budget is spent. */
static bool is_passed_over(struct engine *engine, struct gang *gang)
{
    if (gang_obstacle(gang) != REASON_NONE)
        return true;
    enum reason failure = demand_known_failure(engine, gang);
    return failure == REASON_BUDGET ||
           (failure != REASON_NONE && demand_seems_blocked(engine, gang));
}

static bool has_waiting_taker(struct engine *engine, const struct gang *moved)
{
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        ARRAY_EACH (gang, &line->waiting) {
            if (gang_is_on_the_move(*gang) || is_passed_over(engine, *gang))
                continue;
            if (gang_was_moved_for(moved, *gang))
                return true;
            break;
        }
    }
    return false;
}

/* Otherwise a gang that was held for a week would come back ahead of all that waited meanwhile. */
static void give_up_standing(struct engine *engine, struct gang *gang)
{
    struct gang_progress *progress = &gang->progress;
    if (gang->outlook)
        gang->outlook->owed_since = 0;
    if (!progress->senior_since && !progress->claimed_at)
        return;
    progress->senior_since = progress->claimed_at = 0;
    gang->unsaved = true;
    gang_wake(engine, gang);
}

/* A gang that was moved lets its taker go first, or it might take its old place again. */
static bool steps_aside(struct engine *engine, struct gang *gang)
{
    if (!is_passed_over(engine, gang))
        return gang_is_on_the_move(gang) && has_waiting_taker(engine, gang);
    if (gang_obstacle(gang) != REASON_NONE || demand_known_failure(engine, gang) == REASON_BUDGET)
        give_up_standing(engine, gang);
    return true;
}

static int compare_heads(const void *left, const void *right)
{
    return precedence_compare(right, left);
}

static void insert_head(struct heads *heads, struct precedence head)
{
    size_t place = heads->count;
    while (heads->is_sorted && place > 0 && compare_heads(&heads->items[place - 1], &head) > 0)
        place--;
    ARRAY_INSERT(heads, place, head);
}

static void offer_head(struct engine *engine, struct heads *heads, struct line *line, size_t from)
{
    while (from < line->waiting.count && steps_aside(engine, line->waiting.items[from]))
        from++;
    if (from == line->waiting.count)
        return;
    insert_head(heads, precedence_of(engine, line->waiting.items[from]));
}

static const struct gang *senior_gang(const struct round *round)
{
    ARRAY_EACH (reservation, &round->reservations) {
        if ((*reservation)->wants_nodes)
            return (*reservation)->ask.gang;
    }
    return NULL;
}

static void reserve(struct round *round, const struct precedence *head, enum reason failure)
{
    struct engine *engine = round->engine;
    struct gang *gang = head->gang;
    const struct gang *senior = senior_gang(round);
    bool wants_nodes = failure == REASON_NODES || failure == REASON_SEARCH_GAVE_UP ||
                       failure == REASON_RESERVED || head_has_its_quota(engine, gang);
    struct outlook *outlook = gang_outlook(gang);
    outlook->pass = engine->counters.passes;
    if (!wants_nodes || !head->inside)
        outlook->owed_since = 0;
    else if (!outlook->owed_since)
        outlook->owed_since = engine->now;
    replace_string(&outlook->senior_ns, senior ? senior->workload.ns : NULL);
    if (wants_nodes && !senior && !gang->progress.senior_since) {
        gang->progress.senior_since = engine->now;
        gang->unsaved = true;
        gang_wake(engine, gang);
    }
    reservation_add(round, gang, wants_nodes);
    defragment_reserve(round, gang);
}

/* Its guarantee is for a pool, and there is room for it only elsewhere. */
static bool would_start_outside(struct engine *engine, struct gang *gang)
{
    if (!gang->line->account->pools.count || demand_known_failure(engine, gang) != REASON_NONE)
        return false;
    struct ask ask = ask_to_start(gang);
    struct fit inside =
        fit_find(engine, &ask, &(struct fit_options){.start = engine->now, .only_inside = true});
    struct fit anywhere = fit_find(engine, &ask, &(struct fit_options){.start = engine->now});
    bool would = inside.reason != REASON_NONE && anywhere.reason == REASON_NONE;
    fit_free(&inside);
    fit_free(&anywhere);
    ask_free(&ask);
    return would;
}

/* Begins the chore. A head that has evicted must keep up its claim. */
static bool room_is_worth_a_look(struct engine *engine, struct gang *gang)
{
    uint64_t *done_in = &gang_outlook(gang)->sought_room_in;
    if (!gang->progress.claimed_at)
        return chore_begin(engine, done_in);
    chore_insist(engine, done_in);
    return true;
}

static void try_head(struct round *round, struct heads *heads, const struct precedence *head)
{
    struct engine *engine = round->engine;
    struct gang *gang = head->gang;
    if (head->inside &&
        (would_start_outside(engine, gang) || could_evict_only_outside(round, gang))) {
        insert_head(heads,
                    (struct precedence){.gang = gang, .share = head->share, .may_reclaim = true});
        return;
    }
    size_t position = line_position(gang);
    bool may_have_moved_others = engine->config.defragment && gang->progress.claimed_at;
    enum reason failure = start_gang(round, gang);
    if (failure == REASON_PAUSED) {
        give_up_standing(engine, gang);
        return;
    }
    round->interrupted = failure == REASON_NONE && may_have_moved_others;
    if (failure == REASON_NONE || is_passed_over(engine, gang)) {
        offer_head(engine, heads, gang->line, position);
        return;
    }
    if (room_is_worth_a_look(engine, gang)) {
        make_room(round, gang, head->inside || head->may_reclaim);
        chore_end(engine);
    }
    if (!round->interrupted)
        reserve(round, head, failure);
}

static bool has_news(const struct engine *engine)
{
    const struct ledger *ledger = &engine->cluster.ledger;
    return engine->lines_changed || ledger->room_epoch != engine->passed_room_epoch ||
           ledger->standing_epoch != engine->passed_standing_epoch;
}

bool pass_is_due(const struct engine *engine)
{
    if (!has_news(engine) && !(engine->chores.due_at && engine->chores.due_at <= engine->now))
        return false;
    return (engine->growth_wanted || engine_has_queued_gangs(engine)) &&
           !opinions_are_awaited(engine);
}

static void run_round(struct round *round)
{
    struct engine *engine = round->engine;
    struct heads heads = {0};
    for (struct line *line = engine->lines; line; line = line->hh.next)
        offer_head(engine, &heads, line, 0);
    ARRAY_SORT(&heads, compare_heads);
    heads.is_sorted = true;
    while (heads.count && !round->interrupted) {
        struct precedence best = heads.items[--heads.count];
        try_head(round, &heads, &best);
    }
    ARRAY_FREE(&heads);
    const struct gang *senior = senior_gang(round);
    engine->senior = senior ? (struct seniority){true, senior->priority, senior->progress.submitted}
                            : (struct seniority){0};
    if (round->interrupted)
        return;
    backfill(round);
    elastic_grow(round);

    /* Nothing else needed them worked out, but people want to see them. */
    if (engine->config.handoff != HANDOFF_INSTANT)
        reservations_plan(round);
}

bool pass_run(struct engine *engine)
{
    struct round round = {.engine = engine};
    engine->counters.passes++;
    engine->counters.revision++;
    chores_begin_pass(engine, has_news(engine));
    run_round(&round);
    round_free(&round);
    chores_end_pass(engine);

    engine->lines_changed = round.interrupted;
    engine->passed_room_epoch = engine->cluster.ledger.room_epoch;
    engine->passed_standing_epoch = engine->cluster.ledger.standing_epoch;
    return !round.interrupted;
}
