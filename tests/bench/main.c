/* Runs the benchmarks that are named, or all. A missed target is reported, and is no failure. */
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "tests/bench/bench.h"

static const struct benchmark *const benchmarks[] = {&latency_benchmark, &backlog_benchmark,
                                                     &status_benchmark};

static void print_number(double number)
{
    if (isfinite(number))
        printf(" %9.2f", number);
    else
        printf(" %9s", "-");
}

static void print_figure(const struct figure *figure, double no_queue, double muster)
{
    printf("  %-34s", figure->label);
    print_number(no_queue);
    print_number(muster);
    print_number(muster / no_queue);
    if (figure->goal != GOAL_NONE) {
        bool ratio = figure->goal == GOAL_RATIO;
        printf("  %sat most %g: %s", ratio ? "ratio " : "", figure->limit,
               (ratio ? muster / no_queue : muster) <= figure->limit ? "met" : "MISSED");
    }
    putchar('\n');
}

static void compare(const struct benchmark *benchmark)
{
    printf("%s: %s\n", benchmark->name, benchmark->summary);
    struct trial no_queue = {.with_muster = false};
    struct trial muster = {.with_muster = true};
    if (!benchmark->rival)
        trial_run(&no_queue, benchmark);
    trial_run(&muster, benchmark);

    const double *floors = benchmark->rival ? muster.rival_results : no_queue.results;
    printf("  %-34s %9s %9s %9s  %s\n", "", benchmark->rival ? benchmark->rival : "no queue",
           "Muster", "ratio", "target");
    for (size_t i = 0; i < MAX_FIGURES && benchmark->figures[i].label; i++)
        print_figure(&benchmark->figures[i], floors[i], muster.results[i]);
    putchar('\n');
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

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < argc; i++)
        compare(find_benchmark(argv[i]));
    for (size_t i = 0; argc == 1 && i < COUNT_OF(benchmarks); i++)
        compare(benchmarks[i]);
    return EXIT_SUCCESS;
}
