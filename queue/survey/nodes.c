#include <utlist.h>

#include "queue/fit.h"
#include "queue/line.h"
#include "queue/share/account.h"
#include "queue/slots.h"
#include "queue/standing.h"
#include "queue/survey/parts.h"

enum {
    MOST_HOLDERS = 8
};

/* The survey's nodes are in the order of the engine's, and `by_id` leads from one to the other. */
struct node_index {
    const struct engine *engine;
    struct node_survey **by_id;
};

static struct node_survey *entry_of(const struct node_index *index, const struct node *node)
{
    return node && node->exists ? index->by_id[node->id] : NULL;
}

static struct node_holder *find_holder(const struct node_survey *entry, const char *ns,
                                       bool outside)
{
    ARRAY_EACH (holder, &entry->holders) {
        if (holder->outside == outside && text_equal(holder->ns, ns))
            return holder;
    }
    return NULL;
}

static void add_holders(struct node_survey *entry, const struct node *node)
{
    const struct charge *charge;
    DL_FOREACH (node->charges, charge) {
        const struct charge_terms *terms = &charge->terms;
        amount_t gpus = gpus_among(terms->room ? terms->room : &terms->shape->request);
        if (terms->standing && !gpus)
            continue;
        const char *ns = terms->shape->space->name;
        struct node_holder *holder = find_holder(entry, ns, terms->standing);
        if (!holder) {
            holder = ARRAY_ADD(&entry->holders);
            *holder = (struct node_holder){.ns = xstrdup(ns), .outside = terms->standing};
        }
        holder->gpus += gpus;
    }
}

/* As gangs are matched against it, or else by any well-known label. May be NULL. */
static char *model_of(const struct engine *engine, const struct node_info *node)
{
    struct gpu_traits traits;
    char *model = gpu_labels_read(&engine->settings.gpu_labels, &node->labels, &traits);
    if (!*model)
        replace_string(&model, gpu_model_named_by(&node->labels));
    return model;
}

static struct node_survey describe_node(const struct engine *engine, const struct node *node)
{
    const struct node_info *info = &node->info;
    struct node_survey entry = {.name = xstrdup(info->name),
                                .model = model_of(engine, info),
                                .health = info->cordoned ? NODE_CORDONED : NODE_UP,
                                .gpus.total = gpus_among(&info->allocatable),
                                .maintenance_start = info->maintenance_start,
                                .maintenance_end = info->maintenance_end};
    if (!info->ready)
        entry.health = NODE_NOT_READY;
    amount_t unused = 0;
    ARRAY_EACH (has, &info->allocatable) {
        if (has->resource->is_gpu)
            unused += MAX_OF(node_free(node, has->resource, VIEW_NOW), 0);
    }
    entry.gpus.in_use = entry.gpus.total - unused;
    if (entry.health == NODE_UP)
        entry.gpus.free = unused;
    else
        entry.gpus.down = unused;
    add_holders(&entry, node);
    return entry;
}

/* A holder's `until` may be INSTANT_NEVER from here until tidy_holders. */
static void note_end(const struct node_index *index, const struct gang *gang)
{
    instant_t end = gang_end_if_started(gang, gang->progress.admitted);
    ARRAY_EACH (slot, &gang->slots) {
        const struct node_survey *entry = entry_of(index, (*slot)->node);
        struct node_holder *holder =
            entry ? find_holder(entry, gang->line->space->name, false) : NULL;
        if (holder)
            holder->until = MAX_OF(holder->until, end);
    }
}

static amount_t gpus_to_start(struct gang *gang)
{
    struct ask ask = ask_to_start(gang);
    amount_t gpus = 0;
    ARRAY_EACH (need, &ask.members)
        gpus += gpus_among(&need->shape->request) * need->count;
    ask_free(&ask);
    return gpus;
}

/* The outlook says which nodes, but not how much of each, so the gang is spread evenly. */
static void note_reservation(const struct node_index *index, struct gang *gang)
{
    const struct outlook *outlook = current_outlook(index->engine, gang);
    if (!outlook || !outlook->reserved_nodes.count)
        return;
    amount_t places = (amount_t)outlook->reserved_nodes.count;
    amount_t each = (gpus_to_start(gang) / AMOUNT_UNIT + places - 1) / places * AMOUNT_UNIT;
    ARRAY_EACH (name, &outlook->reserved_nodes) {
        struct node_survey *entry =
            entry_of(index, nodes_find(&index->engine->cluster.nodes, *name));
        if (!entry)
            continue;
        amount_t kept = MIN_OF(each, entry->gpus.free);
        entry->gpus.free -= kept;
        entry->gpus.reserved += kept;
        if (!entry->reserved_for || !outlook->senior_ns)
            replace_string(&entry->reserved_for, gang->line->space->name);
    }
}

