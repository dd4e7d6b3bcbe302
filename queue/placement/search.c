/*
 * Depth-first, one member at a time, on trial charges in the ledger. The most constrained need goes
 * first. Like members take their candidates in order, so no arrangement is tried twice, and a
 * branch is left as soon as the candidates ahead cannot hold the members that are left. For a gang
 * of one shape that makes it a single exact sweep; only mixed gangs ever backtrack.
 */
#include "queue/placement/search.h"

#include "queue/placement/feasibility.h"
#include "queue/placement/resource_fit.h"
#include "queue/placement/score.h"

enum {
    MOST_WASTED_STEPS = 200000
};

struct candidate {
    struct node *node;
    int64_t tier;
    double cost;
    size_t order;        /* by name */
    uint64_t room_ahead; /* how many members fit here and on all later candidates */
};

struct group {
    const struct need *need;
    struct fit_query query;
    ARRAY(struct candidate) candidates;
    size_t first_result; /* where its members go in the placement */
};

struct member {
    struct group *group;
    uint32_t index;   /* within the group */
    size_t candidate; /* the one it has taken, or will try next */
    struct charge charge;
};

struct search {
    struct ledger *ledger;
    ARRAY(struct group) groups;
    ARRAY(struct member) members;
    size_t steps_left;
};

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->tier != b->tier)
        return a->tier < b->tier ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Returns how many of the group's members the candidates can hold in all. */
static uint64_t measure_room(struct group *group)
{
    uint64_t room = 0;
    for (size_t i = group->candidates.count; i-- > 0;) {
        struct candidate *candidate = &group->candidates.items[i];
        room += copies_that_fit(&group->query, candidate->node, group->need->count);
        candidate->room_ahead = room;
    }
    return room;
}

static bool gather_candidates(struct group *group, const struct search_request *request)
{
    const struct fit_query *query = &group->query;
    const struct node_bias *bias = request->bias;
    size_t need = (size_t)(group->need - request->needs->items);
    feasibility_refresh(query);
    ARRAY_EACH (each, &query->cluster->nodes.sorted) {
        struct node *node = *each;
        if (feasibility_refusal(query->shape, node) != filter_count ||
            !copies_that_fit(query, node, 1) ||
            (bias && bias->allows && !bias->allows(bias, need, node)))
            continue;
        ARRAY_PUSH(&group->candidates,
                   (struct candidate){.node = node,
                                      .tier = bias && bias->tier ? bias->tier(bias, node) : 0,
                                      .cost = node_cost(query, node),
                                      .order = group->candidates.count});
    }
    ARRAY_SORT(&group->candidates, compare_candidates);
    return measure_room(group) >= group->need->count;
}

/* Fewest candidates first, then least room to spare, which puts big pods before small ones. */
static int compare_groups(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    if (a->candidates.count != b->candidates.count)
        return a->candidates.count < b->candidates.count ? -1 : 1;
    uint64_t a_room = a->candidates.items[0].room_ahead * b->need->count;
    uint64_t b_room = b->candidates.items[0].room_ahead * a->need->count;
    if (a_room != b_room)
        return a_room < b_room ? -1 : 1;
    return a->first_result < b->first_result ? -1 : 1;
}

static void line_up_members(struct search *search)
{
    ARRAY_SORT(&search->groups, compare_groups);
    ARRAY_EACH (group, &search->groups) {
        for (uint32_t i = 0; i < group->need->count; i++)
            ARRAY_PUSH(&search->members, (struct member){.group = group, .index = i});
        search->steps_left += 2 * (group->need->count + group->candidates.count);
    }
}

static void spend_steps(struct search *search, size_t steps)
{
    search->steps_left -= MIN_OF(steps, search->steps_left);
}

/* Takes the first candidate, from member->candidate on, that fits. */
static bool take_next_candidate(struct search *search, struct member *member)
{
    const struct group *group = member->group;
    for (; member->candidate < group->candidates.count; member->candidate++) {
        const struct candidate *candidate = &group->candidates.items[member->candidate];
        if (candidate->room_ahead < group->need->count - member->index)
            return false;
        spend_steps(search, 1);
        if (filters_refusal(&group->query, candidate->node, FILTER_CHANGING) == filter_count) {
            ledger_set(search->ledger, &member->charge,
                       &(struct charge_terms){.shape = group->need->shape,
                                              .labels = group->need->labels,
                                              .node = candidate->node,
                                              .standing = group->query.view == VIEW_STANDING});
            return true;
        }
    }
    return false;
}

static void begin_member(struct search *search, struct member *member)
{
    member->candidate = member->index ? member[-1].candidate : 0;
    if (!member->index) {
        measure_room(member->group);
        spend_steps(search, member->group->candidates.count);
    }
}

static enum search_result explore(struct search *search)
{
    struct member *first = search->members.items;
    struct member *last = first + search->members.count - 1;
    struct member *member = first;
    while (search->steps_left) {
        if (take_next_candidate(search, member)) {
            if (member == last)
                return SEARCH_FOUND;
            begin_member(search, ++member);
        } else if (member == first) {
            return SEARCH_NO_FIT;
        } else {
            member--;
            ledger_clear(search->ledger, &member->charge);
            member->candidate++;
        }
    }
    return SEARCH_GAVE_UP;
}

static void place_members(struct search *search, struct placement *placement)
{
    line_up_members(search);
    size_t mark = ledger_mark(search->ledger);
    placement->result = search->members.count ? explore(search) : SEARCH_FOUND;
    if (placement->result == SEARCH_FOUND) {
        while (placement->nodes.count < search->members.count)
            ARRAY_PUSH(&placement->nodes, NULL);
        ARRAY_EACH (member, &search->members)
            placement->nodes.items[member->group->first_result + member->index] =
                member->charge.terms.node;
    }
    ledger_rollback(search->ledger, mark);
}

struct placement placement_search(struct cluster *cluster, const struct search_request *request)
{
    struct placement placement = {.result = SEARCH_NO_FIT};
    struct search search = {.ledger = &cluster->ledger, .steps_left = MOST_WASTED_STEPS};
    size_t members = 0;
    ARRAY_EACH (need, request->needs) {
        if (!need->count || placement.short_need)
            continue;
        struct group *group = ARRAY_ADD(&search.groups);
        *group = (struct group){.need = need,
                                .query = {cluster, need->shape, need->labels, request->view},
                                .first_result = members};
        members += need->count;
        if (!gather_candidates(group, request))
            placement.short_need = need;
    }
    if (!placement.short_need)
        place_members(&search, &placement);
    ARRAY_EACH (group, &search.groups)
        ARRAY_FREE(&group->candidates);
    ARRAY_FREE(&search.groups);
    ARRAY_FREE(&search.members);
    return placement;
}

void placement_free(struct placement *placement)
{
    ARRAY_FREE(&placement->nodes);
    replace_string(&placement->why, NULL);
}
