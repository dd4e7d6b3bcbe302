#include "cli/simulation/statistics.h"

#include <math.h>

/* Keeps jobs of a few seconds from ruling the mean slowdown. */
#define SLOWDOWN_BOUND (10 * SECOND)

enum {
    SIZE_CLASSES = 33
};

struct samples {
    ARRAY_FIELDS(double);
};

struct tally {
    struct figures counted; /* all but what needs dividing or sorting */
    struct samples waits;
    double flow;
    double slowdown;
};

static double in_seconds(duration_t duration)
{
    return (double)duration / SECOND;
}

static double mean(double sum, size_t count)
{
    return count ? sum / (double)count : NAN;
}

static double samples_mean(const struct samples *samples)
{
    double sum = 0;
    ARRAY_EACH (sample, samples)
        sum += *sample;
    return mean(sum, samples->count);
}

static int compare_samples(const void *left, const void *right)
{
    const double *a = left;
    const double *b = right;
    return (*a > *b) - (*a < *b);
}

/* By nearest rank, of sorted samples. */
static double percentile(const struct samples *samples, size_t percent)
{
    return samples->count ? samples->items[(samples->count * percent - 1) / 100] : NAN;
}

static void tally_add(struct tally *tally, const struct trace_job *job, const struct fate *fate)
{
    struct figures *counted = &tally->counted;
    counted->jobs++;
    counted->evictions += fate->evictions;
    counted->gpu_hours_lost += (double)fate->lost / HOUR * job->gpus;
    if (!fate->ended)
        return;
    duration_t flow = fate->ended - job->submitted;
    counted->finished++;
    counted->gpu_hours += (double)job->duration / HOUR * job->gpus;
    tally->flow += in_seconds(flow);
    tally->slowdown += fmax(1, (double)flow / (double)MAX_OF(job->duration, SLOWDOWN_BOUND));
    ARRAY_PUSH(&tally->waits, in_seconds(flow - job->duration));
}

/* Frees the tally. */
static struct figures tally_close(struct tally *tally, const struct statistics *statistics)
{
    struct figures figures = tally->counted;
    double offered = statistics->gpus * statistics->span / in_seconds(HOUR);
    ARRAY_SORT(&tally->waits, compare_samples);
    figures.mean_flow = mean(tally->flow, figures.finished);
    figures.mean_wait = samples_mean(&tally->waits);
    figures.p95_wait = percentile(&tally->waits, 95);
    figures.max_wait = percentile(&tally->waits, 100);
    figures.mean_bounded_slowdown = mean(tally->slowdown, figures.finished);
    figures.utilization = offered > 0 ? fmin(1, figures.gpu_hours / offered) : 0;
    ARRAY_FREE(&tally->waits);
    return figures;
}

static uint32_t most_gpus_in(size_t size_class)
{
    return size_class ? UINT32_C(1) << (size_class - 1) : 0;
}

static size_t size_class_of(uint32_t gpus)
{
    size_t size_class = 0;
    while (size_class < SIZE_CLASSES - 1 && most_gpus_in(size_class) < gpus)
        size_class++;
    return size_class;
}

static struct accuracy measure_accuracy(const struct promises *promises, bool for_head)
{
    struct accuracy accuracy = {0};
    struct samples errors = {0};
    double wait_left = 0;
    ARRAY_EACH (promise, promises) {
        if (promise->for_head != for_head || !promise->started)
            continue;
        accuracy.estimates++;
        accuracy.unknown += !promise->estimated;
        if (!promise->estimated)
            continue;
        double lateness = in_seconds(promise->started - promise->estimated);
        accuracy.late += lateness > 0;
        accuracy.early += lateness < 0;
        accuracy.max_lateness = fmax(accuracy.max_lateness, lateness);
        wait_left += in_seconds(promise->started - promise->made);
        ARRAY_PUSH(&errors, fabs(lateness));
    }
    ARRAY_SORT(&errors, compare_samples);
    accuracy.mean_error = samples_mean(&errors);
    accuracy.median_error = percentile(&errors, 50);
    accuracy.p95_error = percentile(&errors, 95);
    accuracy.mean_wait_left = mean(wait_left, errors.count);
    ARRAY_FREE(&errors);
    return accuracy;
}

static int compare_namespaces(const void *left, const void *right)
{
    const struct namespace_figures *a = left;
    const struct namespace_figures *b = right;
    return strcmp(a->ns, b->ns);
}

struct statistics statistics_compute(const struct trace *trace, const struct replay *replay,
                                     double gpus)
{
    struct statistics statistics = {
        .gpus = gpus,
        .span = in_seconds(replay->last_end - replay->first_submission),
        .heads = measure_accuracy(&replay->promises, true),
        .others = measure_accuracy(&replay->promises, false),
    };
    struct tally all = {0};
    struct tally by_size[SIZE_CLASSES] = {0};
    struct tally *by_namespace = xcalloc(trace->namespaces.count, sizeof *by_namespace);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct trace_job *job = &trace->jobs.items[i];
        tally_add(&all, job, &replay->fates[i]);
        tally_add(&by_namespace[job->ns], job, &replay->fates[i]);
        tally_add(&by_size[size_class_of(job->gpus)], job, &replay->fates[i]);
    }
    statistics.all = tally_close(&all, &statistics);
    for (size_t i = 0; i < trace->namespaces.count; i++)
        ARRAY_PUSH(&statistics.namespaces,
                   {trace->namespaces.items[i], tally_close(&by_namespace[i], &statistics)});
    ARRAY_SORT(&statistics.namespaces, compare_namespaces);
    for (size_t i = 0; i < SIZE_CLASSES; i++) {
        if (by_size[i].counted.jobs)
            ARRAY_PUSH(&statistics.sizes, {i ? most_gpus_in(i - 1) + 1 : 0, most_gpus_in(i),
                                           tally_close(&by_size[i], &statistics)});
    }
    free(by_namespace);
    return statistics;
}

void statistics_free(struct statistics *statistics)
{
    ARRAY_FREE(&statistics->namespaces);
    ARRAY_FREE(&statistics->sizes);
}
