#include "queue/devices/deal.h"

#include <utlist.h>

#include "queue/devices/shape_claims.h"

struct deal {
    struct cluster *cluster;
    enum view view;
    uint64_t number; /* with which it marks what it has given out */

    /* As the latest charge left them. The next is often on the same node. */
    struct offers offers;
    const struct node *offered_on;
    bool offers_roam;

    size_t left_short; /* charges that got nothing */
    size_t reserved;   /* devices that reservations hold */
    bool is_mixed;     /* some charge wants other devices than the pod in question */
};

static struct deal deal_begin(struct cluster *cluster, enum view view)
{
    return (struct deal){.cluster = cluster, .view = view, .number = ++cluster->stock.deals};
}

static bool is_taken(const struct deal *deal, const struct device *device)
{
    if (device->info->is_shareable)
        return false;
    ARRAY_EACH (claim, &device->tag->claims) {
        if (claim_holds_devices(*claim, deal->view))
            return true;
    }
    return device->tag->dealt_in == deal->number;
}

/* With no deal, nothing is taken. */
static struct offers offers_on(const struct stock *stock, const struct deal *deal,
                               const struct node *node, bool roams)
{
    struct offers offers = {0};
    struct device_list devices = devices_in_reach(stock, node, roams);
    ARRAY_EACH (device, &devices)
        ARRAY_PUSH(&offers, {*device, .is_taken = deal && is_taken(deal, *device)});
    ARRAY_FREE(&devices);
    return offers;
}

static bool has_its_devices(const struct deal *deal, const struct device_order *shared)
{
    return shared->claim && claim_holds_devices(shared->claim, deal->view);
}

static bool is_open(const struct deal *deal, const struct shape_claim *claim,
                    const struct claimant *claimant)
{
    if (!claim->order)
        return false;
    if (!claim->entry->is_template)
        return !has_its_devices(deal, claim->order) && claim->order->dealt_in != deal->number;
    const struct held_claim *own = claimant_own_claim(claimant, claim->entry);
    return !own || !own->info.is_allocated;
}

static struct order_list open_orders(const struct deal *deal, const struct charge_terms *terms)
{
    struct order_list orders = {0};
    ARRAY_EACH (claim, &terms->shape->claims) {
        if (is_open(deal, claim, terms->claimant))
            ARRAY_PUSH(&orders, claim->order);
    }
    return orders;
}

static void give_out(const struct deal *deal, const struct order_list *orders,
                     const struct offers *offers)
{
    ARRAY_EACH (order, orders) {
        (*order)->dealt_in = deal->number;
        (*order)->dealt.count = 0;
    }
    ARRAY_EACH (offer, offers) {
        if (!offer->taker)
            continue;
        offer->device->tag->dealt_in = deal->number;
        ARRAY_PUSH(&orders->items[offer->taker - 1]->dealt, offer->device);
        offer->taker = 0;
    }
}

static enum allocation serve(struct deal *deal, const struct charge_terms *terms)
{
    struct order_list orders = open_orders(deal, terms);
    if (!orders.count)
        return ALLOCATION_MADE;
    if (deal->offered_on != terms->node || deal->offers_roam != terms->shape->claims.roams) {
        ARRAY_FREE(&deal->offers);
        deal->offered_on = terms->node;
        deal->offers_roam = terms->shape->claims.roams;
        deal->offers = offers_on(&deal->cluster->stock, deal, terms->node, deal->offers_roam);
    }
    enum allocation outcome = allocate(&deal->offers, &orders);
    if (outcome == ALLOCATION_MADE)
        give_out(deal, &orders, &deal->offers);
    ARRAY_FREE(&orders);
    return outcome;
}

static void reserve(const struct deal *deal, const struct offer *offer)
{
    offer->device->tag->dealt_in = deal->number;
}

static bool is_newly_taken(const struct deal *deal, const struct offer *offer)
{
    return !offer->is_taken && offer->device->tag->dealt_in == deal->number;
}

static void reserve_by_count(const struct deal *deal, const struct offers *offers,
                             const struct resource_amount *wanted)
{
    amount_t left = wanted->amount;
    ARRAY_EACH (offer, offers) {
        if (is_newly_taken(deal, offer) && device_counts_as(offer->device, wanted->resource))
            left -= AMOUNT_UNIT;
    }
    ARRAY_EACH (offer, offers) {
        if (left <= 0 || is_taken(deal, offer->device) ||
            !device_counts_as(offer->device, wanted->resource))
            continue;
        reserve(deal, offer);
        left -= AMOUNT_UNIT;
    }
}

