#include "queue/intake/groups.h"

#include <assert.h>

#include "queue/line.h"

static struct group *group_of(const struct gang *gang)
{
    struct group *group;
    HASH_FIND_STR(gang->line->groups, gang->workload.options.group, group);
    return group;
}

void group_join(struct gang *gang)
{
    if (gang->group || !gang->workload.options.group)
        return;
    struct group *group = group_of(gang);
    if (!group) {
        group = NEW(struct group);
        group->name = xstrdup(gang->workload.options.group);
        HASH_ADD_KEYPTR(hh, gang->line->groups, group->name, strlen(group->name), group);
    }
    group->running++;
    gang->group = group;
}

void group_leave(struct engine *engine, struct gang *gang)
{
    struct group *group = gang->group;
    if (!group)
        return;
    gang->group = NULL;
    engine->lines_changed = true;
    if (--group->running)
        return;
    assert(gang->line->groups);
    HASH_DEL(gang->line->groups, group);
    free(group->name);
    free(group);
}

bool group_is_full(const struct gang *gang)
{
    const struct queue_options *options = &gang->workload.options;
    const struct group *group =
        gang->in_line && options->group && options->group_limit ? group_of(gang) : NULL;
    return group && group->running >= options->group_limit;
}
