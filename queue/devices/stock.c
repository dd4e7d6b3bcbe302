#include "queue/devices/stock.h"

#include <assert.h>

#include "queue/cluster/cluster.h"
#include "queue/cluster/named.h"

struct device_pool {
    char *key;
    struct shelves shelves;
    bool is_complete;
    UT_hash_handle hh;
};

struct device_tag *tag_acquire(struct stock *stock, const char *path)
{
    struct device_tag *tag;
    HASH_FIND_STR(stock->tags, path, tag);
    if (!tag) {
        tag = NEW(struct device_tag);
        tag->path = xstrdup(path);
        tag->id = stock->spare_ids.count ? stock->spare_ids.items[--stock->spare_ids.count]
                                         : stock->id_limit++;
        HASH_ADD_KEYPTR(hh, stock->tags, tag->path, strlen(path), tag);
    }
    tag->references++;
    return tag;
}

void tag_release(struct stock *stock, struct device_tag *tag)
{
    if (--tag->references)
        return;
    assert(stock->tags);
    HASH_DEL(stock->tags, tag);
    ARRAY_PUSH(&stock->spare_ids, tag->id);
    ARRAY_FREE(&tag->claims);
    free(tag->path);
    free(tag);
}

enum truth device_meets(const struct device *device, const struct device_selectors *selectors,
                        struct error *error)
{
    enum truth so_far = TRUTH_YES;
    ARRAY_EACH (selector, selectors) {
        enum truth truth =
            expression_evaluate(*selector, device->slice->driver, &device->info->facts, error);
        /* After an unknown, the scheduler may never come to the one that fails. */
        if (truth == TRUTH_NO || truth == TRUTH_ERROR)
            return so_far == TRUTH_YES ? truth : TRUTH_NO;
        so_far = MAX_OF(so_far, truth);
    }
    return so_far;
}

enum truth device_is_of(const struct device *device, const struct resource *class)
{
    ARRAY_EACH (verdict, &device->classes) {
        if (verdict->class == class)
            return verdict->truth;
    }
    return TRUTH_NO;
}

bool device_counts_as(const struct device *device, const struct resource *class)
{
    enum truth truth = device_is_of(device, class);
    return truth == TRUTH_YES || truth == TRUTH_UNKNOWN;
}

static void classify(struct stock *stock, struct device *device)
{
    device->serial = ++stock->serials;
    device->classes.count = 0;
    ARRAY_EACH (class, &stock->classes) {
        struct error ignored;
        enum truth truth = device_meets(device, &class->selectors, &ignored);
        if (truth != TRUTH_NO)
            ARRAY_PUSH(&device->classes, {resource_of_device_class(class->name), truth});
    }
}

static void count_device(struct resources *counts, const struct device *device)
{
    ARRAY_EACH (verdict, &device->classes) {
        const struct resource *class = verdict->class;
        if (verdict->truth != TRUTH_ERROR)
            resources_set(counts, class, resources_get(counts, class) + AMOUNT_UNIT);
    }
}

static struct resources count_devices(const struct shelves *shelves)
{
    struct resources counts = {0};
    ARRAY_EACH (shelf, shelves) {
        for (size_t i = 0; (*shelf)->is_current && i < (*shelf)->devices.count; i++)
            count_device(&counts, &(*shelf)->devices.items[i]);
    }
    return counts;
}

/* A NULL node stands for the roaming devices. */
static void recount(struct cluster *cluster, struct node *node)
{
    struct stock *stock = &cluster->stock;
    struct resources counts = count_devices(node ? &node->host->shelves : &stock->roaming);
    ARRAY_EACH (entry, &counts)
        stock->most_epoch += entry->amount > resources_get(&stock->most_on_a_node, entry->resource);
    resources_raise(&stock->most_on_a_node, &counts);
    if (node) {
        nodes_count_devices(&cluster->nodes, node, counts);
        return;
    }
    resources_free(&stock->roaming_counts);
    stock->roaming_counts = counts;
    /* What is worked out from the cluster's size goes by this. */
    cluster->nodes.epoch++;
}

