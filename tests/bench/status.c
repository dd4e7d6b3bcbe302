/* `muster status` against `kubectl get jobs`, turn about, on the same long line. */
#include <sys/resource.h>

#include "base/clock.h"
#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"
#include "tests/bench/bench.h"
#include "tests/bench/meters.h"

#define WAITING 5000
#define MEMBERS 4
#define ROUNDS 7

enum {
    WALL,
    CLIENT_CPU,
    SERVER_CPU,
    UNFOLDED_WALL,
    JSON_WALL,
    MISPLACED,
};

struct samples {
    duration_t wall[ROUNDS];
    duration_t client[ROUNDS];
    duration_t server[ROUNDS];
};

struct arrival {
    const char *submitted; /* RFC 3339 of one length, so it sorts as text */
    const char *name;
};

static duration_t children_cpu(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * SECOND + usage.ru_utime.tv_usec +
           usage.ru_stime.tv_usec;
}

static struct tool_run run_tool(struct trial *trial, enum tool tool, const char *const *words)
{
    struct invocation invocation = {.tool = tool, .arguments = words, .ns = BENCH_NAMESPACE};
    struct tool_run outcome = testbed_run(trial->bed, &invocation);
    trial_require(trial, outcome.status == 0 || FAIL(&trial->error, "%s", outcome.err));
    return outcome;
}

static void sample(struct trial *trial, enum tool tool, const char *const *words,
                   struct samples *samples, int round)
{
    duration_t client = children_cpu(), server = server_cpu(trial), began = clock_monotonic();
    struct tool_run outcome = run_tool(trial, tool, words);
    samples->wall[round] = clock_monotonic() - began;
    samples->client[round] = children_cpu() - client;
    samples->server[round] = server_cpu(trial) - server;
    tool_run_free(&outcome);
}

static void race(struct trial *trial, int figure, const char *const *for_kubectl,
                 const char *const *for_muster)
{
    struct samples kubectl, muster;
    for (int round = 0; round < ROUNDS; round++) {
        sample(trial, KUBECTL, for_kubectl, &kubectl, round);
        sample(trial, MUSTER, for_muster, &muster, round);
    }
    trial->rival_results.figures[figure] = median_milliseconds(kubectl.wall, ROUNDS);
    trial->results.figures[figure] = median_milliseconds(muster.wall, ROUNDS);
    if (figure != WALL)
        return;
    trial->rival_results.figures[CLIENT_CPU] = median_milliseconds(kubectl.client, ROUNDS);
    trial->results.figures[CLIENT_CPU] = median_milliseconds(muster.client, ROUNDS);
    trial->rival_results.figures[SERVER_CPU] = median_milliseconds(kubectl.server, ROUNDS);
    trial->results.figures[SERVER_CPU] = median_milliseconds(muster.server, ROUNDS);
}

static json_t *json_from(struct trial *trial, enum tool tool, const char *const *words)
{
    struct tool_run outcome = run_tool(trial, tool, words);
    json_t *json = json_loads(outcome.out, 0, NULL);
    tool_run_free(&outcome);
    return json;
}

static int compare_arrivals(const void *left, const void *right)
{
    const struct arrival *a = left, *b = right;
    int by_time = strcmp(a->submitted, b->submitted);
    return by_time ? by_time : strcmp(a->name, b->name);
}

/* All have one priority, so their stamps, as kubectl shows them, give the order. */
static double count_misplaced(struct trial *trial)
{
    json_t *jobs = json_from(trial, KUBECTL, WORDS("get", "jobs", "-o", "json"));
    json_t *status = json_from(trial, MUSTER, WORDS("status", "--state=waiting", "-o", "json"));
    ARRAY(struct arrival) line = {0};
    for (size_t i = 0; i < json_array_size(field(jobs, "items")); i++) {
        const json_t *job = json_array_get(field(jobs, "items"), i);
        const char *name = field_text(job, "metadata.name");
        if (text_starts_with(name, "waiting-"))
            ARRAY_PUSH(&line, {object_annotation(job, STAMP_SUBMITTED), name});
    }
    ARRAY_SORT(&line, compare_arrivals);
    int right = 0;
    for (size_t i = 0; i < line.count; i++) {
        const json_t *item = json_array_get(field(status, "items"), i);
        right += field_is(item, "name", line.items[i].name) &&
                 field_integer(item, "position", 0) == (int64_t)i + 1 &&
                 !field_is(item, "reason", "Pending");
    }
    ARRAY_FREE(&line);
    json_decref(status);
    json_decref(jobs);
    return WAITING - right;
}

static void run(struct trial *trial)
{
    struct work_plan plan = {.name = "first", .members = MEMBERS, .gpus = 8};
    trial_submit(trial, plan);
    trial_await_bound(trial, "first", MEMBERS);
    plan.name = "waiting";
    trial_submit_many(trial, plan, WAITING);
    await_quiet(trial);

    trial->results.figures[MISPLACED] = count_misplaced(trial);
    race(trial, WALL, WORDS("get", "jobs"), WORDS("status"));
    race(trial, UNFOLDED_WALL, WORDS("get", "jobs"), WORDS("status", "--unfold"));
    race(trial, JSON_WALL, WORDS("get", "jobs", "-o", "json"), WORDS("status", "-o", "json"));
}

const struct benchmark status_benchmark = {
    .name = "status",
    .summary = "`muster status` and `kubectl get jobs`, with 5,000 waiting Jobs",
    .is_solo = true,
    .rival = "kubectl",
    .nodes = 4,
    .run = run,
    .figures =
        {
            [WALL] = {.label = "the table, median ms", .goals = {{TIMES_FLOOR, 1}}},
            [CLIENT_CPU] = {.label = "  its own CPU, ms"},
            [SERVER_CPU] = {.label = "  API server's and etcd's CPU, ms"},
            [UNFOLDED_WALL] = {.label = "with --unfold, median ms", .goals = {{TIMES_FLOOR, 1}}},
            [JSON_WALL] = {.label = "with -o json, median ms", .goals = {{TIMES_FLOOR, 1}}},
            [MISPLACED] = {.label = "rows with a wrong position", .goals = {{AT_MOST, 0}}},
        },
};
