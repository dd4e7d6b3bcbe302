/* What the queue adds to a gang's start on an idle cluster. */
#include "base/clock.h"
#include "tests/bench/bench.h"
#include "tests/bench/meters.h"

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
    struct process_usage before = controller_usage(trial);
    duration_t samples[GANGS];
    for (int i = 0; i < GANGS; i++) {
        char *name = xasprintf("gang-%d", i);
        duration_t sent = clock_monotonic();
        trial_submit(trial, (struct work_plan){.name = name, .members = MEMBERS, .gpus = 1});
        samples[i] = trial_await_bound(trial, name, MEMBERS) - sent;
        free(name);
        testbed_pause(trial->bed, GAP);
    }
    trial->results.figures[MEDIAN] = median_milliseconds(samples, GANGS);
    if (trial->controller) {
        struct process_usage after = controller_usage(trial);
        trial->results.figures[CPU] = (double)(after.cpu - before.cpu) / SECOND;
        trial->results.figures[PEAK] = after.peak_mib;
    }
}

const struct benchmark latency_benchmark = {
    .name = "latency",
    .summary = "40 gangs of 8 one-GPU pods, one at a time, on 40 idle nodes",
    .tries_direct = true,
    .nodes = 40,
    .run = run,
    .figures =
        {
            [MEDIAN] = {"sent to bound, median ms", {{TIMES_FLOOR, 2}, {TIMES_KUEUE, 1}}},
            [CPU] = {.label = "controller's CPU, s"},
            [PEAK] = {.label = "controller's peak memory, MiB"},
        },
};
