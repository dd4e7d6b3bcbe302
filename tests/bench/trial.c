#include "tests/bench/trial.h"

#include <math.h>
#include <stdio.h>

#include "tests/bench/flood.h"
#include "tests/bench/meters.h"
#include "tests/testbed/kubelet.h"

#define NODES_PER_RACK 8

void trial_require(struct trial *trial, bool ok)
{
    if (ok)
        return;
    if (trial->bed)
        testbed_show_logs(trial->bed);
    if (trial->bed && trial->guest_log)
        file_show_tail(trial->guest_log, 20);
    fprintf(stderr, "The benchmark failed with %s: %s\n", trial->contender->name,
            trial->error.text);
    exit(EXIT_FAILURE);
}

bool trial_keep_waiting(struct trial *trial, struct patience *patience)
{
    if (trial->guest.pid && !process_is_running(&trial->guest))
        return FAIL(&trial->error, "its controller ended with status %d", trial->guest.status);
    return testbed_keep_waiting(trial->bed, patience, &trial->error);
}

static struct kube_client *admin_of(const struct trial *trial)
{
    return testbed_client(trial->bed, ADMIN);
}

static json_t *racked_node(const struct flood *flood, struct target node, int index)
{
    (void)flood;
    char *labels = xasprintf("{" RACK_LABEL ": rack-%d}", index / NODES_PER_RACK);
    json_t *object = manifest_node(
        &(struct node_plan){.name = node.name, .gpus = GPUS_PER_NODE, .labels = labels});
    free(labels);
    return object;
}

static void add_namespaces(struct trial *trial, int count)
{
    strings_add(&trial->namespaces, BENCH_NAMESPACE);
    for (int i = 1; i < count; i++)
        ARRAY_PUSH(&trial->namespaces, xasprintf(BENCH_NAMESPACE "-%d", i));
    ARRAY_EACH (ns, &trial->namespaces)
        trial_require(trial, testbed_add_namespace(trial->bed, *ns, ADMIN, &trial->error));
}

void trial_start(struct trial *trial, const struct contender *contender, int nodes, int namespaces)
{
    *trial = (struct trial){.contender = contender, .nodes = nodes};
    for (size_t i = 0; i < MAX_FIGURES; i++)
        trial->results.figures[i] = trial->rival_results.figures[i] = NAN;
    struct testbed_options options = {.without_muster = !contender->muster_flags,
                                      .muster_flags = contender->muster_flags};
    trial->bed = testbed_start(&options, &trial->error);
    trial_require(trial, trial->bed);
    trial->history = history_start(trial->bed, &trial->error);
    trial_require(trial, trial->history);
    add_namespaces(trial, namespaces);
    flood_run((struct flood){"Node", "node", nodes, .body = racked_node, .trial = trial});
    if (contender->install)
        contender->install(trial);

    trial_submit(trial, (struct work_plan){.name = "warm-up", .gpus = 1});
    trial_await_bound(trial, "warm-up", 1);
    trial_finish(trial, "warm-up");
    await_quiet(trial);
}

void trial_stop(struct trial *trial)
{
    history_stop(trial->history);
    process_kill(&trial->guest);
    strings_free(&trial->namespaces);
    bool stopped = testbed_stop(trial->bed, &trial->error);
    trial->bed = NULL;
    trial_require(trial, stopped);
}

static json_t *enrolled_job(const struct trial *trial, struct work_plan plan)
{
    plan.ns = plan.ns ? plan.ns : BENCH_NAMESPACE;
    plan.unqueued = true;
    json_t *job = manifest_job(&plan);
    if (trial->contender->enrol)
        trial->contender->enrol(job);
    return job;
}

void trial_submit(struct trial *trial, struct work_plan plan)
{
    trial_require(trial, session_create(admin_of(trial), enrolled_job(trial, plan), &trial->error));
}

static json_t *planned_job(const struct flood *flood, struct target job, int index)
{
    (void)index;
    struct work_plan plan = *flood->plan;
    plan.ns = job.ns;
    plan.name = job.name;
    return enrolled_job(flood->trial, plan);
}

void trial_submit_many(struct trial *trial, struct work_plan plan, int count)
{
    flood_run((struct flood){"Job", plan.name, count, .body = planned_job, .plan = &plan,
                             .trial = trial});
}

/* 0 until enough are bound. */
static duration_t last_bound_at(const struct trial *trial, const char *job, size_t members)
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
    struct patience patience = {.what = job ? job : "all pods", .limit = job ? 0 : LONG_WAIT};
    while (!last_bound_at(trial, job, members))
        trial_require(trial, trial_keep_waiting(trial, &patience));
    return last_bound_at(trial, job, members);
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
