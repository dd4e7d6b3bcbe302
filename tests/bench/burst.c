/* How fast an idle cluster fills, when all that it can hold is sent at once. */
#include "base/clock.h"
#include "tests/bench/bench.h"
#include "tests/bench/meters.h"

#define GANGS 400
#define MEMBERS 4
#define WARM_UP_PODS 1

enum {
    WALL,
    CPU,
    PEAK,
    SERVER_CPU,
    WRITES,
};

static void run(struct trial *trial)
{
    double *figures = trial->results.figures;
    testbed_kill(trial->bed, KUBELET);
    json_t *writes = api_writes(trial);
    duration_t server_before = server_cpu(trial);
    struct process_usage before = controller_usage(trial);

    duration_t sent = clock_monotonic();
    trial_submit_many(trial, (struct work_plan){.name = "gang", .members = MEMBERS, .gpus = 1},
                      GANGS);
    duration_t bound = trial_await_bound(trial, NULL, GANGS * MEMBERS + WARM_UP_PODS);
    figures[WALL] = (double)(bound - sent) / SECOND;
    figures[SERVER_CPU] = (double)(server_cpu(trial) - server_before) / SECOND;

    struct process_usage after = await_quiet(trial);
    trial->results.breakdown = api_writes_since(trial, writes, GANGS);
    figures[WRITES] = sum_of(trial->results.breakdown);
    if (trial->controller) {
        figures[CPU] = (double)(after.cpu - before.cpu) / SECOND;
        figures[PEAK] = after.peak_mib;
    }
}

const struct benchmark burst_benchmark = {
    .name = "burst",
    .summary = "400 gangs of 4 one-GPU pods, sent at once, for 200 idle nodes",
    .tries_direct = true,
    .nodes = 200,
    .namespaces = 4,
    .run = run,
    .figures =
        {
            [WALL] = {"to the last pod bound, s", {{TIMES_FLOOR, 3}, {TIMES_KUEUE, 1}}},
            [CPU] = {"controller's CPU, s", {{PART_OF_KUEUE, 5}}},
            [PEAK] = {.label = "controller's peak memory, MiB"},
            [SERVER_CPU] = {.label = "API server's and etcd's CPU, s"},
            [WRITES] = {.label = "everyone's API writes per gang"},
        },
    .breakdown = "Everyone's API writes per gang",
};
