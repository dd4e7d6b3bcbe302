#include "queue/share/round.h"

#include <utlist.h>

#include "queue/share/reservation.h"

void round_free(struct round *round)
{
    reservations_free(round);
    ARRAY_FREE(&round->departures);
    ARRAY_FREE(&round->tiers);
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

const struct departures *round_departures(struct round *round)
{
    const struct engine *engine = round->engine;
    struct departures *departures = &round->departures;
    if (round->has_departures)
        return departures;
    round->has_departures = true;
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        struct gang *gang;
        DL_FOREACH (line->others, gang) {
            if (gang_is_admitted(gang))
                ARRAY_PUSH(departures, (struct departure){expected_end(engine, gang), gang});
        }
    }
    ARRAY_EACH (node, &engine->windows) {
        if ((*node)->info.maintenance_end > engine->now)
            ARRAY_PUSH(departures, (struct departure){(*node)->info.maintenance_end, NULL});
    }
    ARRAY_SORT(departures, compare_departures);
    return departures;
}

void round_add_departure(struct round *round, instant_t at, struct gang *gang)
{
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
