/* The candidates form a heap, so that a small gang on a large cluster pays for no sorting. */
#include "queue/placement/greedy.h"

#include "queue/placement/score.h"

struct heap {
    struct candidate *items;
    size_t count;
};

static void swap(struct candidate *a, struct candidate *b)
{
    struct candidate held = *a;
    *a = *b;
    *b = held;
}

static void sift_down(struct heap *heap, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        if (child + 1 < heap->count &&
            candidate_is_better(&heap->items[child + 1], &heap->items[child]))
            child++;
        if (!candidate_is_better(&heap->items[child], &heap->items[at]))
            return;
        swap(&heap->items[child], &heap->items[at]);
    }
}

/* The best candidate that fits, or NULL. Those that do not are left behind the heap's end. */
static struct candidate *find_best(struct heap *heap, const struct fit_query *query)
{
    while (heap->count) {
        if (filters_refusal(query, heap->items->node, FILTER_CHANGING) == filter_count)
            return heap->items;
        swap(heap->items, &heap->items[--heap->count]);
        sift_down(heap, 0);
    }
    return NULL;
}

static bool place_group(struct group *group, struct charge *charges, uint32_t *solution)
{
    struct heap heap = {group->candidates.items, group->candidates.count};
    for (size_t i = heap.count / 2; i-- > 0;)
        sift_down(&heap, i);
    for (size_t i = group->first_member; i < group->first_member + group->need->count; i++) {
        struct candidate *best = find_best(&heap, &group->query);
        if (!best)
            return false;
        solution[i] = best->index;
        group_charge(group, &charges[i], best->node);
        /* One more may strand what this one did not. */
        best->cost = node_cost(&group->query, best->node, best->rack_rank);
        sift_down(&heap, 0);
    }
    return true;
}

bool greedy_solve(struct puzzle *puzzle, uint32_t *solution)
{
    struct charge *charges = xcalloc(puzzle->members + 1, sizeof *charges);
    size_t mark = ledger_mark(&puzzle->cluster->ledger);
    bool placed = true;
    ARRAY_EACH (group, &puzzle->groups)
        placed = placed && place_group(group, charges, solution);
    ledger_rollback(&puzzle->cluster->ledger, mark);
    free(charges);
    return placed;
}
