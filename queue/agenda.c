/*
 * Which gangs a step must look at. One that just waits, or just runs, is not on the agenda. Those
 * with a wake-up time form a heap, so that a step does not pay for the ones that are not due.
 */
#include <utlist.h>

#include "queue/gang.h"

static void put_at(struct gang_list *heap, size_t index, struct gang *gang)
{
    heap->items[index] = gang;
    gang->agenda_place = index + 1;
}

static void sift(struct gang_list *heap, size_t index)
{
    struct gang *gang = heap->items[index];
    for (; index && gang->wake_at < heap->items[(index - 1) / 2]->wake_at; index = (index - 1) / 2)
        put_at(heap, index, heap->items[(index - 1) / 2]);
    for (size_t child; (child = 2 * index + 1) < heap->count; index = child) {
        child += child + 1 < heap->count &&
                 heap->items[child + 1]->wake_at < heap->items[child]->wake_at;
        if (gang->wake_at <= heap->items[child]->wake_at)
            break;
        put_at(heap, index, heap->items[child]);
    }
    put_at(heap, index, gang);
}

void gang_leave_agenda(struct engine *engine, struct gang *gang)
{
    struct gang_list *heap = &engine->agenda;
    if (gang->watchful)
        DL_DELETE2(engine->watchful, gang, prev_watchful, next_watchful);
    gang->watchful = false;
    if (!gang->agenda_place)
        return;
    size_t index = gang->agenda_place - 1;
    heap->items[index] = heap->items[--heap->count];
    if (index < heap->count)
        sift(heap, index);
    gang->agenda_place = 0;
}

void gang_wake_at(struct engine *engine, struct gang *gang, instant_t when)
{
    if (when == INSTANT_NEVER || (gang->agenda_place && gang->wake_at <= when))
        return;
    if (!gang->agenda_place) {
        ARRAY_PUSH(&engine->agenda, gang);
        gang->agenda_place = engine->agenda.count;
    }
    gang->wake_at = when;
    sift(&engine->agenda, gang->agenda_place - 1);
}

void gang_wake(struct engine *engine, struct gang *gang)
{
    gang_wake_at(engine, gang, 0);
}

void gang_stay_watchful(struct engine *engine, struct gang *gang)
{
    if (!gang->watchful)
        DL_APPEND2(engine->watchful, gang, prev_watchful, next_watchful);
    gang->watchful = true;
}

void gangs_wake_on_node(struct engine *engine, const struct node *node)
{
    const struct charge *charge;
    DL_FOREACH (node->charges, charge) {
        if (charge->terms.booker)
            gang_wake(engine, charge->terms.booker);
    }
}

static void list_due_below(const struct engine *engine, size_t index, struct gang_list *due)
{
    if (index >= engine->agenda.count || engine->agenda.items[index]->wake_at > engine->now)
        return;
    ARRAY_PUSH(due, engine->agenda.items[index]);
    list_due_below(engine, 2 * index + 1, due);
    list_due_below(engine, 2 * index + 2, due);
}

struct gang_list agenda_list_due(const struct engine *engine, bool watchful_too)
{
    struct gang_list due = {0};
    list_due_below(engine, 0, &due);
    struct gang *gang;
    DL_FOREACH2 (watchful_too ? engine->watchful : NULL, gang, next_watchful) {
        if (!gang->agenda_place || gang->wake_at > engine->now)
            ARRAY_PUSH(&due, gang);
    }
    return due;
}

instant_t agenda_next(const struct engine *engine)
{
    return engine->agenda.count ? engine->agenda.items[0]->wake_at : INSTANT_NEVER;
}
