/* A namespace's JobQueue is the sum of its shares in the ClusterQueues that it submits to. */
#include "cli/console.h"
#include "cli/import/model.h"
#include "kube/names.h"

#define OTHER_NODES "Other" /* no flavor has a capital in its name */
#define MEBIBYTE (AMOUNT_UNIT << 20)

/* As the JobQueue's schema has them. */
enum {
    MOST_RESOURCES = 12,
    MOST_POOLS = 32,
    MOST_POOL_LABELS = 16,
    LONGEST_POOL_NAME = 63,
};

struct terms {
    const struct flavor *flavor; /* of a pool */
    struct resources guarantee;
    struct resources limit;
    struct resources unlimited; /* only the names count */
};

struct draft {
    const struct kueue_model *model;
    const char *ns;
    char *name; /* "NAMESPACE/default" */
    struct terms whole;
    ARRAY(struct terms) pools;
    struct resources anywhere; /* the names of those with quota outside the pools */
    amount_t weight;
    size_t cluster_queues;
    size_t strict_queues;
};

#define LOSE(draft, ...) note_loss((draft)->model, "JobQueue", (draft)->name, __VA_ARGS__)

/* The parts add up to the amount, and are round where it is. */
static amount_t part_of(const struct flavor_quota *quota, size_t index, size_t parts)
{
    const struct resource *resource = quota->resource;
    amount_t grain = resource->is_cpu ? 1 : resource->in_bytes ? MEBIBYTE : AMOUNT_UNIT;
    amount_t grains = quota->nominal / grain;
    amount_t own = grains / (amount_t)parts + ((amount_t)index < grains % (amount_t)parts);
    return own * grain + (index ? 0 : quota->nominal % grain);
}

static void add_amount(struct resources *total, const struct resource *resource, amount_t amount)
{
    resources_set(total, resource, MIN_OF(resources_get(total, resource) + amount, AMOUNT_LARGEST));
}

static void add_quota(struct terms *terms, const struct flavor_quota *quota, amount_t guaranteed)
{
    add_amount(&terms->guarantee, quota->resource, guaranteed);
    add_amount(quota->is_unlimited ? &terms->unlimited : &terms->limit, quota->resource,
               quota->most);
}

static size_t count_labels(const struct labels *labels)
{
    size_t count = 0;
    for (struct label label = {0}; labels_next(labels, &label);)
        count++;
    return count;
}

/*
 * NULL if the flavor cannot be a pool. Flavors of the same nodes share one. A node is in the first
 * pool that selects it, so one with more labels goes before one with fewer.
 */
static struct terms *pool_for(struct draft *draft, const struct flavor *flavor)
{
    size_t labels = flavor ? count_labels(&flavor->nodes) : 0;
    if (!labels)
        return NULL;
    size_t place = 0;
    ARRAY_EACH (pool, &draft->pools) {
        if (labels_equal(&pool->flavor->nodes, &flavor->nodes))
            return pool;
        place += count_labels(&pool->flavor->nodes) >= labels;
    }
    if (draft->pools.count + 1 == MOST_POOLS || labels > MOST_POOL_LABELS ||
        strlen(flavor->name) > LONGEST_POOL_NAME) {
        LOSE(draft,
             "spec.pools: the quota of flavor %s counts on any node, since there may be %d pools, "
             "with %d labels and %d characters in a name",
             flavor->name, MOST_POOLS, MOST_POOL_LABELS, LONGEST_POOL_NAME);
        return NULL;
    }
    ARRAY_INSERT(&draft->pools, place, (struct terms){.flavor = flavor});
    return &draft->pools.items[place];
}

static void add_share(struct draft *draft, const struct cluster_queue *queue, size_t index)
{
    size_t parts = queue->namespaces.count;
    ARRAY_EACH (quota, &queue->quotas) {
        if (draft->whole.guarantee.count == MOST_RESOURCES &&
            !resources_has(&draft->whole.guarantee, quota->resource)) {
            LOSE(draft, "spec.limit: %s was left out, since there may be %d resources",
                 quota->resource->name, MOST_RESOURCES);
            continue;
        }
        struct terms *pool = pool_for(draft, find_flavor(draft->model, quota->flavor));
        add_quota(&draft->whole, quota, part_of(quota, index, parts));
        if (pool)
            add_quota(pool, quota, part_of(quota, index, parts));
        else
            resources_set(&draft->anywhere, quota->resource, 0);
    }
    draft->weight += queue->weight / (amount_t)parts;
    draft->cluster_queues++;
    draft->strict_queues += queue->is_strict;
}

static json_t *amount_json(const struct resource_amount *entry)
{
    struct quantity_text quantity = quantity_format(entry->amount, entry->resource->in_bytes);
    bool is_whole = !quantity.text[strspn(quantity.text, "0123456789")];
    return is_whole ? json_integer(strtoll(quantity.text, NULL, 10)) : json_string(quantity.text);
}

/* Sets nothing if nothing is left. */
static void set_amounts(json_t *object, const char *key, const struct resources *amounts,
                        const struct resources *except)
{
    json_t *map = json_object();
    ARRAY_EACH (entry, amounts) {
        if (!except || !resources_has(except, entry->resource))
            json_object_set_new(map, entry->resource->name, amount_json(entry));
    }
    if (json_object_size(map))
        json_object_set(object, key, map);
    json_decref(map);
}

