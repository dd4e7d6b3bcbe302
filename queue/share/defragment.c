#include "queue/share/defragment.h"

#include "queue/share/start.h"

enum {
    MOST_SINGLE_MOVES_TRIED = 64
};

static bool fits_in_total(const struct engine *engine, const struct ask *ask)
{
    struct resources wanted = {0};
    ARRAY_EACH (need, &ask->members)
        resources_add(&wanted, &need->shape->request, need->count);
    bool fits = true;
    ARRAY_EACH (asked, &wanted) {
        amount_t unused = 0;
        ARRAY_EACH (node, &engine->cluster.nodes.sorted)
            unused += MAX_OF(0, node_free(*node, asked->resource, VIEW_NOW));
        fits &= unused >= asked->amount;
    }
    resources_free(&wanted);
    return fits;
}

static bool place(struct round *round, struct trial *trial, const struct ask *ask)
{
    struct fit fit = fit_beside_reservations(round, ask, false);
    bool fits = fit.reason == REASON_NONE;
    if (fits)
        trial_place(trial, ask, &fit.placement);
    fit_free(&fit);
    return fits;
}

static bool all_have_a_place(struct round *round, const struct ask *ask,
                             const struct victims *victims)
{
    struct trial trial = trial_begin(round->engine);
    victims_lift(&trial, victims);
    bool placed = place(round, &trial, ask);
    ARRAY_EACH (victim, victims) {
        if (!placed || !victim->chosen)
            continue;
        struct ask moved = ask_to_start(victim->gang);
        placed = place(round, &trial, &moved);
        ask_free(&moved);
    }
    trial_end(&trial);
    return placed;
}

static bool choose_moves(struct round *round, const struct ask *ask, struct victims *victims)
{
    for (size_t i = 0; i < victims->count && i < MOST_SINGLE_MOVES_TRIED; i++) {
        victims->items[i].chosen = true;
        if (all_have_a_place(round, ask, victims))
            return true;
        victims->items[i].chosen = false;
    }
    return victims_choose(round, ask, false, victims) && all_have_a_place(round, ask, victims);
}

bool defragment_choose(struct round *round, const struct ask *ask, bool is_inside,
                       struct victims *victims)
{
    /* A moved gang needs its quota again, so the head must have its own already. */
    if (ask->gang->never_preempts || ask->gang->progress.setback == SETBACK_MOVED ||
        !fit_is_allowed(round->engine, ask, false) || !fits_in_total(round->engine, ask))
        return false;
    struct victims movable = victims_by_consent(round, ask->gang, is_inside);
    if (!choose_moves(round, ask, &movable)) {
        ARRAY_FREE(&movable);
        return false;
    }
    ARRAY_FREE(victims);
    *victims = movable;
    return true;
}

bool gang_is_on_the_move(const struct gang *gang)
{
    return gang->progress.setback == SETBACK_MOVED && gang->progress.claimed_at;
}

/* Its claim is dated just after the head's. */
bool gang_was_moved_for(const struct gang *gang, const struct gang *head)
{
    return gang_is_on_the_move(gang) && gang->progress.claimed_at == head->progress.claimed_at + 1;
}

static void reserve_if_moved(struct round *round, struct gang *gang, const struct gang *head)
{
    if (gang_was_moved_for(gang, head))
        reservation_add(round, gang, true)->is_for_a_move = true;
}

void defragment_reserve(struct round *round, const struct gang *head)
{
    const struct engine *engine = round->engine;
    if (!engine->config.defragment || !head->progress.claimed_at)
        return;
    ARRAY_EACH (gang, &engine->stopping)
        reserve_if_moved(round, *gang, head);
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        ARRAY_EACH (gang, &line->waiting)
            reserve_if_moved(round, *gang, head);
    }
}
