#include "cli/simulation/timeline.h"

static void spread_waiting(struct timeline *timeline, const struct trace_job *job, instant_t start,
                           instant_t end)
{
    chart_spread(&timeline->waiting_jobs, job->ns, start, end, 1);
    chart_spread(&timeline->waiting_gpus, job->ns, start, end, job->gpus);
}

static struct chart empty_chart(const struct trace *trace, const struct replay *replay,
                                const char *title)
{
    struct chart chart = {.title = title,
                          .from = replay->first_submission,
                          .to = MAX_OF(replay->last_end, replay->first_submission + SECOND),
                          .steps = TIMELINE_STEPS};
    ARRAY_EACH (ns, &trace->namespaces)
        chart_add_series(&chart, *ns);
    return chart;
}

static void fill_shares(struct chart *shares, const struct chart *in_use)
{
    for (size_t step = 0; step < TIMELINE_STEPS; step++) {
        double total = chart_total(in_use, step);
        for (size_t ns = 0; total > 0 && ns < shares->series.count; ns++)
            shares->series.items[ns].values[step] =
                100 * in_use->series.items[ns].values[step] / total;
    }
}

struct timeline timeline_build(const struct trace *trace, const struct replay *replay, double gpus)
{
    struct timeline timeline = {
        .in_use = empty_chart(trace, replay, "GPUs in use"),
        .shares = empty_chart(trace, replay, "Share of the GPUs in use, per cent"),
        .waiting_jobs = empty_chart(trace, replay, "Jobs waiting"),
        .waiting_gpus = empty_chart(trace, replay, "GPUs waited for"),
    };
    timeline.in_use.ceiling = gpus;
    timeline.in_use.ceiling_name = "whole cluster";
    instant_t *stopped = xcalloc(trace->jobs.count, sizeof *stopped);
    ARRAY_EACH (run, &replay->runs) {
        const struct trace_job *job = &trace->jobs.items[run->job];
        chart_spread(&timeline.in_use, job->ns, run->start, run->end, job->gpus);
        if (replay->fates[run->job].ended)
            spread_waiting(&timeline, job, MAX_OF(job->submitted, stopped[run->job]), run->start);
        stopped[run->job] = run->end;
    }
    free(stopped);
    fill_shares(&timeline.shares, &timeline.in_use);
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    chart_free(&timeline->in_use);
    chart_free(&timeline->shares);
    chart_free(&timeline->waiting_jobs);
    chart_free(&timeline->waiting_gpus);
}