static void classes_changed(struct cluster *cluster)
{
    struct stock *stock = &cluster->stock;
    for (struct shelf *shelf = stock->shelves; shelf; shelf = shelf->hh.next) {
        ARRAY_EACH (device, &shelf->devices)
            classify(stock, device);
    }
    resources_free(&stock->most_on_a_node);
    for (struct node *node = cluster->nodes.by_name; node; node = node->hh.next) {
        if (node->host)
            recount(cluster, node);
    }
    recount(cluster, NULL);
    stock->odd_epoch++;
}

void stock_put_class(struct cluster *cluster, struct device_class *class)
{
    PUT_NAMED(&cluster->stock.classes, class, device_class_free);
    classes_changed(cluster);
}

void stock_remove_class(struct cluster *cluster, const char *name)
{
    REMOVE_NAMED(&cluster->stock.classes, name, device_class_free);
    classes_changed(cluster);
}

const struct device_class *stock_class(const struct stock *stock, const char *name)
{
    const struct device_class *class;
    FIND_NAMED(&stock->classes, name, class);
    return class;
}

static int compare_shelves(const void *left, const void *right)
{
    const struct shelf *a = *(struct shelf *const *)left;
    const struct shelf *b = *(struct shelf *const *)right;
    int by_pool = strcmp(a->pool->key, b->pool->key);
    return by_pool ? by_pool : strcmp(a->slice.name, b->slice.name);
}

static void shelves_add(struct shelves *shelves, struct shelf *shelf)
{
    ARRAY_PUSH(shelves, shelf);
    ARRAY_SORT(shelves, compare_shelves);
}

static void shelves_remove(struct shelves *shelves, const struct shelf *shelf)
{
    size_t index = 0;
    while (shelves->items[index] != shelf)
        index++;
    ARRAY_REMOVE(shelves, index);
}

const char *device_gap(const struct shelf *shelf, const struct device *device)
{
    return shelf->pool->is_complete ? device->info->gap : "a pool that lacks some of its slices";
}

static bool is_odd(const struct shelf *shelf)
{
    ARRAY_EACH (device, &shelf->devices) {
        if (device_gap(shelf, device))
            return true;
    }
    return !shelf->node;
}

static void review_pool(struct cluster *cluster, struct device_pool *pool)
{
    int64_t newest = INT64_MIN;
    int64_t stated = 0;
    int64_t found = 0;
    ARRAY_EACH (shelf, &pool->shelves)
        newest = MAX_OF(newest, (*shelf)->slice.generation);
    ARRAY_EACH (each, &pool->shelves) {
        struct shelf *shelf = *each;
        bool was_current = shelf->is_current;
        shelf->is_current = shelf->slice.generation == newest;
        found += shelf->is_current;
        stated = shelf->is_current ? shelf->slice.slices_in_pool : stated;
        if (shelf->is_current != was_current) {
            recount(cluster, shelf->node);
            cluster->stock.odd_epoch += is_odd(shelf);
        }
    }
    cluster->stock.odd_epoch += pool->is_complete != (found >= stated);
    pool->is_complete = found >= stated;
}

static struct device_pool *pool_obtain(struct stock *stock, const struct device_slice *slice)
{
    char *key = xasprintf("%s/%s", slice->driver, slice->pool);
    struct device_pool *pool;
    HASH_FIND_STR(stock->pools, key, pool);
    if (pool) {
        free(key);
        return pool;
    }
    pool = NEW(struct device_pool);
    *pool = (struct device_pool){.key = key, .is_complete = true};
    HASH_ADD_KEYPTR(hh, stock->pools, key, strlen(key), pool);
    return pool;
}

static void leave_pool(struct cluster *cluster, const struct shelf *shelf)
{
    struct device_pool *pool = shelf->pool;
    shelves_remove(&pool->shelves, shelf);
    review_pool(cluster, pool);
    if (pool->shelves.count)
        return;
    assert(cluster->stock.pools);
    HASH_DEL(cluster->stock.pools, pool);
    ARRAY_FREE(&pool->shelves);
    free(pool->key);
    free(pool);
}

static void leave_node(struct cluster *cluster, struct shelf *shelf)
{
    struct node *node = shelf->node;
    shelves_remove(node ? &node->host->shelves : &cluster->stock.roaming, shelf);
    recount(cluster, node);
    if (node && !node->host->shelves.count) {
        ARRAY_FREE(&node->host->shelves);
        free(node->host);
        node->host = NULL;
    }
    nodes_refer(&cluster->nodes, &shelf->node, NULL);
}

