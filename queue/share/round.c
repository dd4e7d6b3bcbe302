#include "queue/share/round.h"

#include <utlist.h>

#include "queue/share/reservation.h"

enum {
    EFFORT_OF_A_DEPARTURE = 4
};

void round_free(struct round *round)
{
    reservations_free(round);
    ARRAY_FREE(&round->departures);
    ARRAY_FREE(&round->tiers);
    ARRAY_FREE(&round->guests);
}

instant_t expected_end(const struct engine *engine, const struct gang *gang)
{
    instant_t end = gang_end_if_started(gang, engine->now);
    if (engine->now < end)
        return end;
    end += engine->config.overstay_grace;
    return engine->now < end ? end : INSTANT_NEVER;
}

bool guest_must_yield(struct engine *engine, const struct gang *guest, const struct gang *head)
{
    if (!guest->progress.is_guest || head->progress.submitted > guest->progress.admitted)
        return false;
    if (guest->line == head->line && gang_compare(guest, head) < 0)
        return false;
    if (guest->workload.options.preemptible == PREEMPTIBLE_ON_DEMAND)
        return true;
    instant_t end = gang_end_if_started(guest, engine->now);
    if (end == INSTANT_NEVER)
        return true;
    engine_review_at(engine, end + engine->config.overstay_grace);
    return engine->now >= end + engine->config.overstay_grace;
}

static int compare_departures(const void *left, const void *right)
{
    const struct departure *a = left;
    const struct departure *b = right;
    return (a->at > b->at) - (a->at < b->at);
}

static void add_departures(struct departures *departures, const struct engine *engine,
                           const struct line *line)
{
    struct gang *gang;
    DL_FOREACH (line->others, gang) {
        if (gang_is_admitted(gang))
            ARRAY_PUSH(departures, (struct departure){expected_end(engine, gang), gang});
    }
}

struct departures departures_of_line(const struct engine *engine, const struct line *line)
{
    struct departures departures = {0};
    add_departures(&departures, engine, line);
    ARRAY_SORT(&departures, compare_departures);
    return departures;
}

const struct departures *round_departures(struct round *round)
{
    const struct engine *engine = round->engine;
    struct departures *departures = &round->departures;
    if (round->has_departures)
        return departures;
    round->has_departures = true;
    for (const struct line *line = engine->lines; line; line = line->hh.next)
        add_departures(departures, engine, line);
    ARRAY_EACH (node, &engine->windows) {
        if ((*node)->info.maintenance_end > engine->now)
            ARRAY_PUSH(departures, (struct departure){(*node)->info.maintenance_end, NULL});
    }
    ARRAY_SORT(departures, compare_departures);
    round->engine->cluster.ledger.effort += EFFORT_OF_A_DEPARTURE * departures->count;
    return departures;
}

static void count_in_census(struct round *round, struct gang *gang)
{
    round->lowest_priority = MIN_OF(round->lowest_priority, gang->priority);
    if (gang->progress.is_guest)
        ARRAY_PUSH(&round->guests, gang);
}

void round_take_census(struct round *round)
{
    if (round->has_census)
        return;
    round->has_census = true;
    round->lowest_priority = INT32_MAX;
    for (const struct line *line = round->engine->lines; line; line = line->hh.next) {
        struct gang *gang;
        DL_FOREACH (line->others, gang) {
            if (gang_is_admitted(gang))
                count_in_census(round, gang);
        }
    }
}

void round_add_departure(struct round *round, instant_t at, struct gang *gang)
{
    if (gang && round->has_census)
        count_in_census(round, gang);
    if (!round->has_departures)
        return;
    size_t place = round->departures.count;
    while (place > 0 && round->departures.items[place - 1].at > at)
        place--;
    struct departure departure = {at, gang};
    ARRAY_INSERT(&round->departures, place, departure);
}

int64_t *round_tiers(struct round *round, int64_t value)
{
    while (round->tiers.count <= round->engine->cluster.nodes.id_limit)
        ARRAY_PUSH(&round->tiers, value);
    ARRAY_EACH (tier, &round->tiers)
        *tier = value;
    return round->tiers.items;
}
