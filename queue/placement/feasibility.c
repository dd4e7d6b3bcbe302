#include "queue/placement/feasibility.h"

#include "queue/placement/resource_fit.h"

static void judge(const struct fit_query *query, struct habitat *habitat, const struct node *node)
{
    if (!node)
        return;
    habitat->refusals.items[node->id] = (uint8_t)filters_refusal(query, node, FILTER_FIXED);
    node_bits_add(&habitat->open, node->id);
    query->cluster->ledger.effort++;
}

static void follow_nodes(const struct fit_query *query, struct habitat *habitat)
{
    const struct node_set *nodes = &query->cluster->nodes;
    while (habitat->refusals.count < nodes->id_limit)
        ARRAY_PUSH(&habitat->refusals, 0);
    if (habitat->is_known && node_log_reaches(&nodes->changes, habitat->changes_seen)) {
        for (uint64_t change = habitat->changes_seen; change < nodes->changes.count; change++)
            judge(query, habitat, nodes->by_id.items[node_log_at(&nodes->changes, change)]);
    } else {
        ARRAY_EACH (node, &nodes->sorted) {
            if (!habitat->is_known || (*node)->changed_at > habitat->node_epoch)
                judge(query, habitat, *node);
        }
    }
    habitat->node_epoch = nodes->epoch;
    habitat->changes_seen = nodes->changes.count;
    habitat->is_known = true;
}

static void follow_ledger(const struct cluster *cluster, struct habitat *habitat)
{
    const struct node_log *freed = &cluster->ledger.freed;
    if (!node_log_reaches(freed, habitat->freed_seen)) {
        node_bits_fill(&habitat->open, cluster->nodes.id_limit);
        habitat->freed_seen = freed->count;
    }
    for (; habitat->freed_seen < freed->count; habitat->freed_seen++)
        node_bits_add(&habitat->open, node_log_at(freed, habitat->freed_seen));
}

void feasibility_refresh(const struct fit_query *query)
{
    struct cluster *cluster = query->cluster;
    struct habitat *habitat = habitat_of(cluster, query->shape);
    if (habitat->storage_epoch != cluster->storage.epoch &&
        pod_has_claims(&query->shape->spec->volumes))
        habitat->is_known = false;
    habitat->storage_epoch = cluster->storage.epoch;
    if (!habitat->is_known || habitat->node_epoch != cluster->nodes.epoch)
        follow_nodes(query, habitat);
    follow_ledger(cluster, habitat);
}

/* Devices are also freed by their claims, of which the ledger keeps no log. */
static bool goes_by_memory(const struct fit_query *query)
{
    return query->view == VIEW_NOW && !query->shape->claims.count;
}

static uint64_t word_to_try(const struct fit_query *query, size_t word)
{
    if (!goes_by_memory(query))
        return UINT64_MAX;
    return node_bits_word(&query->shape->habitat->open, word) |
           node_bits_word(&query->cluster->ledger.eased, word);
}

/* Unless it may be full only because of a trial. */
static void remember_as_full(const struct fit_query *query, size_t word, uint64_t bit)
{
    struct node_bits *open = &query->shape->habitat->open;
    if (goes_by_memory(query) && word < open->count &&
        !(node_bits_word(&query->cluster->ledger.burdened, word) & bit))
        open->items[word] &= ~bit;
}

bool openings_next(const struct fit_query *query, uint32_t most, struct opening *opening)
{
    const struct node_set *nodes = &query->cluster->nodes;
    for (;;) {
        while (!opening->rest && opening->next_word * BITS_PER_WORD < nodes->id_limit)
            opening->rest = word_to_try(query, opening->next_word++);
        if (!opening->rest)
            return false;
        size_t word = opening->next_word - 1;
        uint64_t bit = opening->rest & -opening->rest;
        size_t id = word * BITS_PER_WORD + (size_t)__builtin_ctzll(bit);
        opening->rest &= ~bit;
        opening->node = id < nodes->id_limit ? nodes->by_id.items[id] : NULL;
        query->cluster->ledger.effort++;
        bool suits = opening->node && query->shape->habitat->refusals.items[id] == filter_count;
        opening->room = suits ? copies_that_fit(query, opening->node, most) : 0;
        if (opening->room)
            return true;
        remember_as_full(query, word, bit);
    }
}
