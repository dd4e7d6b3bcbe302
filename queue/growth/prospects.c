#include "queue/growth/prospects.h"

#include <stdlib.h>

#include "queue/slots.h"

const struct node_group *prospect_group(const struct engine *engine, const struct node *node)
{
    const struct node_groups *groups = &engine->settings.node_groups;
    bool is_current = node && node->is_prospect && node->exists && node->group < groups->count;
    return is_current ? &groups->items[node->group] : NULL;
}

bool node_groups_go_together(const struct node_group *a, const struct node_group *b)
{
    return text_equal(a->provisioning_class, b->provisioning_class) &&
           labels_equal(&a->parameters, &b->parameters);
}

const struct node_group *prospects_way_of(const struct engine *engine, const struct gang *gang)
{
    for (size_t i = 0; engine->prospects.groups.count && i < gang->slots.count; i++) {
        const struct node_group *group = prospect_group(engine, gang->slots.items[i]->node);
        if (group)
            return group;
    }
    return NULL;
}

void prospects_rest(struct engine *engine, const struct gang *gang)
{
    ARRAY_EACH (slot, &gang->slots) {
        const struct node_group *group = prospect_group(engine, (*slot)->node);
        if (group)
            engine->prospects.groups.items[(*slot)->node->group].rests_until =
                engine->now + group->retry_after;
    }
    ledger_limits_changed(&engine->cluster.ledger);
}

bool prospect_is_resting(const struct engine *engine, const struct node *node)
{
    return node->group < engine->prospects.groups.count &&
           engine->prospects.groups.items[node->group].rests_until;
}

size_t prospects_count(const struct engine *engine)
{
    size_t count = 0;
    ARRAY_EACH (outlook, &engine->prospects.groups)
        count += outlook->nodes.count;
    return count;
}

static struct node *put_prospect(struct engine *engine, size_t index, const char *name)
{
    const struct node_info *pattern = &engine->settings.node_groups.items[index].pattern;
    struct node_info info = {.name = xstrdup(name),
                             .labels = labels_copy(&pattern->labels),
                             .allocatable = resources_copy(&pattern->allocatable),
                             .ready = true};
    labels_set(&info.labels, HOSTNAME_LABEL, name);
    ARRAY_EACH (taint, &pattern->taints)
        ARRAY_PUSH(&info.taints,
                   (struct taint){xstrdup(taint->key), xstrdup(taint->value), taint->effect});
    nodes_put(&engine->cluster.nodes, &info);
    struct node *node = nodes_find(&engine->cluster.nodes, name);
    node->is_prospect = true;
    node->group = index;
    return node;
}

/* The set itself holds one reference. */
static bool has_slots(const struct node *node)
{
    return node && node->references > (node->exists ? 1 : 0);
}

static uint32_t count_missing(const struct engine *engine, const struct node_group *group)
{
    uint32_t present = 0;
    ARRAY_EACH (node, &engine->cluster.nodes.sorted)
        present += !(*node)->is_prospect && labels_include(&(*node)->info.labels, &group->selector);
    return group->max_nodes - MIN_OF(group->max_nodes, present);
}

static void forget_nodes(struct engine *engine, struct group_outlook *outlook)
{
    ARRAY_EACH (node, &outlook->nodes) {
        gangs_wake_on_node(engine, *node);
        nodes_remove(&engine->cluster.nodes, *node);
    }
    ARRAY_FREE(&outlook->nodes);
}

/* Those with slots stay, even beyond the maximum, until their gangs have moved to the real nodes.
 */
static void refresh_group(struct engine *engine, size_t index)
{
    const struct node_group *group = &engine->settings.node_groups.items[index];
    struct group_outlook *outlook = &engine->prospects.groups.items[index];
    struct node_set *nodes = &engine->cluster.nodes;
    uint32_t missing = count_missing(engine, group);
    uint32_t spare = missing;
    struct strings names = {0};
    for (uint32_t number = 1; number <= group->max_nodes; number++) {
        ARRAY_PUSH(&names, xasprintf("%s+%u", group->name, number));
        spare -= spare && has_slots(nodes_find(nodes, names.items[number - 1]));
    }
    outlook->nodes.count = 0;
    ARRAY_EACH (name, &names) {
        struct node *node = nodes_find(nodes, *name);
        bool is_wanted = has_slots(node) || spare;
        spare -= spare && !has_slots(node);
        if (is_wanted)
            ARRAY_PUSH(&outlook->nodes,
                       node && node->exists ? node : put_prospect(engine, index, *name));
        else if (node && node->exists)
            nodes_remove(nodes, node);
    }
    engine->prospects.has_excess |= outlook->nodes.count > missing;
    strings_free(&names);
}

static void follow_settings(struct engine *engine)
{
    struct prospects *prospects = &engine->prospects;
    ARRAY_EACH (outlook, &prospects->groups)
        forget_nodes(engine, outlook);
    ARRAY_FREE(&prospects->groups);
    while (prospects->groups.count < engine->settings.node_groups.count)
        (void)ARRAY_ADD(&prospects->groups);
    prospects->settings_epoch = engine->settings_epoch;
}

static void end_rests(struct engine *engine)
{
    ARRAY_EACH (outlook, &engine->prospects.groups) {
        if (outlook->rests_until && outlook->rests_until <= engine->now) {
            outlook->rests_until = 0;
            ledger_room_may_have_freed(&engine->cluster.ledger);
        }
    }
}

void prospects_refresh(struct engine *engine)
{
    struct prospects *prospects = &engine->prospects;
    uint64_t epoch = engine->cluster.nodes.epoch;
    end_rests(engine);
    if (prospects->settings_epoch != engine->settings_epoch)
        follow_settings(engine);
    else if (prospects->node_epoch == epoch && !prospects->has_excess)
        return;
    prospects->has_excess = false;
    for (size_t index = 0; index < prospects->groups.count; index++)
        refresh_group(engine, index);
    prospects->node_epoch = engine->cluster.nodes.epoch;
    if (prospects->node_epoch != epoch)
        ledger_limits_changed(&engine->cluster.ledger);
}

instant_t prospects_next_change(const struct engine *engine)
{
    instant_t next = INSTANT_NEVER;
    ARRAY_EACH (outlook, &engine->prospects.groups)
        next = outlook->rests_until ? MIN_OF(next, outlook->rests_until) : next;
    return next;
}

void prospects_free(struct engine *engine)
{
    ARRAY_EACH (outlook, &engine->prospects.groups)
        ARRAY_FREE(&outlook->nodes);
    ARRAY_FREE(&engine->prospects.groups);
}
