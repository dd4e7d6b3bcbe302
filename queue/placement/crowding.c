#include "queue/placement/crowding.h"

#include "queue/cluster/census.h"

enum {
    MOST_ROLES_AS_SIZES = 8
};

/*
 * Cut a resource into pieces of one size. A pod needs as many whole pieces as go into its request,
 * and a node has as many as go into what is free. Any size gives a valid count; the sizes that the
 * roles ask for, and the smallest of all, are the ones that tell.
 */
static bool lacks_pieces(const struct puzzle *puzzle, const struct resource *resource,
                         amount_t size, bool *counted)
{
    amount_t balance = 0;
    memset(counted, 0, puzzle->scope.count * sizeof *counted);
    ARRAY_EACH (group, &puzzle->groups) {
        amount_t pieces = resources_get(&group->need->shape->checked, resource) / size;
        if (!pieces)
            continue;
        balance -= pieces * group->need->count;
        ARRAY_EACH (candidate, &group->candidates) {
            if (!counted[candidate->index])
                balance += node_free(candidate->node, resource, group->query.view) / size;
            counted[candidate->index] = true;
        }
    }
    return balance < 0;
}

static bool lacks_resources(const struct puzzle *puzzle)
{
    bool *counted = xcalloc(puzzle->scope.count, sizeof *counted);
    bool lacks = false;
    for (size_t i = 0; i < MIN_OF(puzzle->groups.count, MOST_ROLES_AS_SIZES); i++) {
        ARRAY_EACH (asked, &puzzle->groups.items[i].need->shape->checked) {
            if (asked->amount && !lacks)
                lacks = lacks_pieces(puzzle, asked->resource, asked->amount, counted) ||
                        lacks_pieces(puzzle, asked->resource, 1, counted);
        }
    }
    free(counted);
    return lacks;
}

/* No domain can end more than the skew above the one that runs out of room first. */
static uint64_t room_under_spread(const struct group *group, const struct spread_counts *spread,
                                  const struct spread_rule *rule)
{
    const struct domain_counts *counts = &spread->counts;
    int64_t *room = xcalloc(counts->domains->limit + 1, sizeof *room);
    bool gains_domain = false;
    ARRAY_EACH (candidate, &group->candidates) {
        gains_domain |= spread_gains_domain(spread, candidate->node);
        uint32_t domain = counts->domains->by_node[candidate->node->id];
        if (domain != NO_DOMAIN)
            room[domain] += candidate->room;
    }
    int64_t lowest = spread->eligible + gains_domain < rule->min_domains ? 0 : INT32_MAX;
    for (uint32_t i = 0; i < counts->domains->limit; i++) {
        if (spread->is_eligible[i])
            lowest = MIN_OF(lowest, counts->by_domain[i].firm + room[i]);
    }
    uint64_t total = 0;
    for (uint32_t i = 0; i < counts->domains->limit; i++) {
        const struct pod_count *pods = &counts->by_domain[i];
        int64_t headroom =
            lowest + rule->max_skew - MIN_OF(pods->firm, pods->in_view[group->query.view]);
        total += (uint64_t)MIN_OF(room[i], MAX_OF(headroom, 0));
    }
    free(room);
    return total;
}

static bool lacks_spread(const struct group *group)
{
    const struct need *need = group->need;
    const struct census *census = census_of(group->query.cluster, need->shape, need->labels);
    for (size_t i = 0; i < census->spread.count; i++) {
        const struct spread_counts *spread = &census->spread.items[i];
        const struct spread_rule *rule = &need->shape->spec->rules.spread.items[i];
        if (spread->counts_itself && !pod_term_is_empty(&rule->term, &census->labels) &&
            room_under_spread(group, spread, rule) < need->count)
            return true;
    }
    return false;
}

bool puzzle_is_overcrowded(const struct puzzle *puzzle)
{
    if (puzzle->groups.count > 1)
        return lacks_resources(puzzle);
    const struct group *group = puzzle->groups.items;
    return group->ties.spreads && group->ties.choices_interfere && lacks_spread(group);
}
