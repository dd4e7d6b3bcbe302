#include "queue/share/maintenance.h"

#include <utlist.h>

#include "queue/handoff/take_back.h"
#include "queue/line.h"
#include "queue/slots.h"

static bool yields(const struct gang *gang)
{
    return gang->workload.options.preemptible == PREEMPTIBLE_ON_DEMAND;
}

bool maintenance_allows(const struct node *node, const struct gang *gang, instant_t start)
{
    const struct node_info *info = &node->info;
    if (!info->maintenance_start || start >= info->maintenance_end)
        return true;
    return start < info->maintenance_start &&
           (yields(gang) || gang_end_if_started(gang, start) <= info->maintenance_start);
}

/* A gang that never said that it would be gone is left to whoever drains the node. */
static const struct node *node_to_leave(const struct engine *engine, const struct gang *gang)
{
    duration_t runtime = gang->runtime;
    ARRAY_EACH (slot, &gang->slots) {
        const struct node *node = (*slot)->node;
        if (!node || engine->now < node->info.maintenance_start ||
            engine->now >= node->info.maintenance_end)
            continue;
        bool said_so = runtime && gang->progress.admitted + runtime <= node->info.maintenance_start;
        if (yields(gang) ||
            (said_so && gang->workload.options.preemptible != PREEMPTIBLE_NOT_INSIDE))
            return node;
    }
    return NULL;
}

static void clear_open_windows(struct engine *engine)
{
    for (struct line *line = engine->lines; line; line = line->hh.next) {
        struct gang *gang;
        struct gang *next;
        DL_FOREACH_SAFE (line->others, gang, next) {
            const struct node *node = node_to_leave(engine, gang);
            if (node)
                take_back(engine, gang, SETBACK_YIELDED,
                          xasprintf("node %s is due for maintenance", node->info.name));
        }
    }
}

void maintenance_enforce(struct engine *engine)
{
    bool any_open = false;
    ARRAY_EACH (node, &engine->windows) {
        const struct node_info *info = &(*node)->info;
        any_open |= engine->now >= info->maintenance_start && engine->now < info->maintenance_end;
        engine_review_at(engine, info->maintenance_start);
        engine_review_at(engine, info->maintenance_end);
    }
    if (any_open)
        clear_open_windows(engine);
}
