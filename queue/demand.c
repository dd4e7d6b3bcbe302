#include "queue/demand.h"

#include <assert.h>
#include <utlist.h>

#include "queue/line.h"
#include "queue/placement/explain.h"
#include "queue/quota_fit.h"

static uint32_t count_unborn(const struct gang *gang, size_t role)
{
    uint32_t unborn = gang_role_members(gang, role);
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod)
        unborn -= unborn && pod_is_active(pod) && gang_role_of(gang, pod) == role;
    return unborn;
}

/* A demand keeps its shapes alive, so their addresses identify them. */
static char *demand_key(const struct gang *gang)
{
    struct text key = {0};
    for (size_t role = 0; role < gang->roles.count; role++)
        text_printf(&key, "%p %u %u;", (void *)role_shape(&gang->roles.items[role]),
                    gang_role_members(gang, role), count_unborn(gang, role));
    return text_take(&key);
}

static struct demand *demand_create(const struct gang *gang)
{
    struct demand *demand = NEW(struct demand);
    demand->labels = xcalloc(gang->roles.count, sizeof *demand->labels);
    for (size_t i = 0; i < gang->roles.count; i++) {
        const struct role *role = &gang->roles.items[i];
        demand->labels[i] = labels_copy(&role->labels);
        struct need need = {shape_retain(role_shape(role)), &demand->labels[i],
                            gang_role_members(gang, i)};
        ARRAY_PUSH(&demand->members, need);
        need.count = count_unborn(gang, i);
        ARRAY_PUSH(&demand->unborn, need);
    }
    return demand;
}

static void verdict_clear(struct verdict *verdict)
{
    free(verdict->quota.detail);
    free(verdict->nodes.detail);
    *verdict = (struct verdict){0};
}

void demand_forget(struct engine *engine, struct gang *gang)
{
    struct demand *demand = gang->demand;
    gang->demand = NULL;
    if (!demand || --demand->references)
        return;
    assert(gang->line->demands);
    HASH_DEL(gang->line->demands, demand);
    for (size_t i = 0; i < demand->members.count; i++) {
        shape_release(&engine->cluster, demand->members.items[i].shape);
        labels_free(&demand->labels[i]);
    }
    for (size_t view = 0; view < VIEW_COUNT; view++)
        verdict_clear(&demand->verdicts[view]);
    ARRAY_FREE(&demand->members);
    ARRAY_FREE(&demand->unborn);
    free(demand->labels);
    free(demand->key);
    free(demand);
}

void demand_update(struct engine *engine, struct gang *gang)
{
    char *key = demand_key(gang);
    struct demand *demand;
    HASH_FIND_STR(gang->line->demands, key, demand);
    if (demand) {
        free(key);
    } else {
        demand = demand_create(gang);
        demand->key = key;
        HASH_ADD_KEYPTR(hh, gang->line->demands, key, strlen(key), demand);
    }
    demand->references++;
    demand_forget(engine, gang);
    gang->demand = demand;
}

static uint64_t epoch_of(const struct ledger *ledger, enum view view)
{
    return view == VIEW_NOW ? ledger->room_epoch : ledger->standing_epoch;
}

static struct placement judge(struct engine *engine, struct gang *gang, enum view view)
{
    if (!gang->demand)
        demand_update(engine, gang);
    struct cluster *cluster = &engine->cluster;
    struct demand *demand = gang->demand;
    struct verdict *verdict = &demand->verdicts[view];
    struct placement placement = placement_search(
        cluster, &(struct search_request){.needs = &demand->members, .view = view});
    engine->counters.placements++;

    verdict_clear(verdict);
    verdict->known = true;
    verdict->epoch = epoch_of(&cluster->ledger, view);
    verdict->revision = cluster->ledger.revision;
    verdict->quota = quota_fit(gang->line->space, &demand->unborn, view);
    verdict->nodes.ok = placement.result == SEARCH_FOUND;
    verdict->nodes.detail = verdict->nodes.ok ? xstrdup("there is room for every member")
                                              : placement_explain(cluster, &placement, view);
    if (!verdict->quota.ok)
        verdict->reason = REASON_QUOTA;
    else if (!verdict->nodes.ok)
        verdict->reason = placement.result == SEARCH_GAVE_UP ? REASON_SEARCH_GAVE_UP : REASON_NODES;
    return placement;
}

bool demand_known_not_to_fit(const struct engine *engine, const struct gang *gang)
{
    for (enum view view = 0; gang->demand && view < VIEW_COUNT; view++) {
        const struct verdict *verdict = &gang->demand->verdicts[view];
        bool binding = view == VIEW_NOW || verdict->reason != REASON_SEARCH_GAVE_UP;
        if (verdict->known && verdict->reason != REASON_NONE && binding &&
            verdict->epoch == epoch_of(&engine->cluster.ledger, view))
            return true;
    }
    return false;
}

bool demand_try(struct engine *engine, struct gang *gang, struct placement *placement)
{
    *placement = judge(engine, gang, VIEW_NOW);
    return gang->demand->verdicts[VIEW_NOW].reason == REASON_NONE;
}

static bool is_current(const struct verdict *verdict, const struct ledger *ledger, enum view view)
{
    return verdict->known && (view == VIEW_NOW ? verdict->revision == ledger->revision
                                               : verdict->epoch == ledger->standing_epoch);
}

const struct verdict *demand_verdict(struct engine *engine, struct gang *gang, enum view view)
{
    if (!gang->demand ||
        !is_current(&gang->demand->verdicts[view], &engine->cluster.ledger, view)) {
        struct placement placement = judge(engine, gang, view);
        placement_free(&placement);
    }
    return &gang->demand->verdicts[view];
}

bool demand_is_blocked(struct engine *engine, struct gang *gang)
{
    enum reason reason = demand_verdict(engine, gang, VIEW_STANDING)->reason;
    return reason == REASON_QUOTA || reason == REASON_NODES;
}
