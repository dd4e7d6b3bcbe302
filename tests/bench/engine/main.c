/* Usage: bench-engine [NODES]. Runs at that size, 5,000 by default, and at a tenth of it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "queue/forecast.h"
#include "tests/bench/engine/traffic.h"

/* The first gangs end after three minutes. Both sizes then see the same number of events. */
#define WARM_UP (4 * MINUTE)
#define NODE_TIME (5000 * (2 * MINUTE))

enum {
    FORECAST_DEPTH = 100
};

enum figure {
    EVENTS,
    PASSES,
    ADMISSIONS,
    PREEMPTIONS,
    WAITING,
    GPUS_IN_USE,
    PASS_MEDIAN,
    PASS_99TH,
    PASS_LONGEST,
    OTHER_99TH,
    LOAD,
    REPORT,
    FORECAST,
    ESTIMATES,
    START_UP,
    MEMORY,
    FIGURE_COUNT,
};

static const struct {
    const char *label;
    double most;
    double highest_ratio;
} rows[FIGURE_COUNT] = {
    [EVENTS] = {"events"},
    [PASSES] = {"steps with a pass"},
    [ADMISSIONS] = {"gangs admitted"},
    [PREEMPTIONS] = {"gangs preempted"},
    [WAITING] = {"gangs in line at the end"},
    [GPUS_IN_USE] = {"GPUs in use at the end, %"},
    [PASS_MEDIAN] = {"step with a pass, median ms"},
    [PASS_99TH] = {"  99th percentile ms", 10, 3},
    [PASS_LONGEST] = {"  longest ms"},
    [OTHER_99TH] = {"other steps, 99th percentile ms"},
    [LOAD] = {"all steps, % of one core"},
    [REPORT] = {"one namespace's report, mean ms"},
    [FORECAST] = {"one forecast, s"},
    [ESTIMATES] = {"  start times that it gave"},
    [START_UP] = {"filling the empty cluster, s"},
    [MEMORY] = {"peak memory, MiB", 300, 12},
};

static int compare_durations(const void *left, const void *right)
{
    duration_t a = *(const duration_t *)left;
    duration_t b = *(const duration_t *)right;
    return (a > b) - (a < b);
}

static double percentile(struct durations *times, size_t percent)
{
    ARRAY_SORT(times, compare_durations);
    size_t index = (times->count - 1) * percent / 100;
    return times->count ? (double)times->items[index] / MILLISECOND : 0;
}

static double sum(const struct durations *times)
{
    duration_t all = 0;
    ARRAY_EACH (time, times)
        all += *time;
    return (double)all;
}

static void measure_churn(struct traffic *traffic, double *figures)
{
    duration_t length = NODE_TIME / traffic->estate.nodes;
    traffic_run(traffic, WARM_UP);
    struct engine_counters before = *engine_counters(traffic->engine);
    traffic->events = traffic->passes.count = traffic->other_steps.count = 0;
    traffic_run(traffic, length);
    const struct engine_counters *after = engine_counters(traffic->engine);
    figures[EVENTS] = (double)traffic->events;
    figures[PASSES] = (double)traffic->passes.count;
    figures[ADMISSIONS] = (double)(after->admissions - before.admissions);
    figures[PREEMPTIONS] = (double)(after->preemptions - before.preemptions);
    figures[GPUS_IN_USE] =
        100.0 * (double)traffic->gpus_in_use / GPUS_PER_NODE / traffic->estate.nodes;
    figures[PASS_MEDIAN] = percentile(&traffic->passes, 50);
    figures[PASS_99TH] = percentile(&traffic->passes, 99);
    figures[PASS_LONGEST] = percentile(&traffic->passes, 100);
    figures[OTHER_99TH] = percentile(&traffic->other_steps, 99);
    figures[LOAD] = 100 * (sum(&traffic->passes) + sum(&traffic->other_steps)) / (double)length;
}

static void measure_reports(struct traffic *traffic, double *figures)
{
    static const struct report_limits limits = {100, 1000, 100};
    duration_t began = processor_time();
    ARRAY_EACH (team, &traffic->estate.teams) {
        struct queue_report report = engine_report(traffic->engine, team->name, &limits);
        figures[WAITING] +=
            report.totals[GANG_WAITING] + report.totals[GANG_HELD] + report.totals[GANG_BLOCKED];
        queue_report_free(&report);
    }
    figures[REPORT] =
        (double)(processor_time() - began) / MILLISECOND / (double)traffic->estate.teams.count;
}

/* It uses the engine up. The daemon runs it in a child, beside the loop. */
static void measure_forecast(struct traffic *traffic, double *figures)
{
    duration_t began = processor_time();
    struct estimates estimates = engine_forecast(traffic->engine, traffic->now, FORECAST_DEPTH);
    figures[FORECAST] = (double)(processor_time() - began) / SECOND;
    ARRAY_EACH (estimate, &estimates)
        figures[ESTIMATES] += estimate->start != 0;
    estimates_free(&estimates);
}

static void measure(uint32_t nodes, double *figures)
{
    static struct traffic traffic;
    traffic_begin(&traffic, nodes);
    figures[START_UP] = (sum(&traffic.passes) + sum(&traffic.other_steps)) / SECOND;
    measure_churn(&traffic, figures);
    measure_reports(&traffic, figures);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    figures[MEMORY] = (double)usage.ru_maxrss / 1024;
    measure_forecast(&traffic, figures);
}

/* In a process of its own, so that its peak memory is its own. */
static const double *measure_apart(uint32_t nodes)
{
    double *figures = mmap(NULL, FIGURE_COUNT * sizeof *figures, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = figures == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        measure(nodes, figures);
        _exit(EXIT_SUCCESS);
    }
    int status = 1;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
        fprintf(stderr, "The run with %u nodes failed.\n", nodes);
        exit(EXIT_FAILURE);
    }
    return figures;
}

int main(int argc, char **argv)
{
    uint32_t nodes = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 5000;
    if (nodes < 10 * NODES_PER_TEAM) {
        fprintf(stderr, "Give at least %d nodes.\n", 10 * NODES_PER_TEAM);
        return EXIT_FAILURE;
    }
    const double *small = measure_apart(nodes / 10);
    const double *large = measure_apart(nodes);
    printf("%-34s %10u %10u %7s\n", "Nodes", nodes / 10, nodes, "ratio");
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        double ratio = small[i] > 0 ? large[i] / small[i] : 0;
        printf("%-34s %10.*f %10.*f %7.1f", rows[i].label, small[i] < 100 ? 2 : 0, small[i],
               large[i] < 100 ? 2 : 0, large[i], ratio);
        if (rows[i].most > 0)
            printf("  at most %g: %s; ratio at most %g: %s", rows[i].most,
                   large[i] <= rows[i].most ? "met" : "MISSED", rows[i].highest_ratio,
                   ratio <= rows[i].highest_ratio ? "met" : "MISSED");
        printf("\n");
    }
    return EXIT_SUCCESS;
}
