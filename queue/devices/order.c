#include "queue/devices/order.h"

#include <assert.h>

#include "queue/cluster/cluster.h"

enum {
    TRUTH_BITS = 2
};

struct device_order *order_acquire(struct cluster *cluster, struct claim_spec *spec,
                                   const char *shared_as)
{
    char *key = xasprintf("%s %s", shared_as ? shared_as : "", spec->key);
    free(spec->key);
    spec->key = key;
    struct device_order *order;
    HASH_FIND_STR(cluster->claims.orders, key, order);
    if (order) {
        claim_spec_free(spec);
        return order_retain(order);
    }
    order = NEW(struct device_order);
    *order = (struct device_order){.spec = *spec,
                                   .stock = &cluster->stock,
                                   .number = ++cluster->claims.orders_made,
                                   .asks_for_all = claim_spec_asks_for_all(spec),
                                   .matches = xcalloc(spec->options + 1, sizeof *order->matches),
                                   .references = 1};
    *spec = (struct claim_spec){0};
    HASH_ADD_KEYPTR(hh, cluster->claims.orders, key, strlen(key), order);
    return order;
}

struct device_order *order_retain(struct device_order *order)
{
    if (order)
        order->references++;
    return order;
}

void order_release(struct cluster *cluster, struct device_order *order)
{
    if (!order || --order->references)
        return;
    assert(cluster->claims.orders && !order->placed[VIEW_NOW]);
    HASH_DEL(cluster->claims.orders, order);
    for (size_t i = 0; i < order->spec.options; i++)
        ARRAY_FREE(&order->matches[i]);
    free(order->matches);
    resources_free(&order->counted);
    ARRAY_FREE(&order->dealt);
    claim_spec_free(&order->spec);
    free(order);
}

static enum truth evaluate(const struct device_option *option, const struct device *device,
                           struct error *error)
{
    enum truth in_class = device_is_of(device, option->resource);
    if (in_class == TRUTH_NO || in_class == TRUTH_ERROR)
        return in_class;
    enum truth truth = device_meets(device, &option->selectors, error);
    if (truth == TRUTH_ERROR && in_class == TRUTH_UNKNOWN)
        return TRUTH_NO;
    return truth == TRUTH_UNKNOWN ? TRUTH_YES : truth;
}

enum truth order_matches(const struct device_order *order, const struct device_option *option,
                         const struct device *device)
{
    struct error ignored;
    if (!option->selectors.count || device_is_of(device, option->resource) == TRUTH_NO)
        return evaluate(option, device, &ignored);
    struct known_matches *matches = &order->matches[option->index];
    while (matches->count <= device->tag->id)
        ARRAY_PUSH(matches, 0);
    uint64_t *known = &matches->items[device->tag->id];
    if (*known >> TRUTH_BITS != device->serial)
        *known = device->serial << TRUTH_BITS | evaluate(option, device, &ignored);
    return (enum truth)(*known % (1 << TRUTH_BITS));
}

static const struct device_option *option_that_finds(const struct device_order *order,
                                                     const struct device *device, enum truth truth)
{
    ARRAY_EACH (request, &order->spec.requests) {
        ARRAY_EACH (option, request) {
            if (order_matches(order, option, device) == truth)
                return option;
        }
    }
    return NULL;
}

bool order_finds(const struct device_order *order, const struct device *device, enum truth truth)
{
    return option_that_finds(order, device, truth) != NULL;
}

void order_explain_error(const struct device_order *order, const struct device *device,
                         struct error *error)
{
    const struct device_option *option = option_that_finds(order, device, TRUTH_ERROR);
    assert(option);
    const struct device_class *class = stock_class(order->stock, option->class_name);
    if (device_meets(device, &class->selectors, error) != TRUTH_ERROR)
        device_meets(device, &option->selectors, error);
}

bool order_is_plain(const struct device_order *order)
{
    ARRAY_EACH (request, &order->spec.requests) {
        if (request->count != 1 || request->items->selectors.count)
            return false;
    }
    return !order->asks_for_all && !order->spec.constraints.count;
}

void order_add_devices(struct resources *total, const struct device_order *order)
{
    claim_spec_add_devices(total, &order->spec, &order->stock->most_on_a_node);
}