/*
 * A reservation holds amounts, which do not say which devices its pod will need. So a choosy one
 * holds a set that would do, or while there is none, every device that might be part of one.
 */
static void serve_reservation(struct deal *deal, const struct charge_terms *terms)
{
    const struct shape *shape = terms->shape;
    struct offers offers = offers_on(&deal->cluster->stock, deal, terms->node, shape->claims.roams);
    bool is_short = !shape_claims_are_plain(shape) && serve(deal, terms) != ALLOCATION_MADE;
    ARRAY_EACH (offer, &offers) {
        if (is_short && shape_may_take(shape, offer->device))
            reserve(deal, offer);
    }
    ARRAY_EACH (wanted, terms->room) {
        if (wanted->resource->is_device_class)
            reserve_by_count(deal, &offers, wanted);
    }
    ARRAY_EACH (offer, &offers)
        deal->reserved += is_newly_taken(deal, offer);
    ARRAY_FREE(&offers);
    deal->offered_on = NULL;
}

static bool want_the_same(const struct shape *a, const struct shape *b)
{
    bool same = a->claims.count == b->claims.count;
    for (size_t i = 0; same && i < a->claims.count; i++)
        same = a->claims.items[i].order == b->claims.items[i].order;
    return same;
}

/* `asking` may be NULL. */
static void serve_charge(struct deal *deal, const struct charge_terms *terms,
                         const struct shape *asking)
{
    if (!terms->shape->claims.is_checked || !counts_in_view(terms, deal->view))
        return;
    deal->is_mixed |= asking && (terms->room || !want_the_same(terms->shape, asking));
    if (terms->room)
        serve_reservation(deal, terms);
    else
        deal->left_short += serve(deal, terms) == ALLOCATION_IMPOSSIBLE;
}

/* The caller frees the array. */
static struct shelves roaming_to(const struct stock *stock, const struct node *node)
{
    struct shelves shelves = {0};
    ARRAY_EACH (shelf, &stock->roaming) {
        if (shelf_reaches(*shelf, node))
            ARRAY_PUSH(&shelves, *shelf);
    }
    return shelves;
}

static bool any_reaches(const struct shelves *shelves, const struct node *node)
{
    ARRAY_EACH (shelf, shelves) {
        if (shelf_reaches(*shelf, node))
            return true;
    }
    return false;
}

static void serve_charges(struct deal *deal, const struct node *node, const struct shape *asking)
{
    const struct charge *charge;
    if (!asking || !asking->claims.roams) {
        DL_FOREACH (node->charges, charge)
            serve_charge(deal, &charge->terms, asking);
        return;
    }
    struct shelves contested = roaming_to(&deal->cluster->stock, node);
    DL_FOREACH2 (deal->cluster->ledger.claimers, charge, next_claimer) {
        const struct charge_terms *terms = &charge->terms;
        if (terms->node == node ||
            (terms->shape->claims.roams && any_reaches(&contested, terms->node)))
            serve_charge(deal, terms, asking);
    }
    ARRAY_FREE(&contested);
}

/* After the charges are served: one that was given nothing here has its pods on another node. */
static bool shared_claim_reaches(const struct deal *deal, const struct device_order *order,
                                 const struct node *node)
{
    if (has_its_devices(deal, order))
        return node_terms_match(&order->claim->info.nodes, &node->info);
    if (order->dealt_in != deal->number)
        return !order->placed[deal->view] || !order->spec.requests.count;
    ARRAY_EACH (device, &order->dealt) {
        if (!device_reaches(*device, node))
            return false;
    }
    return true;
}

static bool shared_claims_reach(const struct deal *deal, const struct shape *shape,
                                const struct node *node)
{
    ARRAY_EACH (claim, &shape->claims) {
        if (claim->order && !claim->entry->is_template &&
            !shared_claim_reaches(deal, claim->order, node))
            return false;
    }
    return true;
}

