#include "queue/share/elastic.h"

#include <utlist.h>

#include "queue/share/precedence.h"
#include "queue/share/start.h"

static uint32_t count_wanted(const struct gang *gang, size_t role)
{
    uint32_t members = gang_role_members(gang, role);
    uint32_t most = members - MIN_OF(members, gang->roles.items[role].granted);
    uint32_t wanted = 0;
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod)
        wanted += !pod->slot && pod->info.gated && !pod->info.foreign_gate && pod_is_active(pod) &&
                  gang_role_of(gang, pod) == role;
    return MIN_OF(wanted, most);
}

static size_t first_role_wanting(const struct gang *gang)
{
    size_t role = 0;
    while (role < gang->roles.count && !count_wanted(gang, role))
        role++;
    return role;
}

/* A bare pod's replacement that finds no slot waiting for it is given room in the same way. */
bool elastic_wants_more(const struct gang *gang)
{
    return (workload_is_elastic(&gang->workload) || gang->workload.restraint == RESTRAINT_BARE) &&
           gang->progress.phase == PHASE_RUNNING && first_role_wanting(gang) < gang->roles.count;
}

/* The batch doubles while there is room, so that a big sweep costs few searches. */
struct grower {
    struct precedence precedence;
    uint32_t batch;
};

static bool grow_once(struct round *round, struct grower *grower)
{
    struct gang *gang = grower->precedence.gang;
    size_t role = first_role_wanting(gang);
    if (role == gang->roles.count)
        return false;
    uint32_t members = MIN_OF(grower->batch, count_wanted(gang, role));
    grower->batch = grow_gang(round, gang, role, members) ? members * 2 : members / 2;
    return grower->batch > 0;
}

void elastic_grow(struct round *round)
{
    struct engine *engine = round->engine;
    ARRAY(struct grower) growers = {0};
    for (const struct line *line = engine->lines; line && engine->growth_wanted;
         line = line->hh.next) {
        struct gang *gang;
        DL_FOREACH (line->others, gang) {
            if (elastic_wants_more(gang))
                ARRAY_PUSH(&growers, (struct grower){{.gang = gang}, 1});
        }
    }
    engine->growth_wanted = growers.count > 0;
    while (growers.count) {
        struct grower *best = growers.items;
        ARRAY_EACH (other, &growers) {
            other->precedence = precedence_of(engine, other->precedence.gang);
            if (precedence_compare(&other->precedence, &best->precedence) < 0)
                best = other;
        }
        best->batch = growers.count > 1 ? 1 : best->batch;
        if (!grow_once(round, best))
            ARRAY_REMOVE(&growers, (size_t)(best - growers.items));
    }
    ARRAY_FREE(&growers);
}

void elastic_return_vacancies(struct gang *gang)
{
    if (!workload_is_elastic(&gang->workload))
        return;
    for (size_t role = 0; role < gang->roles.count; role++) {
        uint32_t filled = 0;
        ARRAY_EACH (slot, &gang->slots)
            filled += (*slot)->role == role && (*slot)->pod;
        uint32_t *granted = &gang->roles.items[role].granted;
        *granted = MIN_OF(*granted, MAX_OF(filled, gang_role_minimum(gang, role)));
    }
}

uint32_t elastic_extras(const struct gang *gang, size_t role)
{
    if (!workload_is_elastic(&gang->workload))
        return 0;
    uint32_t slots = 0;
    ARRAY_EACH (slot, &gang->slots)
        slots += (*slot)->role == role;
    return slots - MIN_OF(slots, MAX_OF(gang_role_minimum(gang, role), 1));
}

bool elastic_can_shed(const struct slot *slot)
{
    bool needs_eviction = slot->pod && slot->pod->released && !slot->pod->info.deleting;
    return (!needs_eviction || slot->gang->workload.sheds_members) &&
           elastic_extras(slot->gang, slot->role);
}

void elastic_shed(struct engine *engine, struct slot *slot)
{
    struct gang *gang = slot->gang;
    struct pod *pod = slot->pod;
    uint32_t *granted = &gang->roles.items[slot->role].granted;
    *granted -= *granted > 0;
    slot_drop(engine, slot);
    if (pod && engine->config.handoff == HANDOFF_INSTANT)
        pod_destroy(engine, pod);
    gang_wake(engine, gang);
}
