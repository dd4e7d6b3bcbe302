/* What the queue adds to a gang's start on an idle cluster. */
#include "base/clock.h"
#include "tests/bench/bench.h"

#define GANGS 40
#define MEMBERS 8
#define GAP (300 * MILLISECOND)

enum {
    MEDIAN,
    CPU,
    PEAK,
};

static void run(struct trial *trial)
{
    struct process_usage before = trial_muster_usage(trial);
    duration_t samples[GANGS];
    for (int i = 0; i < GANGS; i++) {
        char *name = xasprintf("gang-%d", i);
        duration_t sent = clock_monotonic();
        trial_submit(trial, (struct work_plan){.name = name, .members = MEMBERS, .gpus = 1});
        samples[i] = trial_await_bound(trial, name, MEMBERS) - sent;
        free(name);
        testbed_pause(trial->bed, GAP);
    }
    trial->results[MEDIAN] = median_milliseconds(samples, GANGS);
    if (trial->with_muster) {
        struct process_usage after = trial_muster_usage(trial);
        trial->results[CPU] = (double)(after.cpu - before.cpu) / SECOND;
        trial->results[PEAK] = after.peak_mib;
    }
}

const struct benchmark latency_benchmark = {
    .name = "latency",
    .summary = "40 gangs of 8 one-GPU pods, one at a time, on 40 idle nodes",
    .nodes = 40,
    .run = run,
    .figures =
        {
            [MEDIAN] = {.label = "sent to bound, median ms", .goal = GOAL_RATIO, .limit = 2.2},
            [CPU] = {.label = "musterd CPU, s"},
            [PEAK] = {.label = "musterd peak memory, MiB"},
        },
};