static void set_terms(json_t *object, const struct terms *terms)
{
    set_amounts(object, "guarantee", &terms->guarantee, NULL);
    set_amounts(object, "limit", &terms->limit, &terms->unlimited);
}

static json_t *pool_json(const struct terms *pool)
{
    json_t *selector = json_object();
    for (struct label label = {0}; labels_next(&pool->flavor->nodes, &label);)
        json_object_set_new(selector, label.key, console_string(label.value));
    json_t *object =
        json_pack("{so so}", "name", console_string(pool->flavor->name), "nodeSelector", selector);
    set_terms(object, pool);
    return object;
}

/* Kueue sends pods to their flavor's nodes. A last pool with no room keeps them off the others. */
static void close_other_nodes(const struct draft *draft, json_t *pools)
{
    struct resources none = {0};
    ARRAY_EACH (entry, &draft->whole.guarantee)
        resources_set(&none, entry->resource, 0);
    json_t *rest = json_pack("{ss}", "name", OTHER_NODES);
    set_amounts(rest, "limit", &none, &draft->anywhere);
    if (json_object_get(rest, "limit"))
        json_array_append(pools, rest);
    json_decref(rest);
    resources_free(&none);
}

static bool may_overlap(const struct flavor *a, const struct flavor *b)
{
    for (struct label label = {0}; labels_next(&a->nodes, &label);) {
        const char *other = labels_get(&b->nodes, label.key);
        if (other && !text_equal(other, label.value))
            return false;
    }
    return true;
}

static void set_pools(json_t *spec, const struct draft *draft)
{
    json_t *pools = json_array();
    ARRAY_EACH (pool, &draft->pools) {
        json_array_append_new(pools, pool_json(pool));
        for (const struct terms *earlier = draft->pools.items; earlier < pool; earlier++)
            if (may_overlap(earlier->flavor, pool->flavor))
                LOSE(draft, "spec.pools: a node of both flavors %s and %s counts only in the first",
                     earlier->flavor->name, pool->flavor->name);
    }
    close_other_nodes(draft, pools);
    json_object_set_new(spec, "pools", pools);
}

static void set_weight(json_t *spec, amount_t weight)
{
    weight = MIN_OF(MAX_OF(weight, 1), AMOUNT_LARGEST);
    if (weight % AMOUNT_UNIT)
        json_object_set_new(spec, "weight", json_real((double)weight / (double)AMOUNT_UNIT));
    else if (weight != AMOUNT_UNIT)
        json_object_set_new(spec, "weight", json_integer((json_int_t)(weight / AMOUNT_UNIT)));
}

/* A setting is taken over only if it holds for all that is merged. */
static void set_line(json_t *spec, const struct draft *draft)
{
    size_t queues = 0;
    size_t stopped = 0;
    struct text names = {0};
    ARRAY_EACH (local, &draft->model->local_queues) {
        const struct cluster_queue *queue = find_cluster_queue(draft->model, local->cluster_queue);
        if (queue && text_equal(local->ns, draft->ns)) {
            queues++;
            stopped += local->is_stopped || queue->is_stopped;
            text_separate(&names, ", ");
            text_add(&names, local->name);
        }
    }
    if (queues > 1)
        LOSE(draft, "LocalQueues %s become one line%s", text_string(&names),
             draft->cluster_queues > 1 ? ", with the sum of their quotas" : "");
    text_free(&names);
    if (draft->strict_queues == draft->cluster_queues)
        json_object_set_new(spec, "ordering", json_string("Strict"));
    else if (draft->strict_queues)
        LOSE(draft, "spec.ordering: not Strict, since only some of its queues are StrictFIFO");
    if (stopped == queues)
        json_object_set_new(spec, "paused", json_true());
    else if (stopped)
        LOSE(draft, "spec.paused: not set, since only some of its queues have a stopPolicy");
}

static void terms_free(struct terms *terms)
{
    resources_free(&terms->guarantee);
    resources_free(&terms->limit);
    resources_free(&terms->unlimited);
}

json_t *make_job_queue(const struct kueue_model *model, const char *ns)
{
    struct draft draft = {.model = model, .ns = ns, .name = xasprintf("%s/" JOBQUEUE_NAME, ns)};
    ARRAY_EACH (queue, &model->cluster_queues) {
        for (size_t i = 0; i < queue->namespaces.count; i++)
            if (text_equal(queue->namespaces.items[i], ns))
                add_share(&draft, queue, i);
    }
    json_t *spec = json_object();
    set_terms(spec, &draft.whole);
    if (draft.pools.count)
        set_pools(spec, &draft);
    set_weight(spec, draft.weight);
    set_line(spec, &draft);

    terms_free(&draft.whole);
    ARRAY_EACH (pool, &draft.pools)
        terms_free(pool);
    ARRAY_FREE(&draft.pools);
    resources_free(&draft.anywhere);
    free(draft.name);
    return json_pack("{ss ss s{ss so} so}", "apiVersion", JOBQUEUE_API_VERSION, "kind", "JobQueue",
                     "metadata", "name", JOBQUEUE_NAME, "namespace", console_string(ns), "spec",
                     spec);
}
