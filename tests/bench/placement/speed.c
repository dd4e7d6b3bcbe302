#include <stdio.h>
#include <time.h>

#include "queue/objects/workload.h"
#include "tests/bench/placement/benchmarks.h"
#include "tests/unit/drawing_board.h"

#define NODE "nvidia.com/gpu=8 cpu=96 memory=768Gi"
#define SMALL_POD "nvidia.com/gpu=1 cpu=8 memory=64Gi"
#define WHOLE_POD "nvidia.com/gpu=8 cpu=64 memory=512Gi"

enum {
    NODES = 5000,
    FEW_NODES = 100,
    NODES_PER_RACK = 16,
    GANG = 512,
    REPEATS = 51,
    MOST_RATIO = 3,
};

/* Every other node runs one to four small pods. */
static void build_cluster(struct drawing_board *board, size_t nodes)
{
    struct need resident = board_need(board, 1, SMALL_POD, "app=old", NULL);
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

/* Unlike the wall clock, it does not count what else the machine is doing. */
static duration_t processor_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

static int compare_durations(const void *left, const void *right)
{
    duration_t a = *(const duration_t *)left;
    duration_t b = *(const duration_t *)right;
    return (a > b) - (a < b);
}

/* Prints and returns the median, in milliseconds. */
static double time_search(struct drawing_board *board, const char *label, struct need need,
                          const struct topology *topology)
{
    static const char *const results[] = {
        [SEARCH_FOUND] = "found", [SEARCH_NO_FIT] = "no fit", [SEARCH_GAVE_UP] = "gave up"};
    struct needs needs = {.items = &need, .count = 1};
    duration_t times[REPEATS];
    enum search_result result = SEARCH_NO_FIT;
    for (size_t i = 0; i < REPEATS; i++) {
        duration_t start = processor_time();
        struct placement placement = placement_search(
            &board->cluster, &(struct search_request){.needs = &needs, .topology = topology});
        times[i] = processor_time() - start;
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
    double without = time_search(board, label, board_need(board, GANG, pod, "app=new", NULL), NULL);
    double with = time_search(
        board, "  with hostname anti-affinity",
        board_need(board, GANG, pod, "app=new", AFFINITY(APART(HOSTNAME_LABEL, "new"))), NULL);
    printf("  %-50s %8.2f  at most %d: %s\n", "  ratio", with / without, MOST_RATIO,
           with / without <= MOST_RATIO ? "met" : "MISSED");
}

static void time_other_gangs(struct drawing_board *board)
{
    static const struct {
        const char *label;
        uint32_t count;
        const char *pod;
        const char *more;
        char *required;
        const char *preferred;
    } gangs[] = {
        {"1 pod of 1 GPU", 1, .pod = SMALL_POD},
        {"more pods than fit", NODES, .pod = WHOLE_POD},
        {"8 pods that require one rack", 8, WHOLE_POD, .required = "rack"},
        {"16 pods that require one rack", 16, WHOLE_POD, .required = "rack"},
        {"512 pods in one zone and few racks", GANG, WHOLE_POD, NULL, "zone", "rack"},
        {"512 pods spread over zones", GANG, SMALL_POD, .more = SPREAD(SKEW("zone", 1, "new"))},
        {"4 pods, each in its own of 3 zones", 4, SMALL_POD,
         .more = AFFINITY(APART("zone", "new"))},
        {"16 pods with affinity for one rack", 16, WHOLE_POD,
         .more = AFFINITY(NEAR("rack", "new"))},
    };
    for (size_t i = 0; i < COUNT_OF(gangs); i++) {
        struct topology topology = {.required = gangs[i].required};
        if (gangs[i].preferred)
            strings_add(&topology.preferred, gangs[i].preferred);
        time_search(board, gangs[i].label,
                    board_need(board, gangs[i].count, gangs[i].pod, "app=new", gangs[i].more),
                    &topology);
        strings_free(&topology.preferred);
    }
}

void benchmark_speed(void)
{
    struct drawing_board board = {0};
    build_cluster(&board, NODES);
    printf("One search on %d nodes, in ms of CPU (median of %d)\n", NODES, REPEATS);
    compare_anti_affinity(&board, "512 pods of 1 GPU", SMALL_POD);
    compare_anti_affinity(&board, "512 pods of 8 GPUs", WHOLE_POD);
    time_other_gangs(&board);
    board_free(&board);

    build_cluster(&board, FEW_NODES);
    printf("The same on %d nodes\n", FEW_NODES);
    time_search(&board, "4 pods of 1 GPU", board_need(&board, 4, SMALL_POD, NULL, NULL), NULL);
    time_search(&board, "more pods than fit", board_need(&board, FEW_NODES, WHOLE_POD, NULL, NULL),
                NULL);
    board_free(&board);
}
