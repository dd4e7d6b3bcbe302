#include "queue/dump.h"

#include <utlist.h>

#include "queue/line.h"
#include "queue/slots.h"

static void add_amounts(struct text *text, const struct resources *amounts)
{
    ARRAY_EACH (entry, amounts) {
        if (entry->amount)
            text_printf(text, " %s=%s", entry->resource->name,
                        resource_format_rounded(entry->resource, entry->amount).text);
    }
}

static void add_instant(struct text *text, const char *what, instant_t instant)
{
    if (instant)
        text_printf(text, " %s=%s", what,
                    instant == INSTANT_NEVER ? "never" : instant_format(instant).text);
}

static void dump_gang(struct strings *lines, const struct gang *gang)
{
    static const char *const phases[] = {[PHASE_QUEUED] = "queued",
                                         [PHASE_BOOKED] = "booked",
                                         [PHASE_RELEASED] = "released",
                                         [PHASE_RUNNING] = "running",
                                         [PHASE_STOPPING] = "stopping"};
    const struct workload *workload = &gang->workload;
    const struct gang_progress *progress = &gang->progress;
    struct text text = {0};
    text_printf(&text, "gang %s/%s %s %s priority=%d members=%u evictions=%u", workload->ns,
                workload->name, workload->kind, phases[progress->phase], gang->priority,
                gang_members(gang), progress->evictions);
    add_instant(&text, "submitted", progress->submitted);
    add_instant(&text, "admitted", progress->admitted);
    add_instant(&text, "deadline", progress->deadline);
    add_instant(&text, "retry", progress->retry_at);
    add_instant(&text, "claimed", progress->claimed_at);
    add_instant(&text, "senior", progress->senior_since);
    if (gang->in_line && gang_obstacle(gang) != REASON_NONE)
        text_printf(&text, " kept-by=%s", reason_name(gang_obstacle(gang)));
    ARRAY_PUSH(lines, text_take(&text));
    ARRAY_EACH (each, &gang->slots) {
        const struct slot *slot = *each;
        ARRAY_PUSH(lines, xasprintf("  slot role=%zu node=%s pod=%s%s", slot->role,
                                    slot->node ? slot->node->info.name : "-",
                                    slot->pod ? slot->pod->info.name : "-",
                                    slot_is_bound(slot) ? " bound"
                                    : slot->displaced   ? " displaced"
                                                        : ""));
    }
}

static void dump_node(struct strings *lines, const struct node *node)
{
    struct text text = {0};
    text_printf(&text, "node %s%s%s has", node->info.name, node->info.cordoned ? " cordoned" : "",
                !node->exists      ? " gone"
                : node->info.ready ? ""
                                   : " not-ready");
    add_amounts(&text, &node->info.allocatable);
    text_add(&text, "; used");
    add_amounts(&text, &node->used[VIEW_NOW]);
    ARRAY_PUSH(lines, text_take(&text));
    const struct charge *charge;
    DL_FOREACH (node->charges, charge) {
        const struct charge_terms *terms = &charge->terms;
        text_printf(&text, "  charge %s", terms->shape->space->name);
        if (terms->booker)
            text_printf(&text, " slot of %s", terms->booker->workload.name);
        else
            text_add(&text, terms->tentative ? " expected pod"
                            : terms->leaving ? " stopping pod"
                                             : " pod");
        add_amounts(&text, terms->room ? terms->room : &terms->shape->request);
        ARRAY_PUSH(lines, text_take(&text));
    }
}

struct strings engine_dump(const struct engine *engine)
{
    struct strings lines = {0};
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        const struct gang *other;
        DL_FOREACH (line->others, other)
            dump_gang(&lines, other);
        ARRAY_EACH (gang, &line->waiting)
            dump_gang(&lines, *gang);
    }
    for (const struct node *node = engine->cluster.nodes.by_name; node; node = node->hh.next)
        dump_node(&lines, node);
    return lines;
}
