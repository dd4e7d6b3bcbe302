/*
 * How fast a trace replays, and whether the time grows in step with its length. Load varies along a
 * real trace, so every tenth of it is replayed, not just the first. Times are CPU time.
 */
#include <stdio.h>
#include <time.h>

#include "cli/simulation/replay.h"
#include "cli/simulation/values.h"

enum {
    PARTS = 10
};

static _Noreturn void give_up(const struct error *error)
{
    fprintf(stderr, "%s\n", error->text);
    exit(EXIT_FAILURE);
}

static double seconds_to_replay(const struct trace *trace, const struct site_plan *plan,
                                enum runtimes runtimes)
{
    clock_t start = clock();
    struct site site;
    struct replay replay;
    struct error error;
    if (!site_build(plan, trace, &site, &error) ||
        !replay_run(trace, &site, &(struct replay_options){.runtimes = runtimes}, &replay, &error))
        give_up(&error);
    replay_free(&replay);
    site_free(&site);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static void measure(const char *name, const struct trace *trace, const struct site_plan *plan,
                    enum runtimes runtimes)
{
    double whole = seconds_to_replay(trace, plan, runtimes);
    double parts[PARTS];
    double sum = 0;
    for (size_t i = 0; i < PARTS; i++) {
        struct trace part = *trace;
        part.jobs.count /= PARTS;
        part.jobs.items += i * part.jobs.count;
        parts[i] = seconds_to_replay(&part, plan, runtimes);
        sum += parts[i];
    }
    printf("  %-10s %9.2f %9.0f %13.1f%% %13.1f%%\n", name, whole,
           (double)trace->jobs.count / whole, 100 * parts[0] / whole, 100 * sum / PARTS / whole);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("Usage: make bench-simulation TRACE=FILE [NODES=100] [GPUS=8]\n", stderr);
        return EXIT_FAILURE;
    }
    struct trace trace;
    struct error error;
    int64_t nodes;
    int64_t gpus;
    if (!value_whole(argv[2], 1, INT32_MAX, &nodes, &error) ||
        !value_whole(argv[3], 1, MOST_GPUS_PER_NODE, &gpus, &error) ||
        !trace_read_file(argv[1], &trace, &error) ||
        !(trace.jobs.count >= PARTS || FAIL(&error, "the trace has fewer than %d jobs", PARTS)))
        give_up(&error);
    struct site_plan plan = {engine_default_config(), (uint32_t)nodes, (uint32_t)gpus,
                             .ordering = ORDERING_BACKFILL};
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("simulation: %zu jobs on %u nodes of %u GPUs\n", trace.jobs.count, plan.nodes,
           plan.gpus_per_node);
    printf("  %-10s %9s %9s %14s %14s\n", "run times", "CPU s", "jobs/s", "first tenth",
           "mean tenth");
    measure("exact", &trace, &plan, RUNTIMES_EXACT);
    measure("none", &trace, &plan, RUNTIMES_NONE);
    trace_free(&trace);
    return EXIT_SUCCESS;
}
