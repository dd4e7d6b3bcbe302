#include "queue/line.h"

#include <assert.h>
#include <utlist.h>

#include "queue/intake/groups.h"
#include "queue/share/account.h"

struct line *line_find(const struct engine *engine, const char *ns)
{
    struct line *line;
    HASH_FIND_STR(engine->lines, ns, line);
    return line;
}

struct line *line_obtain(struct engine *engine, const char *ns)
{
    struct line *line = line_find(engine, ns);
    if (!line) {
        line = NEW(struct line);
        line->space = space_acquire(&engine->cluster, ns);
        line->account = account_obtain(engine, ns);
        line->account->has_line = true;
        line->space->held_revision++;
        HASH_ADD_KEYPTR(hh, engine->lines, line->space->name, strlen(ns), line);
    }
    return line;
}

void line_drop_if_empty(struct engine *engine, struct line *line)
{
    if (line->waiting.count || line->others)
        return;
    assert(engine->lines && !line->demands);
    HASH_DEL(engine->lines, line);
    line->account->has_line = false;
    space_release(&engine->cluster, line->space);
    ARRAY_FREE(&line->waiting);
    free(line);
}

struct gang_list line_list_gangs(const struct line *line)
{
    struct gang_list gangs = {0};
    struct gang *other;
    DL_FOREACH (line->others, other)
        ARRAY_PUSH(&gangs, other);
    ARRAY_EACH (waiting, &line->waiting)
        ARRAY_PUSH(&gangs, *waiting);
    return gangs;
}

size_t line_position(const struct gang *gang)
{
    const struct line *line = gang->line;
    size_t low = 0;
    size_t high = line->waiting.count;
    if (high && line->waiting.items[0] == gang)
        return 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (gang_compare(line->waiting.items[middle], gang) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void line_leave(struct engine *engine, struct gang *gang)
{
    for (size_t i = 0; gang->progress.phase == PHASE_STOPPING && i < engine->stopping.count; i++) {
        if (engine->stopping.items[i] == gang)
            ARRAY_REMOVE(&engine->stopping, i);
    }
    if (gang->in_line)
        ARRAY_REMOVE(&gang->line->waiting, line_position(gang));
    else
        DL_DELETE(gang->line->others, gang);
    if (!gang->in_line && gang->line->account->policy.has_max_running)
        ledger_room_may_have_freed(&engine->cluster.ledger);
    gang->in_line = false;
}

void line_join(struct engine *engine, struct gang *gang)
{
    if (gang->progress.phase == PHASE_STOPPING)
        ARRAY_PUSH(&engine->stopping, gang);
    gang->line->is_classified = false;
    gang->in_line = gang->progress.phase == PHASE_QUEUED;
    if (gang->in_line) {
        ARRAY_INSERT(&gang->line->waiting, line_position(gang), gang);
        group_leave(engine, gang);
    } else {
        DL_APPEND(gang->line->others, gang);
        demand_forget(engine, gang);
        group_join(gang);
    }
}
