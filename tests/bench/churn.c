/* What a large cluster costs musterd: to list it, and to follow changes that decide nothing. */
#include "base/clock.h"
#include "tests/bench/bench.h"
#include "tests/bench/fleet.h"
#include "tests/bench/meters.h"

#define NODES 1000
#define PODS 10000
#define POD_EVENTS 3000
#define STARTS 3

enum {
    POD_SIZE,
    NODE_SIZE,
    READY,
    START_CPU,
    PEAK,
    POD_EVENT_CPU,
    NODE_EVENT_CPU,
};

/* Only the API server and musterd are measured, and the rest would slow the filling. */
static void fill_cluster(struct trial *trial)
{
    history_stop(trial->history);
    trial->history = NULL;
    testbed_kill(trial->bed, KUBELET);
    testbed_kill(trial->bed, SCHEDULER);
    testbed_kill(trial->bed, CONTROLLER_MANAGER);
    fleet_send_heartbeats(trial, 0);
    fleet_add_pods(trial, PODS);
    trial->results.figures[POD_SIZE] = fleet_pod_bytes(trial) / 1024;
    trial->results.figures[NODE_SIZE] = fleet_node_bytes(trial) / 1024;
}

static void measure_starts(struct trial *trial)
{
    duration_t ready[STARTS], cpu[STARTS];
    double peak[STARTS];
    for (int i = 0; i < STARTS; i++) {
        trial->contender->kill(trial);
        duration_t began = clock_monotonic();
        trial_require(trial, testbed_revive(trial->bed, MUSTERD, &trial->error));
        ready[i] = clock_monotonic() - began;
        struct process_usage usage = await_quiet(trial);
        cpu[i] = usage.cpu;
        peak[i] = usage.peak_mib;
    }
    trial->results.figures[READY] = median_milliseconds(ready, STARTS);
    trial->results.figures[START_CPU] = median_milliseconds(cpu, STARTS);
    trial->results.figures[PEAK] = median_of(peak, STARTS);
}

static void measure_events(struct trial *trial)
{
    duration_t before = controller_usage(trial).cpu;
    fleet_restart_pods(trial, POD_EVENTS, 1);
    trial->results.figures[POD_EVENT_CPU] = (double)(await_quiet(trial).cpu - before) / POD_EVENTS;

    before = controller_usage(trial).cpu;
    fleet_send_heartbeats(trial, 1);
    trial->results.figures[NODE_EVENT_CPU] = (double)(await_quiet(trial).cpu - before) / NODES;
}

static void run(struct trial *trial)
{
    fill_cluster(trial);
    measure_starts(trial);
    measure_events(trial);
}

const struct benchmark churn_benchmark = {
    .name = "churn",
    .summary = "musterd starts on 1,000 nodes and 10,000 running pods, and follows their changes",
    .is_solo = true,
    .nodes = NODES,
    .namespaces = 20,
    .run = run,
    .figures =
        {
            [POD_SIZE] = {.label = "a pod as JSON, KiB"},
            [NODE_SIZE] = {.label = "a node as JSON, KiB"},
            [READY] = {.label = "start to ready, median ms"},
            [START_CPU] = {.label = "  its CPU until quiet, ms"},
            [PEAK] = {.label = "  its peak memory, MiB"},
            [POD_EVENT_CPU] = {.label = "CPU per pod event, microseconds"},
            [NODE_EVENT_CPU] = {.label = "CPU per node event, microseconds"},
        },
};