static enum allocation deal_afresh(struct cluster *cluster, const struct shape *shape,
                                   const struct node *node, enum view view)
{
    struct charge_terms own = {.shape = (struct shape *)shape, .node = (struct node *)node};
    struct deal last = deal_begin(cluster, view);
    serve_charges(&last, node, shape);
    enum allocation outcome =
        shared_claims_reach(&last, shape, node) ? serve(&last, &own) : ALLOCATION_IMPOSSIBLE;
    ARRAY_FREE(&last.offers);
    if (outcome != ALLOCATION_MADE || !last.is_mixed)
        return outcome;

    struct deal first = deal_begin(cluster, view);
    serve(&first, &own);
    serve_charges(&first, node, shape);
    ARRAY_FREE(&first.offers);
    return first.left_short <= last.left_short && first.reserved >= last.reserved
               ? ALLOCATION_MADE
               : ALLOCATION_IMPOSSIBLE;
}

static bool only_roams(const struct stock *stock, const struct shape *shape,
                       const struct node *node)
{
    if (!shape->claims.roams || shape_shares_a_claim(shape))
        return false;
    bool wants_own = false;
    struct device_list own = devices_in_reach(stock, node, false);
    ARRAY_EACH (device, &own)
        wants_own = wants_own || shape_may_take(shape, *device);
    ARRAY_FREE(&own);
    return !wants_own;
}

static bool answers(const struct roaming_answer *known, const struct roaming_answer *wanted)
{
    bool same = known->shape == wanted->shape && known->view == wanted->view &&
                known->ledger_moves == wanted->ledger_moves &&
                known->shelves.count == wanted->shelves.count;
    for (size_t i = 0; same && i < known->shelves.count; i++)
        same = known->shelves.items[i] == wanted->shelves.items[i];
    return same;
}

/* When a pool that all nodes share runs out, every one of them is asked the same question. */
enum allocation deal_one_more(struct cluster *cluster, const struct shape *shape,
                              const struct node *node, enum view view)
{
    struct stock *stock = &cluster->stock;
    if (!only_roams(stock, shape, node))
        return deal_afresh(cluster, shape, node, view);
    struct roaming_answer answer = {.shape = shape,
                                    .shelves = roaming_to(stock, node),
                                    .ledger_moves =
                                        cluster->ledger.revision + cluster->ledger.claimer_moves,
                                    .view = view};
    answer.outcome = answers(&stock->answer, &answer) ? stock->answer.outcome
                                                      : deal_afresh(cluster, shape, node, view);
    ARRAY_FREE(&stock->answer.shelves);
    stock->answer = answer;
    return answer.outcome;
}

bool deal_on_empty_node(const struct device_order *order, const struct node *node, bool roams)
{
    struct device_order *only = (struct device_order *)order;
    struct offers offers = offers_on(order->stock, NULL, node, roams);
    enum allocation outcome = allocate(&offers, &(struct order_list){.items = &only, .count = 1});
    ARRAY_FREE(&offers);
    return outcome != ALLOCATION_IMPOSSIBLE;
}

amount_t node_free_devices(const struct node *node, const struct resource *class, enum view view)
{
    struct deal deal = deal_begin(node->host->cluster, view);
    serve_charges(&deal, node, NULL);
    ARRAY_FREE(&deal.offers);
    amount_t unused = 0;
    struct device_list devices = devices_in_reach(&deal.cluster->stock, node, false);
    ARRAY_EACH (device, &devices)
        unused += device_counts_as(*device, class) && !is_taken(&deal, *device) ? AMOUNT_UNIT : 0;
    ARRAY_FREE(&devices);
    return unused;
}

static bool lingers_on(const struct device_order *order, const struct node *node, bool roams)
{
    bool lingers = order->claim && claim_lingers(order->claim);
    struct device_list devices = devices_in_reach(order->stock, node, roams);
    ARRAY_EACH (device, &devices) {
        ARRAY_EACH (claim, &(*device)->tag->claims)
            lingers |= claim_lingers(*claim) && order_finds(order, *device, TRUTH_YES);
    }
    ARRAY_FREE(&devices);
    return lingers;
}

bool deal_is_held_up(const struct shape *shape, const struct node *node)
{
    ARRAY_EACH (claim, &shape->claims) {
        if (claim->order && lingers_on(claim->order, node, shape->claims.roams))
            return true;
    }
    return false;
}
