/*
 * What a long line costs, and how fast it moves. With no queue the Jobs are created suspended, and
 * the benchmark resumes the next one itself.
 */
#include "base/clock.h"
#include "base/text.h"
#include "kube/json.h"
#include "tests/bench/bench.h"
#include "tests/testbed/session.h"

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
    json_t *writes = testbed_muster_writes(trial->bed);
    double count = 0;
    for (size_t i = 0; i < json_array_size(writes); i++) {
        const json_t *object = field(json_array_get(writes, i), "objectRef");
        count += field_is(object, "resource", "jobs") || field_is(object, "resource", "events");
    }
    json_decref(writes);
    return count;
}

static void build_backlog(struct trial *trial)
{
    struct process_usage before = trial_await_quiet(trial);
    double writes = trial_api_writes(trial);
    double about_jobs = writes_about_jobs(trial);
    struct work_plan plan = {.name = "waiting", .members = MEMBERS, .gpus = 8};
    plan.overlay = trial->with_muster ? NULL : "{spec: {suspend: true}}";
    trial_submit_many(trial, plan, WAITING);
    struct process_usage after = trial_await_quiet(trial);

    trial->results[WRITES] = (trial_api_writes(trial) - writes) / WAITING;
    if (trial->with_muster) {
        trial->results[CPU] = (double)(after.cpu - before.cpu) / SECOND;
        trial->results[PEAK] = after.peak_mib;
        trial->results[WRITES_TO_WAITING] = writes_about_jobs(trial) - about_jobs;
    }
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
        testbed_kill(trial->bed, MUSTERD);
    trial_finish(trial, running);
    duration_t succeeded = clock_monotonic();
    if (with_kill)
        testbed_launch_muster(trial->bed, NULL);
    if (!trial->with_muster)
        resume_by_hand(trial, round);

    struct patience patience = {.what = "the next gang"};
    while (text_equal(newest_gang(trial), running))
        trial_require(trial, testbed_keep_waiting(trial->bed, &patience, &trial->error));
    return trial_await_bound(trial, newest_gang(trial), MEMBERS) - succeeded;
}

static double median_hand_over(struct trial *trial, bool with_kill)
{
    duration_t samples[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        samples[round] = hand_over(trial, round, with_kill);
        trial_await_quiet(trial);
    }
    return median_milliseconds(samples, ROUNDS);
}

static void run(struct trial *trial)
{
    trial_submit(trial, (struct work_plan){.name = "first", .members = MEMBERS, .gpus = 8});
    trial_await_bound(trial, "first", MEMBERS);
    build_backlog(trial);
    trial->results[HAND_OVER] = median_hand_over(trial, false);
    if (trial->with_muster)
        trial->results[KILL_TO_START] = median_hand_over(trial, true);
}

const struct benchmark backlog_benchmark = {
    .name = "backlog",
    .summary = "5,000 gangs of 4 eight-GPU pods, waiting for 4 full nodes",
    .nodes = 4,
    .run = run,
    .figures =
        {
            [CPU] = {.label = "musterd CPU until quiet, s"},
            [PEAK] = {.label = "musterd peak memory, MiB", .goal = GOAL_VALUE, .limit = 30},
            [WRITES] = {.label = "everyone's API writes per gang"},
            [WRITES_TO_WAITING] = {.label = "Muster's writes to waiting Jobs", .goal = GOAL_VALUE},
            [HAND_OVER] = {.label = "hand-over, median ms"},
            [KILL_TO_START] = {.label = "kill -9 to next start, median ms"},
        },
};
