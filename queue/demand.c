#include "queue/demand.h"

#include <assert.h>

#include "queue/chores.h"
#include "queue/line.h"
#include "queue/share/account.h"
#include "queue/suitability.h"

static char *demand_key(const struct engine *engine, const struct ask *ask)
{
    const struct topology *topology = &rare_options(&ask->gang->workload.options)->topology;
    struct text key = {0};
    text_printf(&key, "%s %u", topology->required ? topology->required : "",
                gang_members(ask->gang));
    suitability_key(&key, ask->gang);
    for (size_t i = 0; i < ask->members.count; i++) {
        const struct need *need = &ask->members.items[i];
        text_printf(&key, " %p %u %u ", (void *)need->shape, need->count,
                    ask->unborn.items[i].count);
        labels_that_matter(&key, &engine->cluster, need->labels);
    }
    return text_take(&key);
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
    ARRAY_EACH (shape, &demand->shapes)
        shape_release(&engine->cluster, *shape);
    for (size_t view = 0; view < VIEW_COUNT; view++)
        verdict_clear(&demand->verdicts[view]);
    ARRAY_FREE(&demand->shapes);
    free(demand->key);
    free(demand);
}

void demand_update(struct engine *engine, struct gang *gang)
{
    struct ask ask = ask_to_start(gang);
    char *key = demand_key(engine, &ask);
    struct demand *demand;
    HASH_FIND_STR(gang->line->demands, key, demand);
    if (demand) {
        free(key);
    } else {
        demand = NEW(struct demand);
        demand->key = key;
        ARRAY_EACH (need, &ask.members)
            ARRAY_PUSH(&demand->shapes, shape_retain(need->shape));
        HASH_ADD_KEYPTR(hh, gang->line->demands, key, strlen(key), demand);
    }
    ask_free(&ask);
    demand->references++;
    demand_forget(engine, gang);
    gang->demand = demand;
}

static struct demand *demand_of(struct engine *engine, struct gang *gang)
{
    if (!gang->demand)
        demand_update(engine, gang);
    return gang->demand;
}

static bool blocks(enum reason reason)
{
    return reason != REASON_NONE && reason != REASON_SEARCH_GAVE_UP;
}

enum reason demand_known_failure(const struct engine *engine, const struct gang *gang)
{
    const struct ledger *ledger = &engine->cluster.ledger;
    const struct demand *demand = gang->demand;
    if (!demand)
        return REASON_NONE;
    const struct verdict *standing = &demand->verdicts[VIEW_STANDING];
    if (blocks(standing->reason) && standing->as_of == ledger->standing_epoch)
        return standing->reason;
    return demand->failure_epoch == ledger->room_epoch ? demand->failure : REASON_NONE;
}

struct fit demand_try(struct engine *engine, const struct ask *ask)
{
    struct fit fit = fit_find(engine, ask, &(struct fit_options){0});
    struct demand *demand = demand_of(engine, ask->gang);
    demand->failure = fit.reason;
    demand->failure_epoch = engine->cluster.ledger.room_epoch;
    return fit;
}

const struct verdict *demand_verdict(struct engine *engine, struct gang *gang, enum view view)
{
    const struct ledger *ledger = &engine->cluster.ledger;
    struct verdict *verdict = &demand_of(engine, gang)->verdicts[view];
    uint64_t as_of = view == VIEW_NOW ? ledger->revision : ledger->standing_epoch;
    if (verdict->known && verdict->as_of == as_of)
        return verdict;
    struct ask ask = ask_to_start(gang);
    struct fit fit = fit_find(engine, &ask, &(struct fit_options){.view = view, .explain = true});
    verdict_clear(verdict);
    *verdict = (struct verdict){true, fit.reason, fit.quota, fit.nodes, as_of};
    placement_free(&fit.placement);
    ask_free(&ask);
    return verdict;
}

bool demand_is_inside(struct engine *engine, struct gang *gang)
{
    struct demand *demand = demand_of(engine, gang);
    const struct account *account = gang->line->account;
    uint64_t as_of = account->space->held_revision + 1;
    if (demand->inside_as_of != as_of || account->pools.count || account_has_budgets(account)) {
        struct ask ask = ask_to_start(gang);
        demand->is_inside = fit_is_inside(engine, &ask);
        demand->inside_as_of = as_of;
        ask_free(&ask);
    }
    return demand->is_inside;
}

bool demand_is_blocked(struct engine *engine, struct gang *gang)
{
    return blocks(demand_verdict(engine, gang, VIEW_STANDING)->reason);
}

bool demand_seems_blocked(struct engine *engine, struct gang *gang)
{
    struct demand *demand = demand_of(engine, gang);
    const struct verdict *verdict = &demand->verdicts[VIEW_STANDING];
    if (!verdict->known || verdict->as_of == engine->cluster.ledger.standing_epoch)
        return demand_is_blocked(engine, gang);
    if (chore_begin(engine, &demand->reviewed_in)) {
        demand_verdict(engine, gang, VIEW_STANDING);
        chore_end(engine);
    }
    return blocks(verdict->reason);
}

bool demand_was_blocked(const struct gang *gang)
{
    const struct verdict *verdict = gang->demand ? &gang->demand->verdicts[VIEW_STANDING] : NULL;
    return verdict && verdict->known && blocks(verdict->reason);
}
