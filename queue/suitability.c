#include "queue/suitability.h"

#include <stdlib.h>

#include "queue/growth/prospects.h"
#include "queue/roles.h"
#include "queue/slots.h"

/* NVIDIA's own resources all stand for GPUs, or for parts of them. So may any claim. */
static bool role_requests_gpus(const struct role *role)
{
    const struct shape *shape = role_shape(role);
    ARRAY_EACH (asked, &shape->request) {
        if (asked->amount &&
            (asked->resource->is_gpu || text_starts_with(asked->resource->name, "nvidia.com/")))
            return true;
    }
    return shape->claims.count > 0;
}

static bool any_role_requests_gpus(const struct gang *gang)
{
    ARRAY_EACH (role, &gang->roles) {
        if (role_requests_gpus(role))
            return true;
    }
    return false;
}

static bool binds_role(const struct suitability *suitability, size_t role)
{
    return suitability->minds_gpus && (suitability->binds_all_roles ||
                                       role_requests_gpus(&suitability->gang->roles.items[role]));
}

/* A group need not state the model that its nodes will have. */
static bool has_open_model(const struct engine *engine, const struct node *node)
{
    const struct gpu_stock *stock = &engine->gpu_stock;
    return node->is_prospect && !*stock->models.items[stock->by_node[node->id].model].name;
}

/* The node of a member that has GPUs, a bound one if there is any; or NULL. */
static const struct node *find_precedent(const struct suitability *suitability)
{
    const struct node *found = NULL;
    ARRAY_EACH (slot, &suitability->gang->slots) {
        const struct node *node = (*slot)->node;
        if (!node || !node->exists || !binds_role(suitability, (*slot)->role) ||
            has_open_model(suitability->engine, node))
            continue;
        if (slot_is_bound(*slot))
            return node;
        found = found ? found : node;
    }
    return found;
}

/* The nodes that a group has yet to add are taken to be like the one that a member has of it. */
static bool has_model(const struct suitability *suitability, const struct node *node, size_t model)
{
    const struct engine *engine = suitability->engine;
    if (engine->gpu_stock.by_node[node->id].model == model)
        return true;
    const struct node_group *group = prospect_group(engine, node);
    if (!group || !has_open_model(engine, node) || suitability->gang->lifted)
        return false;
    const struct node *precedent = find_precedent(suitability);
    return precedent && engine->gpu_stock.by_node[precedent->id].model == model &&
           labels_include(&precedent->info.labels, &group->selector);
}

static void list_models(struct engine *engine, struct suitability *suitability)
{
    const struct gang *gang = suitability->gang;
    const struct node_set *nodes = &engine->cluster.nodes;
    gpu_stock_refresh(&engine->gpu_stock, nodes, &engine->settings.gpu_labels);
    suitability->binds_all_roles = !any_role_requests_gpus(gang);
    const struct node *precedent = gang->lifted ? NULL : find_precedent(suitability);
    if (precedent)
        ARRAY_PUSH(&suitability->models, engine->gpu_stock.by_node[precedent->id].model);
    else
        suitability->models =
            gpu_stock_offers(&engine->gpu_stock, &rare_options(&gang->workload.options)->gpus);
}

struct suitability suitability_first(struct engine *engine, const struct gang *gang, enum view view,
                                     bool only_present)
{
    struct suitability suitability = {
        .engine = engine,
        .gang = gang,
        .view = view,
        .minds_gpus = !gpu_wish_is_empty(&rare_options(&gang->workload.options)->gpus),
        .only_present = only_present || gang->progress.phase == PHASE_RUNNING,
    };
    if (suitability.minds_gpus)
        list_models(engine, &suitability);
    return suitability;
}

/* Once it may have been resumed, it is too late to wait for nodes that a request would bring. */
static bool may_take_way(const struct suitability *suitability, const struct node_group *group)
{
    if (!gang_is_admitted(suitability->gang))
        return true;
    const struct node_group *taken = prospects_way_of(suitability->engine, suitability->gang);
    return taken ? node_groups_go_together(taken, group) : !group->provisioning_class;
}

static bool next_way(struct suitability *suitability)
{
    const struct node_groups *groups = &suitability->engine->settings.node_groups;
    ARRAY_EACH (group, groups) {
        if (suitability->only_present || (suitability->way && group <= suitability->way) ||
            !may_take_way(suitability, group))
            continue;
        const struct node_group *first_alike = groups->items;
        while (!node_groups_go_together(first_alike, group))
            first_alike++;
        if (first_alike == group) {
            suitability->way = group;
            return true;
        }
    }
    return false;
}

bool suitability_next(struct suitability *suitability)
{
    if (++suitability->chosen < suitability->models.count)
        return true;
    suitability->chosen = 0;
    return next_way(suitability);
}

void suitability_rewind(struct suitability *suitability)
{
    suitability->chosen = 0;
    suitability->way = NULL;
}

void suitability_widen(struct suitability *suitability)
{
    suitability_rewind(suitability);
    next_way(suitability);
}

void suitability_free(struct suitability *suitability)
{
    ARRAY_FREE(&suitability->models);
}

bool suitability_narrows(const struct suitability *suitability)
{
    return suitability->minds_gpus || suitability->engine->prospects.groups.count ||
           opinions_apply(&suitability->gang->opinions);
}

