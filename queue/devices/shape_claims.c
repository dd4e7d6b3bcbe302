#include "queue/devices/shape_claims.h"

#include <inttypes.h>

void shape_claims_add_key(struct text *key, const struct cluster *cluster, const char *ns,
                          const struct pod_spec *spec, const struct claimant *claimant)
{
    ARRAY_EACH (entry, &spec->claims) {
        const struct device_order *order = claims_order_for(&cluster->claims, ns, entry, claimant);
        text_printf(key, "%" PRIu64 ":%" PRIu64 ",", order ? order->number : 0,
                    order && order->asks_for_all ? cluster->stock.most_epoch : 0);
    }
}

void shape_claims_resolve(struct cluster *cluster, struct shape *shape,
                          const struct claimant *claimant)
{
    ARRAY_EACH (entry, &shape->spec->claims) {
        struct device_order *order =
            order_retain(claims_order_for(&cluster->claims, shape->space->name, entry, claimant));
        ARRAY_PUSH(&shape->claims, {entry, order});
        if (order && entry->is_template) {
            order_add_devices(&shape->request, order);
            claim_spec_add_quota_cost(&shape->quota_cost, &order->spec);
        }
    }
    cluster->claims.shapes += shape->claims.count > 0;
}

void shape_claims_release(struct cluster *cluster, struct shape *shape)
{
    if (cluster->stock.answer.shape == shape)
        cluster->stock.answer.shape = NULL;
    cluster->claims.shapes -= shape->claims.count > 0;
    ARRAY_EACH (claim, &shape->claims)
        order_release(cluster, claim->order);
    ARRAY_FREE(&shape->claims);
}

bool shape_may_take(const struct shape *shape, const struct device *device)
{
    ARRAY_EACH (claim, &shape->claims) {
        if (claim->order && order_finds(claim->order, device, TRUTH_YES))
            return true;
    }
    return false;
}

static bool may_roam(const struct stock *stock, const struct shape *shape)
{
    ARRAY_EACH (shelf, &stock->roaming) {
        ARRAY_EACH (device, &(*shelf)->devices) {
            if ((*shelf)->is_current && shape_may_take(shape, device))
                return true;
        }
    }
    return false;
}

/* The first about some device that the shape may take, or NULL. */
static const char *find_device_gap(const struct stock *stock, const struct shape *shape)
{
    for (const struct shelf *shelf = stock->shelves; shelf; shelf = shelf->hh.next) {
        ARRAY_EACH (device, &shelf->devices) {
            if (shelf->is_current && device_gap(shelf, device) && shape_may_take(shape, device))
                return device_gap(shelf, device);
        }
    }
    return NULL;
}

static void check_counts(struct resources *checked, const struct claim_spec *spec)
{
    ARRAY_EACH (request, &spec->requests) {
        const struct device_option *only = request->count == 1 ? request->items : NULL;
        if (only && only->count && !only->is_admin)
            resources_set(checked, only->resource,
                          resources_get(checked, only->resource) + only->count * AMOUNT_UNIT);
    }
}

void shape_claims_assess(const struct cluster *cluster, struct shape *shape)
{
    struct shape_claims *claims = &shape->claims;
    claims->is_checked =
        claims->count && !cluster->stock.is_unseen && shape_obeys(shape, PLUGIN_DYNAMIC_RESOURCES);
    claims->roams = claims->is_checked && may_roam(&cluster->stock, shape);
    claims->device_gap = claims->is_checked ? find_device_gap(&cluster->stock, shape) : NULL;
    if (!claims->is_checked || claims->roams || claims->device_gap)
        return;
    ARRAY_EACH (claim, claims) {
        if (claim->order && claim->entry->is_template)
            check_counts(&shape->checked, &claim->order->spec);
    }
}

static const char *selectors_gap(const struct device_selectors *selectors)
{
    ARRAY_EACH (selector, selectors) {
        if (expression_gap(*selector))
            return expression_gap(*selector);
    }
    return NULL;
}

