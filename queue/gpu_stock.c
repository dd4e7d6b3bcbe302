#include "queue/gpu_stock.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    MODELS_NAMED = 4
};

void gpu_stock_forget(struct gpu_stock *stock)
{
    ARRAY_EACH (model, &stock->models) {
        free(model->name);
        ARRAY_FREE(&model->kinds);
    }
    ARRAY_FREE(&stock->models);
    free(stock->by_node);
    stock->by_node = NULL;
}

/* Takes the name. */
static size_t file_model(struct gpu_stock *stock, char *name)
{
    for (size_t i = 0; i < stock->models.count; i++) {
        if (text_equal(stock->models.items[i].name, name)) {
            free(name);
            return i;
        }
    }
    ARRAY_PUSH(&stock->models, (struct gpu_model){.name = name});
    return stock->models.count - 1;
}

static void file_kind(struct gpu_model *model, const struct gpu_traits *traits)
{
    ARRAY_EACH (kind, &model->kinds) {
        if (gpu_shortfall(kind, traits) == GPU_ATTRIBUTE_COUNT &&
            gpu_shortfall(traits, kind) == GPU_ATTRIBUTE_COUNT)
            return;
    }
    ARRAY_PUSH(&model->kinds, *traits);
}

void gpu_stock_refresh(struct gpu_stock *stock, const struct node_set *nodes,
                       const struct gpu_labels *map)
{
    if (stock->by_node && stock->epoch == nodes->epoch)
        return;
    gpu_stock_forget(stock);
    stock->epoch = nodes->epoch;
    stock->by_node = xcalloc(nodes->id_limit + 1, sizeof *stock->by_node);
    ARRAY_EACH (node, &nodes->sorted) {
        struct node_gpus *own = &stock->by_node[(*node)->id];
        char *name = gpu_labels_read(map, &(*node)->info.labels, &own->traits);
        own->model = file_model(stock, name);
        file_kind(&stock->models.items[own->model], &own->traits);
    }
}

/* Its place in the wish's list, or SIZE_MAX. */
static size_t preference_for(const struct gpu_wish *wish, const struct gpu_model *model)
{
    for (size_t i = 0; i < wish->models.count; i++) {
        if (gpu_model_matches(wish->models.items[i], model->name))
            return i;
    }
    return wish->models.count ? SIZE_MAX : 0;
}

static bool goes_before(const struct gpu_wish *wish, const struct gpu_model *a,
                        const struct gpu_model *b)
{
    if (preference_for(wish, a) != preference_for(wish, b))
        return preference_for(wish, a) < preference_for(wish, b);
    if (a->kinds.items->memory != b->kinds.items->memory)
        return a->kinds.items->memory < b->kinds.items->memory;
    return strcmp(a->name, b->name) < 0;
}

static bool is_enough(const struct gpu_model *model, const struct gpu_wish *wish)
{
    ARRAY_EACH (kind, &model->kinds) {
        if (gpu_shortfall(kind, &wish->least) == GPU_ATTRIBUTE_COUNT)
            return true;
    }
    return false;
}

struct model_list gpu_stock_offers(const struct gpu_stock *stock, const struct gpu_wish *wish)
{
    struct model_list offers = {0};
    const struct gpu_model *models = stock->models.items;
    for (size_t model = 0; model < stock->models.count; model++) {
        if (!is_enough(&models[model], wish) || preference_for(wish, &models[model]) == SIZE_MAX)
            continue;
        size_t place = offers.count;
        while (place && goes_before(wish, &models[model], &models[offers.items[place - 1]]))
            place--;
        ARRAY_INSERT(&offers, place, model);
    }
    return offers;
}

/* With its traits, if the wish asks about any. */
static void describe_model(struct text *text, const struct gpu_model *model,
                           const struct gpu_wish *wish)
{
    struct text traits = {0};
    if (!gpu_wish_is_empty(&(struct gpu_wish){.least = wish->least}))
        gpu_traits_describe(&traits, model->kinds.items);
    text_printf(text, traits.length ? "%s (%s)" : "%s%s", model->name, text_string(&traits));
    text_free(&traits);
}

/* Names those of the wanted models that there are, or else any. */
char *gpu_stock_describe_lack(const struct gpu_stock *stock, const struct gpu_wish *wish)
{
    bool has_wanted = false;
    ARRAY_EACH (model, &stock->models)
        has_wanted |= *model->name && preference_for(wish, model) != SIZE_MAX;
    struct text text = {0};
    text_add(&text, "no node has such GPUs: ");
    gpu_wish_describe(&text, wish);
    size_t count = 0;
    ARRAY_EACH (model, &stock->models) {
        if (!*model->name || (has_wanted && preference_for(wish, model) == SIZE_MAX) ||
            ++count > MODELS_NAMED)
            continue;
        text_add(&text, count == 1 ? "; there are " : ", ");
        describe_model(&text, model, wish);
    }
    if (count > MODELS_NAMED)
        text_printf(&text, " and %zu more", count - MODELS_NAMED);
    else if (!count)
        text_add(&text, "; none has a label that states its GPU model");
    return text_take(&text);
}
