#include "queue/placement/puzzle.h"

#include "queue/placement/feasibility.h"
#include "queue/placement/racks.h"
#include "queue/placement/resource_fit.h"
#include "queue/placement/score.h"

enum {
    EFFORT_OF_A_SCORE = 4
};

static void add_candidate(struct group *group, const struct search_request *request,
                          struct candidate candidate)
{
    const struct node_bias *bias = request->bias;
    size_t need = (size_t)(group->need - request->needs->items);
    if (bias && bias->allows && !bias->allows(bias, need, candidate.node))
        return;
    candidate.tier = bias && bias->tier ? bias->tier(bias, candidate.node) : 0;
    candidate.score = bias && bias->score ? bias->score(bias, need, candidate.node) : 0;
    group->room += candidate.room;
    ARRAY_PUSH(&group->candidates, candidate);
}

static int compare_indexes(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static void gather_from_cluster(struct group *group, const struct search_request *request)
{
    nodes_rank(&group->query.cluster->nodes);
    bool is_sorted = true;
    size_t previous = 0;
    for (struct opening opening = {0};
         openings_next(&group->query, group->need->count, &opening);) {
        add_candidate(group, request,
                      (struct candidate){.node = opening.node,
                                         .index = (uint32_t)opening.node->rank,
                                         .room = opening.room});
        is_sorted &= opening.node->rank >= previous;
        previous = opening.node->rank;
        if (request->most_candidates && group->candidates.count == request->most_candidates)
            break;
    }
    if (!is_sorted)
        ARRAY_SORT(&group->candidates, compare_indexes);
}

static void gather_candidates(struct group *group, const struct search_request *request,
                              const struct scope *scope)
{
    const struct fit_query *query = &group->query;
    feasibility_refresh(query);
    if (scope->nodes == query->cluster->nodes.sorted.items) {
        gather_from_cluster(group, request);
        return;
    }
    query->cluster->ledger.effort += scope->count;
    for (uint32_t i = 0; i < scope->count; i++) {
        struct node *node = scope->nodes[i];
        bool suits = feasibility_refusal(query->shape, node) == filter_count;
        uint32_t room = suits ? copies_that_fit(query, node, group->need->count) : 0;
        if (room)
            add_candidate(group, request,
                          (struct candidate){.node = node,
                                             .distance = scope->distances ? scope->distances[i] : 0,
                                             .index = i,
                                             .room = room});
    }
}

/* Fewest candidates first, then least room to spare, which puts big pods before small ones. */
static int compare_groups(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    if (a->candidates.count != b->candidates.count)
        return a->candidates.count < b->candidates.count ? -1 : 1;
    uint64_t a_room = a->room * b->need->count;
    uint64_t b_room = b->room * a->need->count;
    if (a_room != b_room)
        return a_room < b_room ? -1 : 1;
    return a->first_member < b->first_member ? -1 : 1;
}

struct puzzle puzzle_create(struct cluster *cluster, const struct search_request *request,
                            struct scope scope)
{
    struct puzzle puzzle = {.cluster = cluster, .scope = scope};
    ARRAY_EACH (need, request->needs) {
        if (!need->count)
            continue;
        struct group *group = ARRAY_ADD(&puzzle.groups);
        *group = (struct group){.need = need,
                                .query = need_query(cluster, need, request->view),
                                .first_member = puzzle.members};
        puzzle.members += need->count;
        gather_candidates(group, request, &scope);
        if (group->room < need->count) {
            puzzle.short_need = need;
            return puzzle;
        }
    }
    ARRAY_SORT(&puzzle.groups, compare_groups);
    ARRAY_EACH (group, &puzzle.groups) {
        group->ties = ties_of(&group->query);
        puzzle.order_matters |=
            group->ties.spreads || (group->ties.follows && puzzle.groups.count > 1);
    }
    return puzzle;
}

void group_charge(const struct group *group, struct charge *charge, struct node *node)
{
    ledger_set(&group->query.cluster->ledger, charge,
               &(struct charge_terms){.shape = group->need->shape,
                                      .labels = group->need->labels,
                                      .node = node,
                                      .standing = group->query.view == VIEW_STANDING});
}

/* Fills the node on trial. `charges` has one for each member. */
static uint32_t probe_room(const struct puzzle *puzzle, const struct group *group,
                           const struct candidate *candidate, struct charge *charges)
{
    if (!group->ties.limits_itself)
        return ties_may_allow(&group->query, candidate->node, puzzle->order_matters)
                   ? candidate->room
                   : 0;
    struct ledger *ledger = &puzzle->cluster->ledger;
    size_t mark = ledger_mark(ledger);
    uint32_t room = 0;
    while (ties_may_allow(&group->query, candidate->node, puzzle->order_matters) &&
           ++room < candidate->room)
        group_charge(group, &charges[room], candidate->node);
    ledger_rollback(ledger, mark);
    return room;
}

static void tighten_group(const struct puzzle *puzzle, struct group *group)
{
    struct charge *charges = xcalloc(group->need->count, sizeof *charges);
    size_t kept = 0;
    group->room = 0;
    ARRAY_EACH (candidate, &group->candidates) {
        candidate->room = probe_room(puzzle, group, candidate, charges);
        group->room += candidate->room;
        if (candidate->room)
            group->candidates.items[kept++] = *candidate;
    }
    group->candidates.count = kept;
    free(charges);
}

bool puzzle_tighten(struct puzzle *puzzle)
{
    ARRAY_EACH (group, &puzzle->groups) {
        if (group->ties.any)
            tighten_group(puzzle, group);
        if (group->room < group->need->count) {
            puzzle->short_need = group->need;
            return false;
        }
    }
    ARRAY_SORT(&puzzle->groups, compare_groups);
    return true;
}

void puzzle_score(struct puzzle *puzzle)
{
    ARRAY_EACH (group, &puzzle->groups) {
        puzzle->cluster->ledger.effort += EFFORT_OF_A_SCORE * group->candidates.count;
        racks_rank(group);
        ARRAY_EACH (candidate, &group->candidates)
            candidate->cost = node_cost(&group->query, candidate->node, candidate->rack_rank);
    }
}

void puzzle_free(struct puzzle *puzzle)
{
    ARRAY_EACH (group, &puzzle->groups)
        ARRAY_FREE(&group->candidates);
    ARRAY_FREE(&puzzle->groups);
}
