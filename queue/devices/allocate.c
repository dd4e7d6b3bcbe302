/*
 * The scheduler tries every order of every set. Sets in rising order give the same first answer,
 * and a device that no order can tell from one that has just failed need not be tried either.
 */
#include "queue/devices/allocate.h"

enum {
    MOST_STEPS = 4000 /* which also bounds the depth of the recursion */
};

struct hunt {
    struct offers *offers;
    const struct order_list *orders;
    size_t steps_left;
};

/* How far one order has come. */
struct progress {
    size_t order;
    size_t request;
    uint32_t devices;
    const struct fact **agreed; /* by constraint; NULL until a device has set the value */
};

static const struct device_order *order_of(const struct hunt *hunt, const struct progress *at)
{
    return hunt->orders->items[at->order];
}

static const struct fact *fact_for(const struct device_constraint *constraint,
                                   const struct device *device)
{
    return facts_find(&device->info->facts, constraint->domain, constraint->name, false);
}

/* On failure, `fresh` still has a bit for each value that it has set. */
static bool agree(const struct claim_spec *spec, const struct device_option *option,
                  const struct device *device, const struct fact **agreed, uint32_t *fresh)
{
    for (size_t i = 0; i < spec->constraints.count; i++) {
        if (!(option->constraints >> i & 1))
            continue;
        const struct fact *fact = fact_for(&spec->constraints.items[i], device);
        if (!fact)
            return false;
        if (!agreed[i]) {
            agreed[i] = fact;
            *fresh |= UINT32_C(1) << i;
        }
        if (fact->type != agreed[i]->type || fact->number != agreed[i]->number ||
            !text_equal(fact->text, agreed[i]->text))
            return false;
    }
    return true;
}

static uint64_t absorb(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static uint64_t absorb_order(uint64_t hash, const struct device_order *order,
                             const struct device *device)
{
    ARRAY_EACH (request, &order->spec.requests) {
        ARRAY_EACH (option, request)
            hash = absorb(hash, order_matches(order, option, device));
    }
    ARRAY_EACH (constraint, &order->spec.constraints) {
        const struct fact *fact = fact_for(constraint, device);
        hash = absorb(hash, fact ? fact->type + 1 : 0);
        if (fact)
            hash = fact->text ? text_hash(hash, fact->text) : absorb(hash, (uint64_t)fact->number);
    }
    return hash;
}

static uint64_t likeness_of(const struct hunt *hunt, const struct device *device)
{
    uint64_t hash = absorb(TEXT_HASH_START, device->info->is_shareable);
    ARRAY_EACH (order, hunt->orders)
        hash = absorb_order(hash, *order, device);
    return hash;
}

struct failures {
    ARRAY_FIELDS(uint64_t);
};

static bool is_like_a_failure(const struct hunt *hunt, const struct failures *failures,
                              const struct device *device)
{
    uint64_t likeness = failures->count ? likeness_of(hunt, device) : 0;
    ARRAY_EACH (failure, failures) {
        if (*failure == likeness)
            return true;
    }
    return false;
}

/* What is left to find for one option. */
struct errand {
    const struct device_option *option;
    uint32_t left;
    size_t from; /* the first offer that may be used */
};

static bool meet_request(struct hunt *hunt, struct progress at);
static bool run_errand(struct hunt *hunt, struct progress at, struct errand errand);

static bool try_offer(struct hunt *hunt, struct progress at, struct errand errand, size_t index)
{
    struct offer *offer = &hunt->offers->items[index];
    struct offer before = *offer;
    if (!errand.option->is_admin) {
        offer->is_taken = !offer->device->info->is_shareable;
        offer->taker = at.order + 1;
    }
    uint32_t fresh = 0;
    if (agree(&order_of(hunt, &at)->spec, errand.option, offer->device, at.agreed, &fresh) &&
        run_errand(hunt, at, (struct errand){errand.option, errand.left - 1, index + 1}))
        return true;
    *offer = before;
    for (size_t i = 0; i < MOST_CONSTRAINTS; i++)
        at.agreed[i] = fresh >> i & 1 ? NULL : at.agreed[i];
    return false;
}

static bool run_errand(struct hunt *hunt, struct progress at, struct errand errand)
{
    if (!errand.left) {
        at.request++;
        return meet_request(hunt, at);
    }
    struct failures failures = {0};
    bool done = false;
    for (size_t i = errand.from; !done && hunt->steps_left && i < hunt->offers->count; i++) {
        const struct offer *offer = &hunt->offers->items[i];
        if ((offer->is_taken && !errand.option->is_admin) ||
            order_matches(order_of(hunt, &at), errand.option, offer->device) != TRUTH_YES ||
            is_like_a_failure(hunt, &failures, offer->device))
            continue;
        hunt->steps_left--;
        done = try_offer(hunt, at, errand, i);
        if (!done)
            ARRAY_PUSH(&failures, likeness_of(hunt, offer->device));
    }
    ARRAY_FREE(&failures);
    return done;
}

/* How many devices the option takes, or 0 if too few are free. */
static uint32_t devices_for(const struct hunt *hunt, const struct device_order *order,
                            const struct device_option *option)
{
    uint32_t matching = 0;
    uint32_t unused = 0;
    ARRAY_EACH (offer, hunt->offers) {
        bool is_free = !offer->is_taken || option->is_admin;
        if ((!is_free && option->count) || order_matches(order, option, offer->device) != TRUTH_YES)
            continue;
        matching++;
        unused += is_free;
        if (option->count && unused == option->count)
            return unused;
    }
    return !option->count && unused == matching ? unused : 0;
}

static bool meet_order(struct hunt *hunt, size_t order)
{
    const struct fact *agreed[MOST_CONSTRAINTS] = {0};
    return order == hunt->orders->count ||
           meet_request(hunt, (struct progress){.order = order, .agreed = agreed});
}

static bool meet_request(struct hunt *hunt, struct progress at)
{
    const struct device_order *order = order_of(hunt, &at);
    if (at.request == order->spec.requests.count)
        return meet_order(hunt, at.order + 1);
    ARRAY_EACH (option, &order->spec.requests.items[at.request]) {
        uint32_t count = devices_for(hunt, order, option);
        struct progress next = at;
        next.devices += count;
        if (count && next.devices <= MOST_DEVICES_IN_A_CLAIM &&
            run_errand(hunt, next, (struct errand){option, count, 0}))
            return true;
    }
    return false;
}

/* Spares trying every choice for the earlier requests when a late one is short in any case. */
static bool each_request_has_enough(const struct hunt *hunt, const struct device_order *order)
{
    ARRAY_EACH (request, &order->spec.requests) {
        bool has_enough = false;
        ARRAY_EACH (option, request)
            has_enough = has_enough || devices_for(hunt, order, option);
        if (!has_enough)
            return false;
    }
    return true;
}

enum allocation allocate(struct offers *offers, const struct order_list *orders)
{
    struct hunt hunt = {offers, orders, MOST_STEPS};
    ARRAY_EACH (order, orders) {
        if (!each_request_has_enough(&hunt, *order))
            return ALLOCATION_IMPOSSIBLE;
    }
    if (meet_order(&hunt, 0))
        return ALLOCATION_MADE;
    return hunt.steps_left ? ALLOCATION_IMPOSSIBLE : ALLOCATION_TOO_HARD;
}
