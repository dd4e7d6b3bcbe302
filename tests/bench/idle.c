/* Heartbeats must cost no decision, even with a gang in line that a pass would look at. */
#include "base/clock.h"
#include "tests/bench/bench.h"
#include "tests/bench/fleet.h"
#include "tests/bench/meters.h"

#define ROUNDS 4
#define PERIOD (10 * SECOND)
#define SETTLING (65 * SECOND) /* the usage record of a start may follow it by a minute */

enum {
    PASSES,
    WRITES,
    CPU,
};

static void run(struct trial *trial)
{
    fleet_send_heartbeats(trial, 0);
    struct work_plan plan = {.name = "running",
                             .gpus = GPUS_PER_NODE,
                             .pod_spec = "{nodeSelector: {kubernetes.io/hostname: node-0}}"};
    trial_submit(trial, plan);
    trial_await_bound(trial, plan.name, 1);
    plan.name = "waiting";
    trial_submit(trial, plan);
    testbed_pause(trial->bed, SETTLING);

    duration_t cpu = await_quiet(trial).cpu;
    double passes = scraped_metric(trial, "muster_passes_total");
    double writes = audited_writes(trial, NULL);
    json_t *everyones = api_writes(trial);
    duration_t began = clock_monotonic();
    for (int round = 1; round <= ROUNDS; round++) {
        fleet_send_heartbeats(trial, round);
        testbed_pause(trial->bed, MAX_OF(began + round * PERIOD - clock_monotonic(), 0));
    }
    double *figures = trial->results.figures;
    figures[CPU] =
        100 * (double)(controller_usage(trial).cpu - cpu) / (double)(clock_monotonic() - began);
    figures[PASSES] = scraped_metric(trial, "muster_passes_total") - passes;
    figures[WRITES] = audited_writes(trial, NULL) - writes;
    trial->results.breakdown = api_writes_since(trial, everyones, 1);
}

const struct benchmark idle_benchmark = {
    .name = "idle",
    .summary = "1,000 nodes post their status every 10 s, while one gang runs and one waits",
    .is_solo = true,
    .nodes = 1000,
    .run = run,
    .figures =
        {
            [PASSES] = {"passes", {{AT_MOST, 0}}},
            [WRITES] = {"musterd's writes, the Lease aside", {{AT_MOST, 0}}},
            [CPU] = {.label = "musterd's CPU, % of a core"},
        },
    .breakdown = "Everyone's API writes",
};
