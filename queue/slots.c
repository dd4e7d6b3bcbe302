#include "queue/slots.h"

#include <utlist.h>

#include "queue/devices/deal.h"
#include "queue/placement/filter.h"

bool slot_is_bound(const struct slot *slot)
{
    return slot->pod && slot->pod->info.node;
}

bool slot_is_for_later(const struct slot *slot)
{
    return !slot->pod && slot->gang->workload.roles.items[slot->role].comes_later;
}

bool slot_is_kept_back(const struct slot *slot)
{
    const struct role_info *roles = slot->gang->workload.roles.items;
    if (!roles[slot->role].goes_last || !slot->pod || slot->pod->released)
        return false;
    ARRAY_EACH (other, &slot->gang->slots) {
        const struct role_info *role = &roles[(*other)->role];
        const struct pod *pod = (*other)->pod;
        /* One that has yet to be created in a later stage may itself be waiting for this pod. */
        if (!role->goes_last && !role->comes_later && !(pod && pod->info.ready))
            return true;
    }
    return false;
}

const char *slot_awaited_claim(const struct slot *slot)
{
    const struct shape *shape = slot->shape;
    if (!shape->claims.is_checked || !slot->pod || !slot->node)
        return NULL;
    ARRAY_EACH (claim, &shape->claims) {
        if (claim->entry->is_template && !claimant_own_claim(slot->pod->claimant, claim->entry))
            return "a ResourceClaim has not been made from its template";
    }
    return deal_is_held_up(shape, slot->node)
               ? "the ResourceClaim of a pod that has ended still has its devices"
               : NULL;
}

static void recharge(struct engine *engine, struct slot *slot)
{
    struct role *role = &slot->gang->roles.items[slot->role];
    struct shape *before = slot->shape;
    slot->shape = shape_retain(slot->pod ? slot->pod->shape : role_shape(role));
    struct charge_terms terms = {0};
    if (!slot_is_bound(slot))
        terms = (struct charge_terms){.shape = slot->shape,
                                      .labels = slot->pod ? &slot->pod->info.labels : &role->labels,
                                      .node = slot->node,
                                      .claim = slot->pod ? CLAIM_NONE : CLAIM_PROMISE,
                                      .booker = slot->gang,
                                      .claimant = slot->pod ? slot->pod->claimant : NULL};
    ledger_set(&engine->cluster.ledger, &slot->charge, &terms);
    shape_release(&engine->cluster, before);
}

void slot_move(struct engine *engine, struct slot *slot, const char *node)
{
    struct node *before = slot->node;
    slot->node = NULL;
    nodes_refer(&engine->cluster.nodes, &slot->node, node);
    slot->gang->unsaved |= slot->node != before;
    slot->displaced = !node;
    recharge(engine, slot);
    nodes_refer(&engine->cluster.nodes, &before, NULL);
}

struct slot *slot_book(struct engine *engine, struct gang *gang, size_t role, const char *node)
{
    struct slot *slot = NEW(struct slot);
    slot->gang = gang;
    slot->role = role;
    slot->was_bound = gang->progress.phase == PHASE_RUNNING;
    ARRAY_PUSH(&gang->slots, slot);
    slot_move(engine, slot, node);
    return slot;
}

void slot_vacate(struct engine *engine, struct slot *slot)
{
    struct pod *pod = slot->pod;
    slot->pod = NULL;
    slot->stage = STAGE_UNKNOWN;
    pod->slot = NULL;
    pod->released = false;
    recharge(engine, slot);
    pod_recharge(engine, pod);
}

void slot_follow_pod(struct engine *engine, struct slot *slot)
{
    const struct pod *pod = slot->pod;
    if (pod->info.node) {
        slot->was_bound = true;
        slot_move(engine, slot, pod->info.node);
    }
    if (pod_is_active(pod) || (pod_is_live(pod) && pod->info.node))
        recharge(engine, slot);
    else
        slot_vacate(engine, slot);
}

