/*
 * What a long line costs, and how fast it moves. With no queue the Jobs are created suspended, and
 * the benchmark resumes the next one itself.
 */
#include "base/clock.h"
#include "base/text.h"
#include "tests/bench/bench.h"
#include "tests/bench/meters.h"

#define WAITING 5000
#define MEMBERS 4
#define ROUNDS 7

enum {
    CPU,
    PEAK,
    WRITES,
    WRITES_TO_WAITING,
    HAND_OVER,
    KILL_TO_START,
};

static double writes_about_jobs(const struct trial *trial)
{
    return audited_writes(trial, "jobs") + audited_writes(trial, "events");
}

static void build_backlog(struct trial *trial)
{
    double *figures = trial->results.figures;
    struct process_usage before = await_quiet(trial);
    json_t *writes = api_writes(trial);
    double about_jobs = writes_about_jobs(trial);
    struct work_plan plan = {.name = "waiting", .members = MEMBERS, .gpus = 8};
    plan.overlay = trial->controller ? NULL : "{spec: {suspend: true}}";
    trial_submit_many(trial, plan, WAITING);
    struct process_usage after = await_quiet(trial);

    trial->results.breakdown = api_writes_since(trial, writes, WAITING);
    figures[WRITES] = sum_of(trial->results.breakdown);
    if (trial->controller) {
        figures[CPU] = (double)(after.cpu - before.cpu) / SECOND;
        figures[PEAK] = after.peak_mib;
    }
    if (trial->contender == &muster_contender)
        figures[WRITES_TO_WAITING] = writes_about_jobs(trial) - about_jobs;
}

/* Only one gang fits at a time, so it is that of the newest pod. */
static const char *newest_gang(const struct trial *trial)
{
    struct pod_stories stories = history_find(trial->history, NULL, NULL);
    const char *job = stories.items[stories.count - 1]->job;
    ARRAY_FREE(&stories);
    return job;
}

static void resume_by_hand(struct trial *trial, int index)
{
    char *name = xasprintf("waiting-%d", index);
    struct target job = TARGET("Job", .ns = BENCH_NAMESPACE, .name = name);
    trial_require(trial, session_write(testbed_client(trial->bed, ADMIN), KUBE_MERGE_PATCH, job,
                                       manifest_parse("{spec: {suspend: false}}"), &trial->error));
    free(name);
}

static duration_t hand_over(struct trial *trial, int round, bool with_kill)
{
    const char *running = newest_gang(trial);
    /* Killed first, or it might admit the next gang before it dies. */
    if (with_kill)
        trial->contender->kill(trial);
    trial_finish(trial, running);
    duration_t succeeded = clock_monotonic();
    if (with_kill)
        trial->contender->launch(trial);
    if (!trial->controller)
        resume_by_hand(trial, round);

    struct patience patience = {.what = "the next gang", .limit = LONG_WAIT};
    while (text_equal(newest_gang(trial), running))
        trial_require(trial, trial_keep_waiting(trial, &patience));
    return trial_await_bound(trial, newest_gang(trial), MEMBERS) - succeeded;
}

static double median_hand_over(struct trial *trial, bool with_kill)
{
    duration_t samples[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        samples[round] = hand_over(trial, round, with_kill);
        await_quiet(trial);
    }
    return median_milliseconds(samples, ROUNDS);
}

static void run(struct trial *trial)
{
    trial_submit(trial, (struct work_plan){.name = "first", .members = MEMBERS, .gpus = 8});
    trial_await_bound(trial, "first", MEMBERS);
    build_backlog(trial);
    trial->results.figures[HAND_OVER] = median_hand_over(trial, false);
    if (trial->controller)
        trial->results.figures[KILL_TO_START] = median_hand_over(trial, true);
}

const struct benchmark backlog_benchmark = {
    .name = "backlog",
    .summary = "5,000 gangs of 4 eight-GPU pods, waiting for 4 full nodes",
    .nodes = 4,
    .run = run,
    .figures =
        {
            [CPU] = {"controller's CPU until quiet, s", {{PART_OF_KUEUE, 15}}},
            [PEAK] = {"controller's peak memory, MiB", {{PART_OF_KUEUE, 10}, {AT_MOST, 30}}},
            [WRITES] = {"everyone's API writes per gang", {{OVER_FLOOR, 0.05}}},
            [WRITES_TO_WAITING] = {"Muster's writes to waiting Jobs", {{AT_MOST, 0}}},
            [HAND_OVER] = {"hand-over, median ms", {{PART_OF_KUEUE, 10}}},
            [KILL_TO_START] = {"kill -9 to next start, median ms", {{PART_OF_KUEUE, 3}}},
        },
    .breakdown = "Everyone's API writes per waiting gang",
};