static void list_first_gap(struct text *text, const struct stock *stock,
                           const struct shape_claim *claim)
{
    ARRAY_EACH (request, &claim->order->spec.requests) {
        ARRAY_EACH (option, request) {
            const struct device_class *class = stock_class(stock, option->class_name);
            const char *own = selectors_gap(&option->selectors);
            const char *gap = own || !class ? own : selectors_gap(&class->selectors);
            if (!gap)
                continue;
            text_separate(text, "; ");
            text_printf(text, "a selector of %s \"%s\", which has %s",
                        own ? "resource claim" : "DeviceClass",
                        own ? claim->entry->name : option->class_name, gap);
            return;
        }
    }
}

static void list(struct text *text, const char *what)
{
    if (!what)
        return;
    text_separate(text, "; ");
    text_add(text, what);
}

void shape_claims_list_unverified(struct text *text, const struct cluster *cluster,
                                  const struct shape *shape)
{
    if (shape->claims.count && cluster->stock.is_unseen)
        list(text, "resource claims, as the devices in resource.k8s.io/v1 were not read");
    if (!shape->claims.is_checked)
        return;
    ARRAY_EACH (claim, &shape->claims) {
        if (!claim->order)
            continue;
        list_first_gap(text, &cluster->stock, claim);
        list(text, claim->order->spec.gap);
    }
    list(text, shape->claims.device_gap);
    if (shape->claims.is_too_hard)
        list(text, "resource claims that have too many ways to combine devices");
}

bool shape_shares_a_claim(const struct shape *shape)
{
    ARRAY_EACH (claim, &shape->claims) {
        if (!claim->entry->is_template)
            return true;
    }
    return false;
}

bool shape_claims_are_plain(const struct shape *shape)
{
    ARRAY_EACH (claim, &shape->claims) {
        if (claim->order && !order_is_plain(claim->order))
            return false;
    }
    return !shape->claims.roams && !shape->claims.device_gap && !shape_shares_a_claim(shape);
}

static bool is_first_sight(struct shared_claims *seen, const struct shape_claim *claim)
{
    if (!claim->order || claim->entry->is_template)
        return false;
    ARRAY_EACH (known, seen) {
        if (*known == claim->order)
            return false;
    }
    ARRAY_PUSH(seen, claim->order);
    return true;
}

void shared_claims_add(struct resources *total, const struct shape *shape,
                       struct shared_claims *seen)
{
    ARRAY_EACH (claim, &shape->claims) {
        if (is_first_sight(seen, claim))
            order_add_devices(total, claim->order);
    }
}

void shared_claims_add_new(struct resources *total, const struct shape *shape, enum view view,
                           struct shared_claims *seen)
{
    ARRAY_EACH (claim, &shape->claims) {
        if (is_first_sight(seen, claim) && !claim->order->placed[view])
            order_add_devices(total, claim->order);
    }
}

/* The first of its pods to come brings the claim into its namespace's use; the last takes it out.
 */
static void count_shared(struct device_order *order, const struct charge_terms *terms, int32_t sign)
{
    if (!order->placed[VIEW_NOW]) {
        order->counted.count = 0;
        order_add_devices(&order->counted, order);
    }
    for (enum view view = 0; view < VIEW_COUNT && counts_in_view(terms, view); view++) {
        order->placed[view] += sign;
        if (order->placed[view] == (sign > 0))
            resources_add(&terms->shape->space->held[view], &order->counted, sign);
    }
}

void shape_claims_count(const struct charge_terms *terms, int32_t sign)
{
    for (enum view view = 0; terms->claimant && view < VIEW_COUNT; view++)
        terms->claimant->placed[view] += counts_in_view(terms, view) ? sign : 0;
    ARRAY_EACH (claim, &terms->shape->claims) {
        if (claim->order && !claim->entry->is_template && !terms->room)
            count_shared(claim->order, terms, sign);
    }
}