static void note_gangs(const struct node_index *index)
{
    for (const struct line *line = index->engine->lines; line; line = line->hh.next) {
        const struct gang *gang;
        DL_FOREACH (line->others, gang)
            note_end(index, gang);
        ARRAY_EACH (waiting, &line->waiting)
            note_reservation(index, *waiting);
    }
}

static int compare_holders(const void *left, const void *right)
{
    const struct node_holder *a = left;
    const struct node_holder *b = right;
    if (a->gpus != b->gpus)
        return a->gpus > b->gpus ? -1 : 1;
    int order = strcmp(a->ns, b->ns);
    return order ? order : a->outside - b->outside;
}

static void tidy_holders(struct node_survey *entry)
{
    ARRAY_EACH (holder, &entry->holders)
        holder->until = holder->until == INSTANT_NEVER ? 0 : holder->until;
    ARRAY_SORT(&entry->holders, compare_holders);
    while (entry->holders.count > MOST_HOLDERS) {
        struct node_holder *last = &entry->holders.items[--entry->holders.count];
        struct node_holder *rest = last - 1;
        rest->gpus += last->gpus;
        rest->until = rest->until && last->until ? MAX_OF(rest->until, last->until) : 0;
        rest->outside &= last->outside;
        replace_string(&rest->ns, NULL);
        free(last->ns);
    }
}

/* One namespace's definition of a pool. */
struct pool_source {
    const struct account *account;
    const struct pool *pool;
};

struct pool_sources {
    ARRAY_FIELDS(struct pool_source);
};

static bool has_pool(const struct pool_sources *sources, const struct pool *pool)
{
    ARRAY_EACH (source, sources) {
        if (text_equal(source->pool->name, pool->name) &&
            labels_equal(&source->pool->node_selector, &pool->node_selector))
            return true;
    }
    return false;
}

static int compare_sources(const void *left, const void *right)
{
    const struct pool_source *a = left;
    const struct pool_source *b = right;
    int order = strcmp(a->pool->name, b->pool->name);
    return order ? order : strcmp(a->account->space->name, b->account->space->name);
}

static struct pool_survey describe_pool(const struct node_index *index,
                                        const struct pool_source *source)
{
    struct pool_survey pool = {.name = xstrdup(source->pool->name)};
    size_t number = (size_t)(source->pool - source->account->policy.pools.items);
    ARRAY_EACH (node, &index->engine->cluster.nodes.sorted) {
        if ((*node)->is_prospect || account_pool_of(source->account, *node) != number)
            continue;
        struct node_survey *entry = index->by_id[(*node)->id];
        pool.nodes++;
        gpu_counts_add(&pool.gpus, &entry->gpus);
        if (!strings_contain(&entry->pools, pool.name))
            strings_add(&entry->pools, pool.name);
    }
    return pool;
}

static void add_pools(const struct node_index *index, struct survey *survey)
{
    struct pool_sources sources = {0};
    for (const struct account *account = index->engine->accounts; account;
         account = account->hh.next) {
        ARRAY_EACH (pool, &account->policy.pools) {
            if (!has_pool(&sources, pool))
                ARRAY_PUSH(&sources, (struct pool_source){account, pool});
        }
    }
    ARRAY_SORT(&sources, compare_sources);
    ARRAY_EACH (source, &sources)
        ARRAY_PUSH(&survey->pools, describe_pool(index, source));
    ARRAY_FREE(&sources);
}

void survey_add_nodes(const struct engine *engine, struct survey *survey)
{
    const struct node_set *nodes = &engine->cluster.nodes;
    struct node_index index = {engine, xcalloc(nodes->id_limit + 1, sizeof(struct node_survey *))};
    ARRAY_EACH (node, &nodes->sorted) {
        if (!(*node)->is_prospect)
            ARRAY_PUSH(&survey->nodes, describe_node(engine, *node));
    }
    struct node_survey *next = survey->nodes.items;
    ARRAY_EACH (node, &nodes->sorted)
        index.by_id[(*node)->id] = (*node)->is_prospect ? NULL : next++;
    note_gangs(&index);
    ARRAY_EACH (entry, &survey->nodes) {
        tidy_holders(entry);
        gpu_counts_add(&survey->gpus, &entry->gpus);
    }
    add_pools(&index, survey);
    free(index.by_id);
}
