/*
 * Depth-first, one member at a time, on trial charges in the ledger. A solution is a choice of
 * nodes for which some order exists in which every member passes the filters when its turn comes.
 *
 * Where the order cannot matter, groups go one after another and like members take their candidates
 * in order. Where it can, any member may go next, to any candidate.
 *
 * A state that led nowhere is remembered by a hash, which depends neither on the order of the moves
 * nor on which of two interchangeable nodes was taken. So neither is tried twice.
 */
#include "queue/placement/backtrack.h"

#include "queue/placement/likeness.h"
#include "queue/placement/resource_fit.h"

enum {
    SKIPS_PER_STEP = 32 /* passing over a node that is like the last one is this much cheaper */
};

struct dead_end {
    uint64_t state;
    UT_hash_handle hh;
};

/* How far a group has come. */
struct progress {
    uint32_t left;
    uint64_t *room_ahead; /* for each candidate: how many fit there and on all later ones */
};

/* The move that is made at one depth, or the next to try. */
struct move {
    size_t group;
    size_t candidate;
    struct charge charge;
};

struct walk {
    const struct puzzle *puzzle;
    struct progress *progress; /* by group */
    struct move *moves;
    size_t depth;
    struct likeness *likeness; /* by index in the scope */
    uint64_t state;
    struct dead_end *dead_ends;
    size_t steps_left;
};

static int compare_candidates(const void *left, const void *right)
{
    return candidate_is_better(left, right) ? -1 : 1;
}

static void spend(struct walk *walk, size_t steps)
{
    if (walk->dead_ends)
        walk->steps_left -= MIN_OF(steps, walk->steps_left);
}

static bool is_dead_end(const struct walk *walk, uint64_t state)
{
    struct dead_end *found;
    HASH_FIND(hh, walk->dead_ends, &state, sizeof state, found);
    return found != NULL;
}

static void note_dead_end(struct walk *walk)
{
    struct dead_end *dead_end = NEW(struct dead_end);
    dead_end->state = walk->state;
    HASH_ADD(hh, walk->dead_ends, state, sizeof dead_end->state, dead_end);
}

static const struct candidate *candidate_of(const struct walk *walk, const struct move *move)
{
    return &walk->puzzle->groups.items[move->group].candidates.items[move->candidate];
}

/* What the move adds to the hash of its node. */
static uint64_t mark_of(const struct move *move)
{
    return likeness_mix(move->group + 1);
}

static uint64_t state_after(const struct walk *walk, uint64_t node, uint64_t mark)
{
    return walk->state - likeness_mix(node) + likeness_mix(node + mark);
}

static void mark_node(struct walk *walk, const struct move *move, uint64_t mark)
{
    uint64_t *node = &walk->likeness[candidate_of(walk, move)->index].whole;
    walk->state = state_after(walk, *node, mark);
    *node += mark;
}

static void measure_room_ahead(struct walk *walk, size_t index)
{
    const struct group *group = &walk->puzzle->groups.items[index];
    uint64_t room = 0;
    for (size_t i = group->candidates.count; i-- > 0;) {
        const struct candidate *candidate = &group->candidates.items[i];
        if (!group->ties.any || ties_may_allow(&group->query, candidate->node, false))
            room += copies_that_fit(&group->query, candidate->node, candidate->room);
        walk->progress[index].room_ahead[i] = room;
    }
    spend(walk, group->candidates.count);
}

/* Advances the move to a candidate that fits and is not known to lead nowhere. */
static bool find_candidate(struct walk *walk, struct move *move)
{
    const struct group *group = &walk->puzzle->groups.items[move->group];
    const struct progress *progress = &walk->progress[move->group];
    const struct likeness *refused = NULL;
    bool by_domain = false;
    for (; move->candidate < group->candidates.count; move->candidate++) {
        if (!walk->puzzle->order_matters && progress->room_ahead[move->candidate] < progress->left)
            return false;
        const struct candidate *candidate = candidate_of(walk, move);
        const struct likeness *node = &walk->likeness[candidate->index];
        spend(walk, move->candidate % SKIPS_PER_STEP == 0);
        if (refused &&
            (node->whole == refused->whole || (by_domain && node->domains == refused->domains)))
            continue;
        spend(walk, 1);
        refused = node;
        by_domain = false;
        if (is_dead_end(walk, state_after(walk, node->whole, mark_of(move))))
            continue;
        size_t refusal = filters_refusal(&group->query, candidate->node, FILTER_CHANGING);
        if (refusal == filter_count)
            return true;
        by_domain = ties_may_relent(filters[refusal]);
    }
    return false;
}