static void slot_destroy(struct engine *engine, struct slot *slot)
{
    if (slot->pod)
        slot_vacate(engine, slot);
    ledger_clear(&engine->cluster.ledger, &slot->charge);
    nodes_refer(&engine->cluster.nodes, &slot->node, NULL);
    shape_release(&engine->cluster, slot->shape);
    slot->gang->unsaved = true;
    free(slot);
}

void slot_drop(struct engine *engine, struct slot *slot)
{
    struct gang *gang = slot->gang;
    size_t index = gang->slots.count - 1;
    while (gang->slots.items[index] != slot)
        index--;
    ARRAY_REMOVE(&gang->slots, index);
    slot_destroy(engine, slot);
}

void slots_drop_all(struct engine *engine, struct gang *gang)
{
    ARRAY_EACH (slot, &gang->slots)
        slot_destroy(engine, *slot);
    ARRAY_FREE(&gang->slots);
    free(gang->attempt.trouble);
    free(gang->attempt.no_room);
    gang->attempt = (struct attempt){0};
}

void slots_uncharge(struct engine *engine, struct gang *gang)
{
    ARRAY_EACH (slot, &gang->slots)
        ledger_clear(&engine->cluster.ledger, &(*slot)->charge);
}

void slots_recharge(struct engine *engine, struct gang *gang)
{
    ARRAY_EACH (slot, &gang->slots)
        recharge(engine, *slot);
}

/* One role's slots, while its pods are being seated. */
struct seating {
    struct gang *gang;
    size_t role;
    ARRAY(struct slot *) slots;
    size_t first_vacant; /* none before this one is */
    uint32_t filled;
    uint32_t needed; /* by the completions that are left */
};

/* Pods that are further along have the better claim. */
enum claim_strength {
    STRENGTH_UNGATED,
    STRENGTH_NOMINATED,
    STRENGTH_NEW,
    STRENGTH_COUNT,
};

static enum claim_strength strength_of(const struct pod *pod)
{
    if (!pod->info.gated)
        return STRENGTH_UNGATED;
    return pod->info.nominated_node ? STRENGTH_NOMINATED : STRENGTH_NEW;
}

/* The slot on the pod's own node, else the slot of its rank, else any. */
static struct slot *choose_vacant(struct seating *seating, const struct pod *pod)
{
    const char *node = pod->info.node ? pod->info.node : pod->info.nominated_node;
    while (seating->first_vacant < seating->slots.count &&
           seating->slots.items[seating->first_vacant]->pod)
        seating->first_vacant++;
    if (seating->first_vacant == seating->slots.count)
        return NULL;
    for (size_t i = seating->first_vacant; node && i < seating->slots.count; i++) {
        struct slot *slot = seating->slots.items[i];
        if (!slot->pod && slot->node && text_equal(slot->node->info.name, node))
            return slot;
    }
    size_t rank = (size_t)pod->info.rank;
    rank += pod->info.parts ? pod->info.part * (seating->slots.count / pod->info.parts) : 0;
    if (pod->info.rank >= 0 && rank < seating->slots.count && !seating->slots.items[rank]->pod)
        return seating->slots.items[rank];
    return seating->slots.items[seating->first_vacant];
}

/* Other webhooks may add to a pod, so the template is only an estimate until one is seen. */
static void learn_shape(struct engine *engine, struct gang *gang, struct role *role,
                        const struct pod *pod)
{
    bool is_bigger = shape_asks_for_more(pod->shape, role_shape(role));
    if (!pod->info.gated || (role->observed && !is_bigger))
        return;
    gang->attempt.outgrew |= is_bigger;
    shape_release(&engine->cluster, role->observed);
    role->observed = shape_retain(pod->shape);
}

void slots_learn_shapes(struct engine *engine, struct gang *gang)
{
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod) {
        size_t role = gang_role_of(gang, pod);
        if (pod_is_active(pod) && role < gang->roles.count)
            learn_shape(engine, gang, &gang->roles.items[role], pod);
    }
}

