#include <stdio.h>

#include "base/clock.h"
#include "tests/bench/placement/benchmarks.h"
#include "tests/unit/drawing_board.h"

#define NODE "nvidia.com/gpu=8 cpu=96 memory=768Gi"
#define SMALL_POD "nvidia.com/gpu=1 cpu=8 memory=64Gi"
#define WHOLE_POD "nvidia.com/gpu=8 cpu=64 memory=512Gi"
#define ONE_PER_NODE                                                                               \
    "'affinity':{'podAntiAffinity':{'requiredDuringSchedulingIgnoredDuringExecution':["            \
    "{'topologyKey':'kubernetes.io/hostname','labelSelector':{'matchLabels':{'job':'new'}}}]}}"

enum {
    NODES = 5000,
    NODES_PER_RACK = 16,
    GANG = 512,
    REPEATS = 51,
    MOST_RATIO = 3,
};

/* Every other node runs one to four small pods. */
static void build_cluster(struct drawing_board *board, size_t nodes)
{
    struct need resident = board_need(board, 1, SMALL_POD, "job=old", NULL);
    for (size_t i = 0; i < nodes; i++) {
        char *name = xasprintf("node-%04zu", i);
        char *labels = xasprintf("rack=r%zu zone=z%zu", i / NODES_PER_RACK, i * 3 / nodes);
        struct node *node = board_add_node(board, name, NODE, labels);
        for (size_t pods = i % 2 ? 1 + i / 2 % 4 : 0; pods > 0; pods--)
            board_put(board, &resident, node);
        free(labels);
        free(name);
    }
}

static int compare_durations(const void *left, const void *right)
{
    duration_t a = *(const duration_t *)left;
    duration_t b = *(const duration_t *)right;
    return (a > b) - (a < b);
}

/* Prints and returns the median, in milliseconds. */
static double time_search(struct drawing_board *board, const char *label, struct need need)
{
    static const char *const results[] = {
        [SEARCH_FOUND] = "found", [SEARCH_NO_FIT] = "no fit", [SEARCH_GAVE_UP] = "gave up"};
    struct needs needs = {.items = &need, .count = 1};
    duration_t times[REPEATS];
    enum search_result result = SEARCH_NO_FIT;
    for (size_t i = 0; i < REPEATS; i++) {
        duration_t start = clock_monotonic();
        struct placement placement =
            placement_search(&board->cluster, &(struct search_request){.needs = &needs});
        times[i] = clock_monotonic() - start;
        result = placement.result;
        placement_free(&placement);
    }
    qsort(times, REPEATS, sizeof *times, compare_durations);
    duration_t median = times[REPEATS / 2];
    printf("  %-50s %8.3f  %s\n", label, (double)median / MILLISECOND, results[result]);
    return (double)median / MILLISECOND;
}

static void compare_anti_affinity(struct drawing_board *board, const char *label, const char *pod)
{
    double without = time_search(board, label, board_need(board, GANG, pod, "job=new", NULL));
    double with = time_search(board, "  with hostname anti-affinity",
                              board_need(board, GANG, pod, "job=new", ONE_PER_NODE));
    printf("  %-50s %8.2f  at most %d: %s\n", "  ratio", with / without, MOST_RATIO,
           with / without <= MOST_RATIO ? "met" : "MISSED");
}

void benchmark_speed(void)
{
    struct drawing_board board = {0};
    build_cluster(&board, NODES);
    printf("One search on %d nodes, in ms (median of %d)\n", NODES, REPEATS);
    compare_anti_affinity(&board, "512 pods of 1 GPU", SMALL_POD);
    compare_anti_affinity(&board, "512 pods of 8 GPUs", WHOLE_POD);
    time_search(&board, "1 pod of 1 GPU", board_need(&board, 1, SMALL_POD, NULL, NULL));
    time_search(&board, "more pods than fit", board_need(&board, NODES, WHOLE_POD, NULL, NULL));
    board_free(&board);
}
