#include "queue/handoff/rivals.h"

#include <utlist.h>

#include "queue/placement/filter.h"
#include "queue/slots.h"

/* Long enough for a scheduler with a backlog; a pod that no scheduler serves costs it only once. */
#define VERDICT_WAIT (10 * SECOND)

/* A rejected pod is tried again when room frees, and gets no new verdict if that fails. */
#define RETRY_WAIT (250 * MILLISECOND)

static bool is_gated(const struct slot *slot)
{
    return slot->pod && !slot->pod->released && slot->node && !slot->node->is_prospect;
}

/* Call it with the gang's own slots lifted. */
static bool could_take_room(struct engine *engine, const struct gang *gang, const struct pod *rival)
{
    struct fit_query query = {&engine->cluster, rival->shape, &rival->info.labels, VIEW_NOW};
    bool came_first = rival->rival_number <= gang->attempt.rivals_before;
    /* A nomination keeps nobody from a device. */
    bool ignores_us = came_first || rival->shape->claims.count;
    const struct node *tried = NULL;
    ARRAY_EACH (each, &gang->slots) {
        const struct slot *slot = *each;
        if (!is_gated(slot) || slot->node == tried ||
            !(ignores_us || rival->shape->priority > slot->shape->priority))
            continue;
        tried = slot->node;
        if (node_fits(&query, slot->node))
            return true;
    }
    return false;
}

static instant_t patience_for(const struct engine *engine, const struct gang *gang,
                              const struct pod *rival)
{
    if (rival->info.rejected)
        return gang->attempt.nominated_at + RETRY_WAIT;
    instant_t since = rival->awaited_since ? rival->awaited_since : engine->now;
    return MIN_OF(since, gang->attempt.nominated_at) + VERDICT_WAIT;
}

instant_t rivals_wait_until(struct engine *engine, const struct gang *gang)
{
    if (!engine->rivals)
        return 0;
    size_t mark = ledger_mark(&engine->cluster.ledger);
    ARRAY_EACH (slot, &gang->slots) {
        if (is_gated(*slot))
            ledger_clear(&engine->cluster.ledger, &(*slot)->charge);
    }
    instant_t until = 0;
    struct pod *rival;
    DL_FOREACH2 (engine->rivals, rival, next_rival) {
        instant_t patience = patience_for(engine, gang, rival);
        if (patience <= engine->now || !could_take_room(engine, gang, rival))
            continue;
        if (!rival->awaited_since)
            rival->awaited_since = engine->now;
        until = until ? MIN_OF(until, patience) : patience;
    }
    ledger_rollback(&engine->cluster.ledger, mark);
    return until;
}
