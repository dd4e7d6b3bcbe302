#include "queue/share/kept_plan.h"

void kept_plan_store(const struct engine *engine, struct reservation *reservation)
{
    struct gang *gang = reservation->ask.gang;
    struct kept_plan *kept = &gang_outlook(gang)->plan;
    uint64_t lap = reservation->is_fresh ? engine->chores.lap : kept->lap;
    kept_plan_free(kept);
    *kept = (struct kept_plan){.lap = lap,
                               .likeness = gang->likeness,
                               .start = reservation->start,
                               .end = reservation->end,
                               .wants_nodes = reservation->wants_nodes};
    ARRAY_EACH (berth, &reservation->berths) {
        if (berth->is_spare)
            continue;
        ARRAY_PUSH(&kept->berths,
                   (struct kept_berth){berth->node->id, berth->node->came_at,
                                       (size_t)(berth->need - reservation->ask.members.items),
                                       berth->slack});
        berth->slack = (struct resources){0};
    }
}

bool kept_plan_applies(const struct engine *engine, const struct reservation *reservation)
{
    struct gang *gang = reservation->ask.gang;
    const struct kept_plan *kept = &gang_outlook(gang)->plan;
    ARRAY_EACH (berth, &kept->berths) {
        const struct node *node = engine->cluster.nodes.by_id.items[berth->node];
        if (!node || node->came_at != berth->came_at || berth->role >= gang->roles.count)
            return false;
    }
    return kept->lap && kept->lap + 1 >= engine->chores.lap && kept->likeness == gang->likeness &&
           kept->wants_nodes == reservation->wants_nodes;
}

void kept_plan_restore(const struct engine *engine, struct reservation *reservation)
{
    struct kept_plan *kept = &gang_outlook(reservation->ask.gang)->plan;
    reservation->start = kept->start;
    reservation->end = kept->end;
    ARRAY_EACH (berth, &kept->berths) {
        ARRAY_PUSH(&reservation->berths,
                   (struct berth){.node = engine->cluster.nodes.by_id.items[berth->node],
                                  .need = &reservation->ask.members.items[berth->role],
                                  .slack = berth->slack});
        berth->slack = (struct resources){0};
    }
}