static void seat(struct engine *engine, struct seating *seating, struct pod *pod)
{
    struct gang *gang = seating->gang;
    struct slot *slot = choose_vacant(seating, pod);
    if (!slot) {
        slot = slot_book(engine, gang, seating->role, NULL);
        ARRAY_PUSH(&seating->slots, slot);
    }
    learn_shape(engine, gang, &gang->roles.items[seating->role], pod);
    seating->filled++;
    slot->pod = pod;
    pod->slot = slot;
    pod->released = !pod->info.gated;
    if (!slot->node && pod->info.nominated_node)
        slot_move(engine, slot, pod->info.nominated_node);
    slot_follow_pod(engine, slot);
    pod_recharge(engine, pod);
}

/* Any other pod is seated even beyond those that seem needed: its controller may be rerunning it.
 */
static bool is_needless(const struct seating *seating, const struct pod *pod)
{
    return pod->is_double && seating->gang->workload.roles.items[seating->role].counts_down &&
           seating->filled >= seating->needed;
}

static void seat_pods(struct engine *engine, struct seating *seating)
{
    struct gang *gang = seating->gang;
    const struct role_info *info = &gang->workload.roles.items[seating->role];
    uint32_t *granted = &gang->roles.items[seating->role].granted;
    *granted = MIN_OF(*granted, info->width);
    for (enum claim_strength strength = 0; strength < STRENGTH_COUNT; strength++) {
        struct pod *pod;
        DL_FOREACH (gang->family->pods, pod) {
            if (seating->filled < *granted && !pod->slot && pod_is_active(pod) &&
                strength_of(pod) == strength && gang_role_of(gang, pod) == seating->role &&
                !is_needless(seating, pod))
                seat(engine, seating, pod);
        }
    }
}

static void drop_spare_slots(struct engine *engine, const struct seating *seating)
{
    struct gang *gang = seating->gang;
    size_t needed = MIN_OF(seating->needed, gang->roles.items[seating->role].granted);
    size_t vacancies = needed - MIN_OF(needed, seating->filled);
    size_t kept = 0;
    for (size_t i = 0; i < gang->slots.count; i++) {
        struct slot *slot = gang->slots.items[i];
        bool is_vacancy = slot->role == seating->role && !slot->pod;
        if (is_vacancy && !vacancies) {
            slot_destroy(engine, slot);
            continue;
        }
        if (is_vacancy) {
            vacancies--;
            recharge(engine, slot);
        }
        gang->slots.items[kept++] = slot;
    }
    gang->slots.count = kept;
}

/* A pod that is being deleted keeps its slot for its replacement, unless the node has gone bad. */
static bool is_stranded(struct engine *engine, const struct slot *slot)
{
    struct fit_query query = {&engine->cluster, slot->shape, NULL, VIEW_NOW};
    return slot->pod && slot->pod->info.deleting && !node_suits(&query, slot->node);
}

void slots_settle(struct engine *engine, struct gang *gang)
{
    for (size_t role = 0; role < gang->roles.count; role++) {
        struct seating seating = {
            .gang = gang, .role = role, .needed = gang_role_members(gang, role)};
        ARRAY_EACH (slot, &gang->slots) {
            if ((*slot)->role != role)
                continue;
            if (is_stranded(engine, *slot))
                slot_vacate(engine, *slot);
            ARRAY_PUSH(&seating.slots, *slot);
            seating.filled += (*slot)->pod != NULL;
        }
        seat_pods(engine, &seating);
        drop_spare_slots(engine, &seating);
        ARRAY_FREE(&seating.slots);
    }
}

bool gang_has_slot_on(const struct gang *gang, const struct node *node)
{
    ARRAY_EACH (slot, &gang->slots) {
        if ((*slot)->node == node)
            return true;
    }
    return false;
}