static bool find_move(struct walk *walk, struct move *move)
{
    const struct puzzle *puzzle = walk->puzzle;
    for (; move->group < puzzle->groups.count; move->group++, move->candidate = 0) {
        uint32_t left = walk->progress[move->group].left;
        if (!left)
            continue;
        if (!puzzle->order_matters && !move->candidate &&
            left == puzzle->groups.items[move->group].need->count)
            measure_room_ahead(walk, move->group);
        if (find_candidate(walk, move))
            return true;
        if (!puzzle->order_matters)
            return false;
    }
    return false;
}

static void advance(struct walk *walk)
{
    struct move *move = &walk->moves[walk->depth++];
    group_charge(&walk->puzzle->groups.items[move->group], &move->charge,
                 candidate_of(walk, move)->node);
    mark_node(walk, move, mark_of(move));
    walk->progress[move->group].left--;
    move[1].group = walk->puzzle->order_matters ? 0 : move->group;
    move[1].candidate = walk->puzzle->order_matters ? 0 : move->candidate;
}

/* Whether any other choice in place of this undone move would fail as it did. */
static bool was_as_good_as_any(const struct walk *walk, const struct move *move)
{
    const struct group *group = &walk->puzzle->groups.items[move->group];
    uint32_t left = walk->progress[move->group].left;
    bool is_last_group = walk->depth + left == walk->puzzle->members;
    return is_last_group && !group->ties.choices_interfere &&
           !(group->ties.first_binds_rest && left == group->need->count);
}

/* Backs up to the latest move that has alternatives. False if there is none. */
static bool retreat(struct walk *walk)
{
    while (walk->depth) {
        note_dead_end(walk);
        struct move *move = &walk->moves[--walk->depth];
        ledger_clear(&walk->puzzle->cluster->ledger, &move->charge);
        mark_node(walk, move, -mark_of(move));
        walk->progress[move->group].left++;
        spend(walk, 1);
        if (!was_as_good_as_any(walk, move)) {
            move->candidate++;
            return true;
        }
    }
    return false;
}

static enum search_result explore(struct walk *walk)
{
    while (walk->depth < walk->puzzle->members) {
        if (find_move(walk, &walk->moves[walk->depth]))
            advance(walk);
        else if (!retreat(walk))
            return SEARCH_NO_FIT;
        else if (!walk->steps_left)
            return SEARCH_GAVE_UP;
    }
    return SEARCH_FOUND;
}

static struct walk walk_create(struct puzzle *puzzle, size_t steps)
{
    struct walk walk = {.puzzle = puzzle,
                        .progress = xcalloc(puzzle->groups.count, sizeof *walk.progress),
                        .moves = xcalloc(puzzle->members + 1, sizeof *walk.moves),
                        .likeness = likeness_of_nodes(puzzle),
                        .steps_left = steps};
    for (size_t i = 0; i < puzzle->groups.count; i++) {
        struct group *group = &puzzle->groups.items[i];
        ARRAY_SORT(&group->candidates, compare_candidates);
        walk.progress[i] = (struct progress){group->need->count,
                                             xcalloc(group->candidates.count, sizeof(uint64_t))};
    }
    return walk;
}

static void walk_free(struct walk *walk)
{
    struct dead_end *dead_end = walk->dead_ends;
    HASH_CLEAR(hh, walk->dead_ends);
    while (dead_end) {
        struct dead_end *next = dead_end->hh.next;
        free(dead_end);
        dead_end = next;
    }
    for (size_t i = 0; i < walk->puzzle->groups.count; i++)
        free(walk->progress[i].room_ahead);
    free(walk->progress);
    free(walk->moves);
    free(walk->likeness);
}

enum search_result backtrack_solve(struct puzzle *puzzle, size_t *steps, uint32_t *solution)
{
    struct walk walk = walk_create(puzzle, *steps);
    size_t mark = ledger_mark(&puzzle->cluster->ledger);
    enum search_result result = explore(&walk);
    ledger_rollback(&puzzle->cluster->ledger, mark);
    for (size_t i = 0; result == SEARCH_FOUND && i < puzzle->members; i++) {
        const struct move *move = &walk.moves[i];
        size_t first = puzzle->groups.items[move->group].first_member;
        solution[first + walk.progress[move->group].left++] = candidate_of(&walk, move)->index;
    }
    *steps = walk.steps_left;
    walk_free(&walk);
    return result;
}
