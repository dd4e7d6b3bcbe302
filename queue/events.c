/* What the engine is told. These only record; engine_step decides. */
#include <utlist.h>

#include "queue/cluster/named.h"
#include "queue/handoff/writes.h"
#include "queue/line.h"

static void node_changed(struct engine *engine, const struct node *node)
{
    gangs_wake_on_node(engine, node);
    ledger_limits_changed(&engine->cluster.ledger);
    engine->changed = true;
}

void engine_put_node(struct engine *engine, struct node_info *info)
{
    const struct node *changed = nodes_put(&engine->cluster.nodes, info);
    if (changed)
        node_changed(engine, changed);
}

void engine_remove_node(struct engine *engine, const char *name)
{
    struct node *node = nodes_find(&engine->cluster.nodes, name);
    if (!node || !node->exists)
        return;
    node_changed(engine, node);
    nodes_remove(&engine->cluster.nodes, node);
}

void engine_put_pod(struct engine *engine, struct pod_info *info)
{
    pod_put(engine, info);
    engine->changed = true;
}

void engine_remove_pod(struct engine *engine, const char *uid)
{
    struct pod *pod = pod_find(engine, uid);
    if (!pod)
        return;
    pod_destroy(engine, pod);
    engine->changed = true;
}

void engine_put_quota(struct engine *engine, struct resource_quota *quota)
{
    cluster_put_quota(&engine->cluster, quota);
    engine->changed = true;
}

void engine_remove_quota(struct engine *engine, const char *ns, const char *name)
{
    cluster_remove_quota(&engine->cluster, ns, name);
    engine->changed = true;
}

static void refresh_line(struct engine *engine, const struct line *line)
{
    if (!line)
        return;
    struct gang_list gangs = line_list_gangs(line);
    ARRAY_EACH (gang, &gangs)
        gang_refresh(engine, *gang);
    ARRAY_FREE(&gangs);
}

static void refresh_all_lines(struct engine *engine)
{
    engine->rules_epoch++;
    for (const struct line *line = engine->lines; line; line = line->hh.next)
        refresh_line(engine, line);
}

void engine_put_limit_range(struct engine *engine, struct limit_range *range)
{
    const struct line *line = line_find(engine, range->ns);
    cluster_put_limit_range(&engine->cluster, range);
    refresh_line(engine, line);
}

void engine_remove_limit_range(struct engine *engine, const char *ns, const char *name)
{
    cluster_remove_limit_range(&engine->cluster, ns, name);
    refresh_line(engine, line_find(engine, ns));
}

void engine_put_priority_class(struct engine *engine, struct priority_class *priority)
{
    cluster_put_priority_class(&engine->cluster, priority);
    refresh_all_lines(engine);
}

void engine_remove_priority_class(struct engine *engine, const char *name)
{
    cluster_remove_priority_class(&engine->cluster, name);
    refresh_all_lines(engine);
}

void engine_put_workload_class(struct engine *engine, struct priority_class *priority)
{
    PUT_NAMED(&engine->cluster.workload_classes, priority, priority_class_free);
    refresh_all_lines(engine);
}

void engine_remove_workload_class(struct engine *engine, const char *name)
{
    REMOVE_NAMED(&engine->cluster.workload_classes, name, priority_class_free);
    refresh_all_lines(engine);
}

void engine_put_runtime_class(struct engine *engine, struct runtime_class *runtime)
{
    cluster_put_runtime_class(&engine->cluster, runtime);
    refresh_all_lines(engine);
}

void engine_remove_runtime_class(struct engine *engine, const char *name)
{
    cluster_remove_runtime_class(&engine->cluster, name);
    refresh_all_lines(engine);
}

void engine_write_finished(struct engine *engine, const struct write *write,
                           enum write_result result, const char *message)
{
    writes_finished(engine, write, result, message);
}
