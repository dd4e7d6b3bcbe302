#include "queue/share/backfill.h"

#include "queue/chores.h"
#include "queue/share/account.h"
#include "queue/share/precedence.h"
#include "queue/share/start.h"

/* With the tries that follow, which come after the chore has been counted. */
enum {
    EFFORT_OF_A_GANG = 16
};

/* One line's gangs that might pass its head, in the order in which they are tried. */
struct passers {
    const struct reservation *head;
    struct gang_list gangs;
    size_t next;
    struct precedence precedence; /* of the next */
};

static duration_t runtime_or_longest(const struct gang *gang)
{
    return gang->runtime ? gang->runtime : INT64_MAX;
}

static int compare_shortest_first(const void *left, const void *right)
{
    const struct gang *a = *(struct gang *const *)left;
    const struct gang *b = *(struct gang *const *)right;
    if (a->priority == b->priority && runtime_or_longest(a) != runtime_or_longest(b))
        return runtime_or_longest(a) < runtime_or_longest(b) ? -1 : 1;
    return gang_compare(a, b);
}

/* Like gangs share a verdict, so one search here rules out all of them. */
static bool might_fit(struct engine *engine, struct gang *gang)
{
    if (demand_known_failure(engine, gang) != REASON_NONE || gang_obstacle(gang) != REASON_NONE)
        return false;
    if (gang->demand && gang->demand->fitted_in_pass == engine->counters.passes)
        return true;
    struct ask ask = ask_to_start(gang);
    struct fit fit = demand_try(engine, &ask);
    bool fits = fit.reason == REASON_NONE;
    gang->demand->fitted_in_pass = fits ? engine->counters.passes : 0;
    fit_free(&fit);
    ask_free(&ask);
    return fits;
}

/* It has a place kept for it, and waits until the gang that it was moved for has started. */
static bool is_making_way(const struct round *round, const struct gang *gang)
{
    for (size_t i = 0; gang->progress.claimed_at && i < round->reservations.count; i++) {
        if (round->reservations.items[i]->ask.gang == gang)
            return true;
    }
    return false;
}

static struct passers find_passers(const struct round *round, const struct reservation *head)
{
    const struct line *line = head->ask.gang->line;
    enum ordering ordering = line->account->policy.ordering;
    struct passers passers = {.head = head};
    if (ordering == ORDERING_STRICT || head->is_for_a_move || head->is_too_junior ||
        !chore_begin(round->engine, &gang_outlook(head->ask.gang)->backfilled_in))
        return passers;
    round->engine->cluster.ledger.effort += EFFORT_OF_A_GANG * line->waiting.count;
    for (size_t i = line_position(head->ask.gang) + 1; i < line->waiting.count; i++) {
        if (might_fit(round->engine, line->waiting.items[i]) &&
            !is_making_way(round, line->waiting.items[i]))
            ARRAY_PUSH(&passers.gangs, line->waiting.items[i]);
    }
    if (ordering == ORDERING_SHORTEST_FIRST)
        ARRAY_SORT(&passers.gangs, compare_shortest_first);
    chore_end(round->engine);
    return passers;
}

/* A head whose nodes could not be reserved is not passed at all. */
static bool may_be_passed(const struct reservation *head)
{
    return !head->wants_nodes || head->berths.count;
}

static bool line_up_next(struct round *round, struct passers *passers)
{
    while (passers->next < passers->gangs.count &&
           start_is_hopeless(round->engine, passers->gangs.items[passers->next]))
        passers->next++;
    if (passers->next == passers->gangs.count)
        return false;
    passers->precedence = precedence_of(round->engine, passers->gangs.items[passers->next]);
    return true;
}

void backfill(struct round *round)
{
    ARRAY(struct passers) lines = {0};
    ARRAY_EACH (head, &round->reservations) {
        struct passers passers = find_passers(round, *head);
        if (line_up_next(round, &passers))
            ARRAY_PUSH(&lines, passers);
        else
            ARRAY_FREE(&passers.gangs);
    }
    if (lines.count)
        reservations_plan(round);
    while (lines.count) {
        struct passers *best = lines.items;
        ARRAY_EACH (other, &lines) {
            if (precedence_compare(&other->precedence, &best->precedence) < 0)
                best = other;
        }
        if (may_be_passed(best->head))
            start_gang(round, best->gangs.items[best->next++]);
        if (!may_be_passed(best->head) || !line_up_next(round, best)) {
            ARRAY_FREE(&best->gangs);
            ARRAY_REMOVE(&lines, (size_t)(best - lines.items));
        }
    }
    ARRAY_FREE(&lines);
}
