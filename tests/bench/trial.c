#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "tests/bench/bench.h"
#include "tests/testbed/kubelet.h"
#include "tests/testbed/session.h"

#define CLIENTS 8
#define LONG_WAIT (15 * MINUTE)
#define QUIET_SPELL (3 * SECOND)
#define IDLE_CPU (QUIET_SPELL / 100)

void trial_require(struct trial *trial, bool ok)
{
    if (ok)
        return;
    if (trial->bed)
        testbed_show_logs(trial->bed);
    fprintf(stderr, "The benchmark failed: %s\n", trial->error.text);
    exit(EXIT_FAILURE);
}

static struct kube_client *admin_of(const struct trial *trial)
{
    return testbed_client(trial->bed, ADMIN);
}

static void add_nodes(struct trial *trial, int count)
{
    for (int i = 0; i < count; i++) {
        char *name = xasprintf("node-%d", i);
        json_t *node = manifest_node(&(struct node_plan){.name = name, .gpus = 8});
        free(name);
        trial_require(trial, session_create(admin_of(trial), node, &trial->error));
    }
}

void trial_run(struct trial *trial, const struct benchmark *benchmark)
{
    for (size_t i = 0; i < MAX_FIGURES; i++)
        trial->results[i] = trial->rival_results[i] = NAN;
    struct testbed_options options = {.without_muster = !trial->with_muster};
    trial->bed = testbed_start(&options, &trial->error);
    trial_require(trial, trial->bed);
    trial->history = history_start(trial->bed, &trial->error);
    trial_require(trial, trial->history);
    trial_require(trial, testbed_add_namespace(trial->bed, BENCH_NAMESPACE, ADMIN, &trial->error));
    add_nodes(trial, benchmark->nodes);

    trial_submit(trial, (struct work_plan){.name = "warm-up", .gpus = 1});
    trial_await_bound(trial, "warm-up", 1);
    trial_finish(trial, "warm-up");
    trial_await_quiet(trial);

    benchmark->run(trial);

    history_stop(trial->history);
    bool stopped = testbed_stop(trial->bed, &trial->error);
    trial->bed = NULL;
    trial_require(trial, stopped);
}

static struct work_plan complete_plan(const struct trial *trial, struct work_plan plan)
{
    plan.ns = plan.ns ? plan.ns : BENCH_NAMESPACE;
    plan.unqueued = !trial->with_muster;
    return plan;
}

void trial_submit(struct trial *trial, struct work_plan plan)
{
    plan = complete_plan(trial, plan);
    trial_require(trial, session_create(admin_of(trial), manifest_job(&plan), &trial->error));
}

struct flood {
    struct trial *trial;
    struct work_plan plan;
    int count;
    int sent;
    int answered;
};

static kube_reply_fn on_submitted;

static void submit_next(struct flood *flood)
{
    if (flood->sent == flood->count)
        return;
    struct work_plan plan = flood->plan;
    char *name = xasprintf("%s-%d", plan.name, flood->sent++);
    plan.name = name;
    session_send(admin_of(flood->trial), KUBE_CREATE, TARGET("Job", .ns = plan.ns),
                 manifest_job(&plan), on_submitted, flood);
    free(name);
}

static void on_submitted(const struct kube_response *response, void *context)
{
    struct flood *flood = context;
    flood->trial->error = response->error;
    trial_require(flood->trial, kube_succeeded(response));
    flood->answered++;
    submit_next(flood);
}

void trial_submit_many(struct trial *trial, struct work_plan plan, int count)
{
    struct flood flood = {.trial = trial, .plan = complete_plan(trial, plan), .count = count};
    for (int i = 0; i < CLIENTS; i++)
        submit_next(&flood);
    struct patience patience = {.what = "the Jobs to be accepted", .limit = LONG_WAIT};
    while (flood.answered < count)
        trial_require(trial, testbed_keep_waiting(trial->bed, &patience, &trial->error));
}

duration_t trial_bound_at(const struct trial *trial, const char *job, size_t members)
{
    struct pod_stories stories = history_find(trial->history, NULL, job);
    duration_t last = 0;
    size_t bound = 0;
    ARRAY_EACH (story, &stories) {
        bound += (*story)->bound.at != 0;
        last = MAX_OF(last, (*story)->bound.at);
    }
    ARRAY_FREE(&stories);
    return bound >= members ? last : 0;
}

duration_t trial_await_bound(struct trial *trial, const char *job, size_t members)
{
    struct patience patience = {.what = job};
    while (!trial_bound_at(trial, job, members))
        trial_require(trial, testbed_keep_waiting(trial->bed, &patience, &trial->error));
    return trial_bound_at(trial, job, members);
}

void trial_finish(struct trial *trial, const char *job)
{
    struct pod_stories stories = history_find(trial->history, NULL, job);
    ARRAY_EACH (story, &stories) {
        struct target pod = {"Pod", (*story)->ns, (*story)->name, "/status"};
        json_t *object = session_get(admin_of(trial), pod);
        trial_require(trial, session_write(admin_of(trial), KUBE_STRATEGIC_PATCH, pod,
                                           kubelet_exit_patch(object, 0), &trial->error));
        json_decref(object);
    }
    ARRAY_FREE(&stories);
}

static bool counts_writes(const char *metric)
{
    static const char *const verbs[] = {"verb=\"POST\"", "verb=\"PUT\"", "verb=\"PATCH\"",
                                        "verb=\"APPLY\"", "verb=\"DELETE\""};
    if (!text_starts_with(metric, "apiserver_request_total{") ||
        strstr(metric, "resource=\"leases\"") || strstr(metric, "dry_run=\"All\""))
        return false;
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (strstr(metric, verbs[i]))
            return true;
    return false;
}

double trial_api_writes(struct trial *trial)
{
    struct invocation scrape = {.tool = KUBECTL, .arguments = WORDS("get", "--raw", "/metrics")};
    struct tool_run metrics = testbed_run(trial->bed, &scrape);
    trial_require(trial, metrics.status == 0 || FAIL(&trial->error, "%s", metrics.err));
    double writes = 0;
    char *rest = metrics.out;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (counts_writes(line))
            writes += strtod(strrchr(line, ' '), NULL);
    tool_run_free(&metrics);
    return writes;
}

struct process_usage trial_muster_usage(const struct trial *trial)
{
    return process_usage(testbed_process(trial->bed, MUSTERD));
}

struct process_usage trial_await_quiet(struct trial *trial)
{
    struct patience patience = {.what = "the cluster to go quiet", .limit = LONG_WAIT};
    for (;;) {
        double writes = trial_api_writes(trial);
        struct process_usage usage = trial_muster_usage(trial);
        testbed_pause(trial->bed, QUIET_SPELL);
        if (trial_muster_usage(trial).cpu - usage.cpu <= IDLE_CPU &&
            trial_api_writes(trial) == writes)
            return usage;
        trial_require(trial, testbed_keep_waiting(trial->bed, &patience, &trial->error));
    }
}

static int compare_durations(const void *left, const void *right)
{
    duration_t a = *(const duration_t *)left;
    duration_t b = *(const duration_t *)right;
    return (a > b) - (a < b);
}

double median_milliseconds(duration_t *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_durations);
    duration_t middle_pair = samples[(count - 1) / 2] + samples[count / 2];
    return (double)middle_pair / 2 / MILLISECOND;
}
