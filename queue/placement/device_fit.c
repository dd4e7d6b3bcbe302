/* A pod's resource claims must exist, and the node must have devices for them, and free ones. */
#include "queue/cluster/assessment.h"
#include "queue/devices/deal.h"
#include "queue/placement/filter.h"

static const char *missing_class(const struct stock *stock, const struct claim_spec *spec)
{
    ARRAY_EACH (request, &spec->requests) {
        ARRAY_EACH (option, request) {
            if (!stock_class(stock, option->class_name))
                return option->class_name;
        }
    }
    return NULL;
}

static bool describe_fault(struct text *text, const struct stock *stock,
                           const struct shape_claim *claim)
{
    const struct device_order *order = claim->order;
    const char *kind = claim->entry->is_template ? "ResourceClaimTemplate" : "ResourceClaim";
    const char *class = order ? missing_class(stock, &order->spec) : NULL;
    if (!order)
        text_printf(text, "%s \"%s\" does not exist", kind, claim->entry->source);
    else if (order->claim && order->claim->info.deleting)
        text_printf(text, "%s \"%s\" is being deleted", kind, claim->entry->source);
    else if (class)
        text_printf(text, "DeviceClass \"%s\" does not exist", class);
    else
        return false;
    return true;
}

static bool diagnose_claims(struct text *text, const struct fit_query *query)
{
    ARRAY_EACH (claim, &query->shape->claims) {
        if (query->shape->claims.is_checked && describe_fault(text, &query->cluster->stock, claim))
            return true;
    }
    return false;
}

static bool claims_are_usable(const struct fit_query *query, const struct node *node)
{
    (void)node;
    struct text fault = {0};
    bool is_faulty = diagnose_claims(&fault, query);
    text_free(&fault);
    return !is_faulty;
}

/* The scheduler gives up on the pod if it comes to such a device before it has enough. */
static const struct device *failing_device(const struct fit_query *query,
                                           const struct device_order *order,
                                           const struct node *node)
{
    const struct device *failing = NULL;
    struct device_list devices = devices_in_reach(&query->cluster->stock, node, true);
    for (size_t i = 0; !failing && i < devices.count; i++)
        failing = order_finds(order, devices.items[i], TRUTH_ERROR) ? devices.items[i] : NULL;
    ARRAY_FREE(&devices);
    return failing;
}

/* A named claim that is allocated has no more need of its selectors. */
static bool awaits_devices(const struct shape *shape, const struct device_order *order)
{
    return shape->claims.is_checked && order && !(order->claim && order->claim->info.is_allocated);
}

static const char *unsupplied(const struct fit_query *query, const struct node *node)
{
    const struct shape *shape = query->shape;
    ARRAY_EACH (claim, &shape->claims) {
        if (awaits_devices(shape, claim->order) &&
            (failing_device(query, claim->order, node) ||
             !deal_on_empty_node(claim->order, node, shape->claims.roams)))
            return claim->entry->name;
    }
    return NULL;
}

static bool has_devices(const struct fit_query *query, const struct node *node)
{
    return !unsupplied(query, node);
}

static bool diagnose_selectors(struct text *text, const struct fit_query *query)
{
    ARRAY_EACH (claim, &query->shape->claims) {
        ARRAY_EACH (node, &query->cluster->nodes.sorted) {
            const struct device *device = awaits_devices(query->shape, claim->order)
                                              ? failing_device(query, claim->order, *node)
                                              : NULL;
            if (!device)
                continue;
            struct error error;
            order_explain_error(claim->order, device, &error);
            text_printf(text, "a selector of resource claim \"%s\" fails on device %s: %s",
                        claim->entry->name, device->tag->path, error.text);
            return true;
        }
    }
    return false;
}

static bool minds_pods(const struct fit_query *query)
{
    return query->shape->claims.is_checked;
}

static bool has_free_devices(const struct fit_query *query, const struct node *node)
{
    struct shape *shape = query->shape;
    if (!shape->claims.is_checked)
        return true;
    enum allocation outcome = deal_one_more(query->cluster, shape, node, query->view);
    if (outcome == ALLOCATION_TOO_HARD && !shape->claims.is_too_hard) {
        shape->claims.is_too_hard = true;
        shape_list_unverified(query->cluster, shape);
    }
    return outcome != ALLOCATION_IMPOSSIBLE;
}

const struct filter filter_resource_claims = {
    .cause = "kept waiting by a resource claim",
    .scope = FILTER_FIXED,
    .plugin = PLUGIN_DYNAMIC_RESOURCES,
    .allows = claims_are_usable,
    .diagnose = diagnose_claims,
};

const struct filter filter_device_supply = {
    .cause = "without the devices for claim",
    .scope = FILTER_FIXED,
    .plugin = PLUGIN_DYNAMIC_RESOURCES,
    .allows = has_devices,
    .culprit = unsupplied,
    .diagnose = diagnose_selectors,
};

const struct filter filter_free_devices = {
    .cause = "without a free set of devices that would do",
    .scope = FILTER_CHANGING,
    .plugin = PLUGIN_DYNAMIC_RESOURCES,
    .allows = has_free_devices,
    .minds_pods = minds_pods,
};
