#include "queue/placement/solve.h"

#include "queue/placement/backtrack.h"
#include "queue/placement/crowding.h"
#include "queue/placement/greedy.h"

static enum search_result solve(struct puzzle *puzzle, size_t *steps, uint32_t *solution)
{
    if (!puzzle->order_matters) {
        puzzle_score(puzzle);
        if (greedy_solve(puzzle, solution))
            return SEARCH_FOUND;
    }
    if (!puzzle_tighten(puzzle) || puzzle_is_overcrowded(puzzle))
        return SEARCH_NO_FIT;
    puzzle_score(puzzle);
    return backtrack_solve(puzzle, steps, solution);
}

static int compare_indexes(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void list_nodes(const struct puzzle *puzzle, uint32_t *solution, struct placement *placement)
{
    ARRAY_EACH (group, &puzzle->groups)
        qsort(solution + group->first_member, group->need->count, sizeof *solution,
              compare_indexes);
    placement->nodes.items = xcalloc(puzzle->members + 1, sizeof *placement->nodes.items);
    placement->nodes.count = placement->nodes.capacity = puzzle->members;
    for (size_t i = 0; i < puzzle->members; i++)
        placement->nodes.items[i] = puzzle->scope.nodes[solution[i]];
}

struct placement solve_in_scope(struct cluster *cluster, const struct search_request *request,
                                struct scope scope, size_t *steps)
{
    struct placement placement = {.result = SEARCH_NO_FIT};
    struct puzzle puzzle = puzzle_create(cluster, request, scope);
    if (!puzzle.short_need) {
        uint32_t *solution = xcalloc(puzzle.members + 1, sizeof *solution);
        placement.result = solve(&puzzle, steps, solution);
        if (placement.result == SEARCH_FOUND)
            list_nodes(&puzzle, solution, &placement);
        free(solution);
    }
    placement.short_need = puzzle.short_need;
    puzzle_free(&puzzle);
    return placement;
}