void stock_remove_slice(struct cluster *cluster, const char *name)
{
    struct stock *stock = &cluster->stock;
    struct shelf *shelf;
    HASH_FIND_STR(stock->shelves, name, shelf);
    if (!shelf)
        return;
    stock->odd_epoch += is_odd(shelf);
    HASH_DEL(stock->shelves, shelf);
    leave_node(cluster, shelf);
    leave_pool(cluster, shelf);
    ARRAY_EACH (device, &shelf->devices) {
        tag_release(stock, device->tag);
        ARRAY_FREE(&device->classes);
    }
    ARRAY_FREE(&shelf->devices);
    ARRAY_FREE(&shelf->reach);
    device_slice_free(&shelf->slice);
    free(shelf);
}

static void join_node(struct cluster *cluster, struct shelf *shelf)
{
    nodes_refer(&cluster->nodes, &shelf->node, shelf->slice.node);
    struct node *node = shelf->node;
    if (node && !node->host) {
        node->host = NEW(struct device_host);
        node->host->cluster = cluster;
    }
    shelves_add(node ? &node->host->shelves : &cluster->stock.roaming, shelf);
}

void stock_put_slice(struct cluster *cluster, struct device_slice *slice)
{
    struct stock *stock = &cluster->stock;
    stock_remove_slice(cluster, slice->name);
    struct shelf *shelf = NEW(struct shelf);
    *shelf = (struct shelf){.slice = *slice, .pool = pool_obtain(stock, slice)};
    *slice = (struct device_slice){0};
    HASH_ADD_KEYPTR(hh, stock->shelves, shelf->slice.name, strlen(shelf->slice.name), shelf);
    ARRAY_EACH (info, &shelf->slice.devices) {
        char *path = xasprintf("%s/%s", shelf->pool->key, info->name);
        struct device *device = ARRAY_ADD(&shelf->devices);
        *device = (struct device){info, &shelf->slice, .tag = tag_acquire(stock, path)};
        classify(stock, device);
        free(path);
    }
    join_node(cluster, shelf);
    ARRAY_PUSH(&shelf->pool->shelves, shelf);
    review_pool(cluster, shelf->pool);
}

void stock_free(struct cluster *cluster)
{
    struct stock *stock = &cluster->stock;
    while (stock->shelves)
        stock_remove_slice(cluster, stock->shelves->slice.name);
    FREE_NAMED(&stock->classes, device_class_free);
    ARRAY_FREE(&stock->roaming);
    ARRAY_FREE(&stock->answer.shelves);
    ARRAY_FREE(&stock->spare_ids);
    resources_free(&stock->roaming_counts);
    resources_free(&stock->most_on_a_node);
}

static bool slice_reaches(const struct device_slice *slice, const struct node *node)
{
    return slice->node ? text_equal(slice->node, node->info.name)
                       : node_terms_match(&slice->nodes, &node->info);
}

bool shelf_reaches(struct shelf *shelf, const struct node *node)
{
    if (shelf->node || !shelf->slice.nodes.count || !node->exists)
        return shelf->is_current && slice_reaches(&shelf->slice, node);
    while (shelf->reach.count <= node->id)
        ARRAY_PUSH(&shelf->reach, 0);
    uint64_t *known = &shelf->reach.items[node->id];
    if (*known >> 1 != node->changed_at)
        *known = node->changed_at << 1 | slice_reaches(&shelf->slice, node);
    return shelf->is_current && *known & 1;
}

bool device_reaches(const struct device *device, const struct node *node)
{
    return slice_reaches(device->slice, node);
}

static void add_devices(struct device_list *list, const struct shelves *shelves,
                        const struct node *node)
{
    ARRAY_EACH (shelf, shelves) {
        if (!shelf_reaches(*shelf, node))
            continue;
        ARRAY_EACH (device, &(*shelf)->devices)
            ARRAY_PUSH(list, device);
    }
}

struct device_list devices_in_reach(const struct stock *stock, const struct node *node,
                                    bool roaming_too)
{
    struct device_list list = {0};
    if (node->host)
        add_devices(&list, &node->host->shelves, node);
    if (roaming_too)
        add_devices(&list, &stock->roaming, node);
    return list;
}