static const char *refuse_prospect(const struct suitability *suitability, const struct node *node)
{
    const struct node_group *group = prospect_group(suitability->engine, node);
    if (!group || !suitability->way || !node_groups_go_together(suitability->way, group))
        return "yet to be added, and not for this job";
    /* Pods that call for nodes themselves cannot be told to share one that has no name yet. */
    if (!group->provisioning_class &&
        text_equal(rare_options(&suitability->gang->workload.options)->topology.required,
                   HOSTNAME_LABEL))
        return "yet to be added, and without a host name";
    if (suitability->view == VIEW_NOW && !gang_is_admitted(suitability->gang) &&
        prospect_is_resting(suitability->engine, node))
        return "yet to be added, by an autoscaler that has just failed";
    return NULL;
}

static const char *refuse_traits(const struct suitability *suitability, const struct node *node)
{
    static const char *const causes[GPU_ATTRIBUTE_COUNT + 1] = {
        [GPU_MEMORY] = "with too little GPU memory",
        [GPU_CAPABILITY] = "with too low a compute capability",
        [GPU_DRIVER] = "with too old a driver",
        [GPU_ECC] = "without ECC",
    };
    return causes[gpu_shortfall(&suitability->engine->gpu_stock.by_node[node->id].traits,
                                &rare_options(&suitability->gang->workload.options)->gpus.least)];
}

const char *suitability_refusal(const struct suitability *suitability, size_t role,
                                const struct node *node)
{
    const char *cause = NULL;
    if (binds_role(suitability, role)) {
        cause = refuse_traits(suitability, node);
        if (!cause &&
            (!suitability->models.count ||
             !has_model(suitability, node, suitability->models.items[suitability->chosen])))
            cause = "with another GPU model";
    }
    if (cause)
        return cause;
    if (node->is_prospect)
        return refuse_prospect(suitability, node);
    return opinions_allow(suitability->gang, role, node, suitability->view)
               ? NULL
               : "refused by a scheduler extender";
}

bool suitability_ever_allows(const struct suitability *suitability, size_t role,
                             const struct node *node)
{
    if (!node->is_prospect && !opinions_allow(suitability->gang, role, node, suitability->view))
        return false;
    if (!binds_role(suitability, role))
        return true;
    ARRAY_EACH (model, &suitability->models) {
        if (has_model(suitability, node, *model))
            return !refuse_traits(suitability, node);
    }
    return false;
}

static void add_models(struct text *text, const struct suitability *suitability, const char *why)
{
    const struct gpu_stock *stock = &suitability->engine->gpu_stock;
    const struct model_list *models = &suitability->models;
    const char *best = stock->models.items[models->items[0]].name;
    text_printf(text, "%s%s%s%s", *best ? "on " : "", best, *best ? ": " : "", why);
    if (models->count == 2)
        text_printf(text, "; nor can it have %s", stock->models.items[models->items[1]].name);
    else if (models->count > 2)
        text_printf(text, "; nor can it have any of %zu other models", models->count - 1);
}

char *suitability_explain(const struct suitability *suitability, char *why)
{
    const struct engine *engine = suitability->engine;
    if (suitability->minds_gpus && !suitability->models.count) {
        free(why);
        return gpu_stock_describe_lack(&engine->gpu_stock,
                                       &rare_options(&suitability->gang->workload.options)->gpus);
    }
    struct text text = {0};
    if (suitability->minds_gpus)
        add_models(&text, suitability, why);
    else
        text_add(&text, why);
    char *refusals = opinions_describe_refusals(suitability->gang);
    if (refusals)
        text_printf(&text, "; %s", refusals);
    free(refusals);
    size_t prospects = prospects_count(engine);
    if (prospects)
        text_printf(&text, "; this counts %zu node%s that an autoscaler may add", prospects,
                    text_plural(prospects));
    free(why);
    return text_take(&text);
}

void suitability_key(struct text *key, const struct gang *gang)
{
    gpu_wish_describe(key, &rare_options(&gang->workload.options)->gpus);
    opinions_add_key(key, gang);
}

static void require_same_gpus(const struct engine *engine, const struct slot *slot,
                              struct selector *selector)
{
    const struct gpu_labels *map = &engine->settings.gpu_labels;
    for (enum gpu_attribute attribute = 0; attribute < GPU_ATTRIBUTE_COUNT; attribute++) {
        if (attribute != GPU_MODEL &&
            !gpu_traits_name(&rare_options(&slot->gang->workload.options)->gpus.least, attribute))
            continue;
        struct selector found = gpu_labels_find(map, attribute, &slot->node->info.labels);
        if (!found.count && !slot->node->is_prospect)
            gpu_labels_require_absent(map, attribute, selector);
        ARRAY_EACH (requirement, &found)
            ARRAY_PUSH(selector, *requirement);
        ARRAY_FREE(&found);
    }
}

struct selector suitability_confinement(const struct engine *engine, const struct slot *slot)
{
    const struct gang *gang = slot->gang;
    const struct node *node = slot->node;
    struct selector selector = {0};
    const char *key = rare_options(&gang->workload.options)->topology.required;
    const char *domain = key ? labels_get(&node->info.labels, key) : NULL;
    if (domain && !(node->is_prospect && text_equal(key, HOSTNAME_LABEL)))
        selector_require(&selector, (struct label){key, domain});
    if (!gpu_wish_is_empty(&rare_options(&gang->workload.options)->gpus) &&
        (role_requests_gpus(&gang->roles.items[slot->role]) || !any_role_requests_gpus(gang)))
        require_same_gpus(engine, slot, &selector);
    const struct node_group *group = prospect_group(engine, node);
    for (struct label label = {0}; group && labels_next(&group->selector, &label);)
        selector_require(&selector, label);
    return selector;
}
