#include "cli/act/published.h"

#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/timer.h"
#include "kube/watch.h"
#include "queue/objects/roster.h"

struct vigil {
    published_test_fn *test;
    void *context;
    bool passed;
    bool over;
};

static void on_queue(const json_t *queue, void *context)
{
    struct vigil *vigil = context;
    if (vigil->over || !field_is(queue, "metadata.name", JOBQUEUE_NAME))
        return;
    struct jobqueue_status status = jobqueue_status_decode(field(queue, "status"));
    vigil->over = vigil->passed = vigil->test(&status.report, vigil->context);
    queue_report_free(&status.report);
}

static void on_time_up(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct vigil *vigil = context;
    vigil->over = true;
}

bool published_await(const struct cluster *cluster, const char *ns, duration_t patience,
                     published_test_fn *test, void *context)
{
    struct vigil vigil = {.test = test, .context = context};
    struct kube_listener listener = {.put = on_queue, .context = &vigil};
    char *path = jobqueue_collection_path(ns);
    struct kube_response listed = kube_list(cluster->client, path, &listener);
    if (kube_succeeded(&listed) && !vigil.over && patience > 0) {
        struct kube_watch *watch = kube_watch_start(cluster->client, path, &listener);
        struct event *timer = evtimer_new(cluster->loop, on_time_up, &vigil);
        timer_arm(timer, patience);
        kube_client_run_until(cluster->client, &vigil.over);
        event_free(timer);
        kube_watch_stop(watch);
    }
    free(path);
    return vigil.passed;
}

char *published_uid(const struct workload *workload)
{
    if (workload->options.gang)
        return roster_uid(workload->ns, workload->options.gang);
    if (!workload->is_replicated || !workload->replicas)
        return xstrdup(workload->uid);
    struct workload first = workload_replica(workload, 0);
    char *uid = xstrdup(first.uid);
    workload_free(&first);
    return uid;
}

const struct gang_report *published_gang(const struct queue_report *report,
                                         const struct workload *workload)
{
    char *uid = published_uid(workload);
    const struct gang_report *found = NULL;
    ARRAY_EACH (listed, &report->gangs) {
        if (text_equal(listed->uid, uid))
            found = listed;
    }
    free(uid);
    return found;
}

static bool is_replica_of(const struct gang_report *gang, const struct workload *workload)
{
    bool found = false;
    for (uint32_t i = 0; i < workload->replicas && !found; i++) {
        char *uid = workload_replica_uid(workload->uid, i);
        found = text_equal(gang->uid, uid);
        free(uid);
    }
    return found;
}

bool published_is_parked(const struct queue_report *report, const struct workload *workload)
{
    const struct gang_report *own = published_gang(report, workload);
    ARRAY_EACH (gang, &report->gangs) {
        if (gang->standing.reason == REASON_PARKED &&
            (gang == own || (workload->is_replicated && is_replica_of(gang, workload))))
            return true;
    }
    return false;
}
