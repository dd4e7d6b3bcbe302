#include "queue/cluster/node.h"
#include "base/spelling.h"
#include "base/text.h"

#include <assert.h>

enum {
    NODES_SAMPLED = 32
};

struct node *nodes_find(const struct node_set *nodes, const char *name)
{
    struct node *node;
    HASH_FIND_STR(nodes->by_name, name, node);
    return node;
}

static struct node *acquire(struct node_set *nodes, const char *name)
{
    struct node *node = nodes_find(nodes, name);
    if (!node) {
        node = NEW(struct node);
        node->info.name = xstrdup(name);
        HASH_ADD_KEYPTR(hh, nodes->by_name, node->info.name, strlen(name), node);
    }
    node->references++;
    return node;
}

static void release(struct node_set *nodes, struct node *node)
{
    if (--node->references)
        return;
    assert(nodes->by_name && !node->charges);
    HASH_DEL(nodes->by_name, node);
    node_info_free(&node->info);
    for (size_t view = 0; view < VIEW_COUNT; view++)
        resources_free(&node->used[view]);
    resources_free(&node->device_counts);
    free(node);
}

void nodes_refer(struct node_set *nodes, struct node **holder, const char *name)
{
    struct node *before = *holder;
    *holder = name ? acquire(nodes, name) : NULL;
    if (before)
        release(nodes, before);
}

static size_t sorted_position(const struct node_set *nodes, const char *name)
{
    size_t low = 0;
    size_t high = nodes->sorted.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(nodes->sorted.items[middle]->info.name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void note_change(struct node_set *nodes, struct node *node)
{
    node->changed_at = ++nodes->epoch;
    node_log_add(&nodes->changes, node->id);
    if (nodes->on_change)
        nodes->on_change(node, nodes->context);
}

/* The name stays where it is: the hash table points at it. */
static void replace_info(struct node_set *nodes, struct node *node, struct node_info *info)
{
    char *name = node->info.name;
    node->info.name = info->name;
    node_info_free(&node->info);
    node->info = *info;
    node->info.name = name;
    *info = (struct node_info){0};
    note_change(nodes, node);
}

void nodes_count_devices(struct node_set *nodes, struct node *node, struct resources counts)
{
    if (node->exists) {
        resources_add(&node->info.allocatable, &node->device_counts, -1);
        resources_add(&node->info.allocatable, &counts, 1);
        note_change(nodes, node);
    }
    resources_free(&node->device_counts);
    node->device_counts = counts;
}

struct node *nodes_put(struct node_set *nodes, struct node_info *info)
{
    resources_round_up(&info->allocatable);
    struct node *node = nodes_find(nodes, info->name);
    if (node)
        resources_add(&info->allocatable, &node->device_counts, 1);
    if (!node || !node->exists) {
        node = acquire(nodes, info->name);
        node->exists = true;
        node->came_at = nodes->epoch;
        node->id = nodes->spare_ids.count ? nodes->spare_ids.items[--nodes->spare_ids.count]
                                          : nodes->id_limit++;
        if (node->id == nodes->by_id.count)
            (void)ARRAY_ADD(&nodes->by_id);
        nodes->by_id.items[node->id] = node;
        nodes->is_ranked = false;
        ARRAY_INSERT(&nodes->sorted, sorted_position(nodes, info->name), node);
    } else if (node_info_equal(&node->info, info)) {
        node_info_free(info);
        *info = (struct node_info){0};
        return NULL;
    }
    replace_info(nodes, node, info);
    return node;
}

void nodes_remove(struct node_set *nodes, struct node *node)
{
    ARRAY_REMOVE(&nodes->sorted, sorted_position(nodes, node->info.name));
    ARRAY_PUSH(&nodes->spare_ids, node->id);
    nodes->by_id.items[node->id] = NULL;
    nodes->is_ranked = false;
    node->exists = false;
    replace_info(nodes, node, &(struct node_info){0});
    release(nodes, node);
}

const char *nodes_guess_label(const struct node_set *nodes, const char *key)
{
    struct spelling spelling = {.typed = key};
    for (size_t i = 0; i < nodes->sorted.count; i += 1 + nodes->sorted.count / NODES_SAMPLED) {
        for (struct label label = {0}; labels_next(&nodes->sorted.items[i]->info.labels, &label);) {
            const char *slash = strchr(label.key, '/');
            if (slash && text_equal(slash + 1, key))
                return label.key;
            spelling_offer(&spelling, label.key);
        }
    }
    return spelling.nearest;
}

void nodes_rank(struct node_set *nodes)
{
    for (size_t i = 0; !nodes->is_ranked && i < nodes->sorted.count; i++)
        nodes->sorted.items[i]->rank = i;
    nodes->is_ranked = true;
}

void nodes_free(struct node_set *nodes)
{
    ARRAY_EACH (node, &nodes->sorted)
        release(nodes, *node);
    assert(!nodes->by_name);
    ARRAY_FREE(&nodes->sorted);
    ARRAY_FREE(&nodes->by_id);
    ARRAY_FREE(&nodes->spare_ids);
}
