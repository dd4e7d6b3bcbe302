#include "queue/pass.h"

#include "queue/line.h"
#include "queue/slots.h"

/* How far the pass has come in one line. The gang at `index` is the one to try next. */
struct cursor {
    struct line *line;
    size_t index;
};

/* Sorted with the best head last. */
struct cursors {
    ARRAY_FIELDS(struct cursor);
};

static struct gang *gang_at(const struct cursor *cursor)
{
    return cursor->line->waiting.items[cursor->index];
}

/* Moves past Held and Blocked gangs. False if the line ends, or its head still cannot start. */
static bool find_head(struct engine *engine, struct cursor *cursor)
{
    for (; cursor->index < cursor->line->waiting.count; cursor->index++) {
        struct gang *gang = gang_at(cursor);
        if (gang_obstacle(gang) != REASON_NONE)
            continue;
        if (!demand_known_not_to_fit(engine, gang))
            return true;
        if (!demand_is_blocked(engine, gang))
            return false;
    }
    return false;
}

static void offer_head(struct engine *engine, struct cursors *heads, struct cursor cursor)
{
    if (!find_head(engine, &cursor))
        return;
    size_t place = heads->count;
    while (place > 0 && gang_compare(gang_at(&heads->items[place - 1]), gang_at(&cursor)) < 0)
        place--;
    ARRAY_INSERT(heads, place, cursor);
}

static void admit(struct engine *engine, struct gang *gang, const struct placement *placement)
{
    size_t member = 0;
    for (size_t role = 0; role < gang->roles.count; role++) {
        uint32_t count = gang->demand->members.items[role].count;
        gang->roles.items[role].granted = count;
        for (uint32_t i = 0; i < count; i++)
            slot_book(engine, gang, role, placement->nodes.items[member++]->info.name);
    }
    gang->attempt = (struct attempt){.announce = true};
    gang->progress.admitted = engine->now;
    gang->progress.generation = gang->workload.generation;
    gang_enter_phase(engine, gang, PHASE_BOOKED);
    gang_wake(engine, gang);
    engine->counters.admissions++;
}

bool pass_is_due(const struct engine *engine)
{
    const struct ledger *ledger = &engine->cluster.ledger;
    if (!engine->lines_changed && ledger->room_epoch == engine->passed_room_epoch &&
        ledger->standing_epoch == engine->passed_standing_epoch)
        return false;
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        if (line->waiting.count)
            return true;
    }
    return false;
}

void pass_run(struct engine *engine)
{
    struct cursors heads = {0};
    for (struct line *line = engine->lines; line; line = line->hh.next)
        offer_head(engine, &heads, (struct cursor){line, 0});

    /* Either way the cursor stays: the gang has left the line, or is now known not to fit. */
    while (heads.count) {
        struct cursor best = heads.items[--heads.count];
        struct placement placement;
        if (demand_try(engine, gang_at(&best), &placement))
            admit(engine, gang_at(&best), &placement);
        placement_free(&placement);
        offer_head(engine, &heads, best);
    }
    ARRAY_FREE(&heads);

    engine->counters.passes++;
    engine->lines_changed = false;
    engine->passed_room_epoch = engine->cluster.ledger.room_epoch;
    engine->passed_standing_epoch = engine->cluster.ledger.standing_epoch;
}
