#include <math.h>

#include "kube/file.h"
#include "tests/bench/placement/benchmarks.h"
#include "tests/bench/placement/mix.h"

#define HEADER "sn,cpu_milli,memory_mib,gpu"
enum {
    SEEDS = 20
};

struct policy {
    const char *name;
    /* The pod goes to the first node with the highest. NULL stands for Muster's own search. */
    double (*merit)(const struct need *need, const struct node *node);
};

static double all_alike(const struct need *need, const struct node *node)
{
    (void)need;
    (void)node;
    return 0;
}

static double share_left(const struct need *need, const struct node *node, const char *name)
{
    const struct resource *resource = resource_named(name);
    amount_t left =
        node_free(node, resource, VIEW_NOW) - resources_get(&need->shape->request, resource);
    return (double)left / (double)resources_get(&node->info.allocatable, resource);
}

/* kube-scheduler's default, which weighs CPU and memory alike and nothing else. */
static double least_allocated(const struct need *need, const struct node *node)
{
    return share_left(need, node, "cpu") + share_left(need, node, "memory");
}

static const struct policy policies[] = {
    {"first-fit", all_alike},
    {"least-allocated", least_allocated},
    {"Muster", NULL},
};

static bool add_node(struct drawing_board *board, char *row)
{
    const char *fields[4];
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        fields[i] = strsep(&row, ",");
        if (!fields[i] || !*fields[i] || (i && fields[i][strspn(fields[i], "0123456789")]))
            return false;
    }
    char *resources =
        xasprintf("cpu=%sm memory=%sMi nvidia.com/gpu=%s", fields[1], fields[2], fields[3]);
    board_add_node(board, fields[0], resources, NULL);
    free(resources);
    return true;
}

static bool read_nodes(struct drawing_board *board, const char *path, struct error *error)
{
    struct text file = {0};
    if (!kube_read_file(path, &file, error))
        return false;
    bool ok = text_starts_with(text_string(&file), HEADER) ||
              FAIL(error, "%s: the first line must begin with " HEADER, path);
    char *rest = file.bytes;
    for (size_t line = 1; ok && rest; line++) {
        char *row = strsep(&rest, "\n");
        row[strcspn(row, "\r")] = '\0';
        if (line > 1 && *row && !add_node(board, row))
            ok = FAIL(error, "%s:%zu: expected a name and three whole numbers", path, line);
    }
    text_free(&file);
    return ok;
}

static bool place_pod(struct drawing_board *board, const struct policy *policy,
                      const struct need *need)
{
    struct node *best = NULL;
    double highest = -INFINITY;
    ARRAY_EACH (node, &board->cluster.nodes.sorted) {
        double merit = board_fits(board, need, *node) ? policy->merit(need, *node) : -INFINITY;
        if (merit > highest) {
            best = *node;
            highest = merit;
        }
    }
    if (best)
        board_put(board, need, best);
    return best != NULL;
}

static bool place_pod_by_pod(struct drawing_board *board, const struct policy *policy,
                             const struct needs *needs)
{
    size_t before = board->charges.count;
    bool placed = true;
    ARRAY_EACH (need, needs) {
        for (uint32_t i = 0; placed && i < need->count; i++)
            placed = place_pod(board, policy, need);
    }
    while (!placed && board->charges.count > before)
        board_take_back_last(board);
    return placed;
}

static bool place_by_search(struct drawing_board *board, const struct needs *needs)
{
    struct placement placement =
        placement_search(&board->cluster, &(struct search_request){.needs = needs});
    bool found = placement.result == SEARCH_FOUND;
    if (found)
        board_put_all(board, needs, &placement);
    placement_free(&placement);
    return found;
}

static double percent_of_gpus_in_use(const struct cluster *cluster)
{
    const struct resource *gpu = resource_named("nvidia.com/gpu");
    amount_t used = 0;
    amount_t all = 0;
    ARRAY_EACH (node, &cluster->nodes.sorted) {
        used += resources_get(&(*node)->used[VIEW_NOW], gpu);
        all += resources_get(&(*node)->info.allocatable, gpu);
    }
    return all ? 100 * (double)used / (double)all : 0;
}

/* Leaves the board empty again. */
static double fill(struct drawing_board *board, const struct policy *policy, uint64_t seed)
{
    for (bool placed = true; placed;) {
        struct needs needs = mix_next(board, &seed);
        placed = policy->merit ? place_pod_by_pod(board, policy, &needs)
                               : place_by_search(board, &needs);
        ARRAY_FREE(&needs);
    }
    double percent = percent_of_gpus_in_use(&board->cluster);
    while (board->charges.count)
        board_take_back_last(board);
    return percent;
}

static void compare_policies(struct drawing_board *board)
{
    printf("GPUs in use when the first gang is refused, in percent, on %zu nodes\n",
           board->cluster.nodes.sorted.count);
    printf("  %-18s %8s %8s %8s  (seeds 1 to %d)\n", "", "mean", "lowest", "highest", SEEDS);
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        double sum = 0;
        double lowest = INFINITY;
        double highest = 0;
        for (uint64_t seed = 1; seed <= SEEDS; seed++) {
            double percent = fill(board, &policies[i], seed);
            sum += percent;
            lowest = fmin(lowest, percent);
            highest = fmax(highest, percent);
        }
        printf("  %-18s %8.1f %8.1f %8.1f\n", policies[i].name, sum / SEEDS, lowest, highest);
    }
}

bool benchmark_packing(const char *nodes_path, struct error *error)
{
    struct drawing_board board = {0};
    bool ok = read_nodes(&board, nodes_path, error);
    if (ok)
        compare_policies(&board);
    board_free(&board);
    return ok;
}
