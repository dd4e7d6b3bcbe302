/* Runs the benchmarks that are named, or all. A missed target is reported, and is no failure. */
#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "tests/bench/report.h"

enum {
    DEFAULT_RUNS = 3,
    MOST_RUNS = 100,
};

static const struct benchmark *const benchmarks[] = {
    &latency_benchmark, &burst_benchmark, &backlog_benchmark,
    &churn_benchmark,   &idle_benchmark,  &status_benchmark,
};

static const struct contender *const contenders[COLUMN_COUNT] = {
    [FLOOR_COLUMN] = &no_queue_contender,
    [MUSTER_COLUMN] = &muster_contender,
    [DIRECT_COLUMN] = &direct_muster_contender,
    [KUEUE_COLUMN] = &kueue_contender,
    [TOPOLOGY_COLUMN] = &topology_aware_kueue_contender,
};

struct settings {
    long runs;
    bool with_kueue;
};

static void run_trial(const struct benchmark *benchmark, struct column *columns,
                      enum column_place place)
{
    duration_t began = clock_monotonic();
    struct trial trial;
    trial_start(&trial, contenders[place], benchmark->nodes, benchmark->namespaces);
    benchmark->run(&trial);
    trial_stop(&trial);

    columns[place].name = contenders[place]->name;
    ARRAY_PUSH(&columns[place].runs, trial.results);
    if (benchmark->rival) {
        columns[FLOOR_COLUMN].name = benchmark->rival;
        ARRAY_PUSH(&columns[FLOOR_COLUMN].runs, trial.rival_results);
    }
    printf("  run %zu with %s took %.0f s\n", columns[place].runs.count, columns[place].name,
           (double)(clock_monotonic() - began) / SECOND);
}

/* One run of each contender in turn, so that a machine's drift hits all alike. */
static void compare(const struct benchmark *benchmark, struct settings settings)
{
    printf("%s: %s\n", benchmark->name, benchmark->summary);
    struct column columns[COLUMN_COUNT] = {0};
    enum column_place last = settings.with_kueue ? TOPOLOGY_COLUMN : DIRECT_COLUMN;
    if (benchmark->is_solo)
        run_trial(benchmark, columns, MUSTER_COLUMN);
    for (long run = 0; !benchmark->is_solo && run < settings.runs; run++)
        for (enum column_place place = 0; place <= last; place++)
            if (place != DIRECT_COLUMN || benchmark->tries_direct)
                run_trial(benchmark, columns, place);
    report_print(benchmark, columns);

    for (enum column_place place = 0; place < COLUMN_COUNT; place++) {
        ARRAY_EACH (run, &columns[place].runs)
            json_decref(run->breakdown);
        ARRAY_FREE(&columns[place].runs);
    }
}

static const struct benchmark *find_benchmark(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++)
        if (text_equal(benchmarks[i]->name, name))
            return benchmarks[i];
    fprintf(stderr, "There is no benchmark \"%s\". There are:\n", name);
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++)
        fprintf(stderr, "  %s\n", benchmarks[i]->name);
    exit(EXIT_FAILURE);
}

static long runs_asked_for(void)
{
    const char *text = getenv("RUNS");
    if (!text || !*text)
        return DEFAULT_RUNS;
    char *end;
    long runs = strtol(text, &end, 10);
    if (!*end && runs >= 1 && runs <= MOST_RUNS)
        return runs;
    fprintf(stderr, "RUNS must be a number from 1 to %d, not \"%s\".\n", MOST_RUNS, text);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct settings settings = {runs_asked_for(), kueue_is_given()};
    /* A misspelt name should not wait for those before it. */
    for (int i = 1; i < argc; i++)
        find_benchmark(argv[i]);
    for (int i = 1; i < argc; i++)
        compare(find_benchmark(argv[i]), settings);
    for (size_t i = 0; argc == 1 && i < COUNT_OF(benchmarks); i++)
        compare(benchmarks[i], settings);
    return EXIT_SUCCESS;
}
