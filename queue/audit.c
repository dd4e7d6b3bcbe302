#include "queue/audit.h"

#include <utlist.h>

#include "queue/cluster/daemons.h"
#include "queue/line.h"
#include "queue/slots.h"

/* The recount takes every pod and slot off the totals by hand. Nothing may be left. */
static void subtract(struct engine *engine, struct shape *shape, const char *node_name,
                     int64_t *tally, int64_t sign)
{
    struct node *node = node_name ? nodes_find(&engine->cluster.nodes, node_name) : NULL;
    if (node)
        resources_add(&node->used[VIEW_NOW], &shape->request, -sign);
    if (tally)
        *tally -= sign;
}

static void subtract_pod(struct engine *engine, struct pod *pod, int64_t sign)
{
    if (!pod_is_live(pod))
        return;
    subtract(engine, pod->shape, pod_charged_node(pod), &pod->shape->tally.pods, sign);
    if (!pod->charge.terms.standing)
        return;
    pod->shape->tally.standing_pods -= sign;
    if (pod->node)
        resources_add(&pod->node->used[VIEW_STANDING], &pod->shape->request, -sign);
}

static void subtract_duties(struct node *node, int64_t sign)
{
    for (const struct duty *duty = node->duties; duty; duty = duty->next) {
        for (size_t view = 0; duty->charge.terms.shape && view < VIEW_COUNT; view++)
            resources_add(&node->used[view], &duty->source->shape->request, -sign);
    }
}

static void subtract_all(struct engine *engine, int64_t sign)
{
    ARRAY_EACH (node, &engine->cluster.nodes.sorted)
        subtract_duties(*node, sign);
    for (struct pod *pod = engine->pods; pod; pod = pod->hh.next)
        subtract_pod(engine, pod, sign);
    for (const struct family *family = engine->families; family; family = family->hh.next) {
        if (!family->gang)
            continue;
        ARRAY_EACH (each, &family->gang->slots) {
            struct slot *slot = *each;
            bool takes_room = slot->node && !slot_is_bound(slot);
            subtract(engine, slot->shape, takes_room ? slot->node->info.name : NULL,
                     slot->pod ? NULL : &slot->shape->tally.promised, sign);
        }
    }
}

static bool nothing_is_left(const struct cluster *cluster, struct error *error)
{
    for (const struct node *node = cluster->nodes.by_name; node; node = node->hh.next) {
        for (size_t view = 0; view < VIEW_COUNT; view++) {
            if (!resources_equal(&node->used[view], &(struct resources){0}))
                return FAIL(error, "the use of node %s differs from a recount", node->info.name);
        }
    }
    for (const struct space *space = cluster->spaces; space; space = space->hh.next) {
        for (const struct shape *shape = space->shapes; shape; shape = shape->hh.next) {
            if (shape->tally.pods || shape->tally.standing_pods || shape->tally.promised)
                return FAIL(error, "the quota use of %s differs from a recount", space->name);
        }
    }
    return true;
}

static bool line_is_in_order(const struct line *line, struct error *error)
{
    for (size_t i = 0; i < line->waiting.count; i++) {
        const struct gang *gang = line->waiting.items[i];
        if (gang->progress.phase != PHASE_QUEUED || gang->slots.count)
            return FAIL(error, "%s is in line but not queued", gang->workload.name);
        if (i && gang_compare(line->waiting.items[i - 1], gang) >= 0)
            return FAIL(error, "%s is out of order", gang->workload.name);
    }
    return true;
}

bool engine_audit(struct engine *engine, struct error *error)
{
    subtract_all(engine, 1);
    bool sound = nothing_is_left(&engine->cluster, error);
    subtract_all(engine, -1);
    for (const struct line *line = engine->lines; line && sound; line = line->hh.next)
        sound = line_is_in_order(line, error);
    return sound;
}
