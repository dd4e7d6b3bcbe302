/*
 * Each pod has one timer, set from its latest state. A write names the version that it was based
 * on, so it cannot undo a test's, and it is repeated until the watch shows a newer one.
 */
#include "tests/testbed/kubelet.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>
#include <uthash.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "kube/json.h"
#include "kube/watch.h"
#include "tests/testbed/session.h"

#define RETRY_AFTER (2 * SECOND)
#define EXIT_ON_SIGTERM (128 + SIGTERM)

enum chore {
    CHORE_NONE,
    CHORE_FAIL_TO_PULL,
    CHORE_START,
    CHORE_EXIT,
    CHORE_TERMINATE,
    CHORE_REMOVE,
};

struct kubelet {
    struct event_base *loop;
    struct kube_client *client;
    struct bound_pod *pods;
};

struct bound_pod {
    char *uid;
    struct kubelet *kubelet;
    json_t *object;
    duration_t bound_at;
    duration_t started_at;
    duration_t deleted_at;
    enum chore next;
    struct event *timer;
    UT_hash_handle hh;
};

/* Takes the state. */
static json_t *status_patch(const json_t *pod, const char *phase, json_t *state)
{
    bool running = text_equal(phase, "Running");
    json_t *statuses = json_array();
    size_t index;
    json_t *container;
    json_array_foreach (field(pod, "spec.containers"), index, container)
        json_array_append_new(statuses, json_pack("{sO sO sb sO}", "name", field(container, "name"),
                                                  "image", field(container, "image"), "ready",
                                                  running, "state", state));
    json_decref(state);
    return json_pack("{s{ss so s[{ss ss}]}}", "status", "phase", phase, "containerStatuses",
                     statuses, "conditions", "type", "Ready", "status", running ? "True" : "False");
}

json_t *kubelet_exit_patch(const json_t *pod, int exit_code)
{
    return status_patch(pod, exit_code ? "Failed" : "Succeeded",
                        json_pack("{s{si ss ss}}", "terminated", "exitCode", exit_code, "reason",
                                  exit_code ? "Error" : "Completed", "finishedAt",
                                  instant_format(clock_now()).text));
}

static json_t *start_patch(const json_t *pod)
{
    struct time_text now = instant_format(clock_now());
    json_t *state = json_pack("{s{ss} sn}", "running", "startedAt", now.text, "waiting");
    json_t *patch = status_patch(pod, "Running", state);
    json_object_set_new(field(patch, "status"), "startTime", json_string(now.text));
    return patch;
}

static json_t *pull_failure_patch(const json_t *pod)
{
    return status_patch(pod, "Pending",
                        json_pack("{s{ss ss}}", "waiting", "reason", "ImagePullBackOff", "message",
                                  "Back-off pulling image"));
}

static void log_failure(const struct kube_response *response, void *context __attribute__((unused)))
{
    if (!kube_succeeded(response) && response->status != 404 && response->status != 409)
        log_warn("%s", response->error.text);
}

static void write_status(const struct bound_pod *pod, json_t *patch)
{
    json_t *version = field(pod->object, "metadata.resourceVersion");
    json_object_set_new(patch, "metadata", json_pack("{sO}", "resourceVersion", version));
    session_send(pod->kubelet->client, KUBE_STRATEGIC_PATCH,
                 target_of("Pod", pod->object, "/status"), patch, log_failure, NULL);
}

static void remove_pod(const struct bound_pod *pod)
{
    json_t *options = delete_at_once();
    json_object_set_new(options, "preconditions", json_pack("{ss}", "uid", pod->uid));
    session_send(pod->kubelet->client, KUBE_DELETE, target_of("Pod", pod->object, NULL), options,
                 log_failure, NULL);
}

static void schedule(struct bound_pod *pod, enum chore chore, duration_t at)
{
    pod->next = chore;
    struct timeval delay = clock_timeval(at - clock_monotonic());
    evtimer_add(pod->timer, &delay);
}

static void do_chore(evutil_socket_t socket __attribute__((unused)),
                     short what __attribute__((unused)), void *context)
{
    struct bound_pod *pod = context;
    const char *code = object_annotation(pod->object, KUBELET_EXIT_CODE);
    switch (pod->next) {
    case CHORE_NONE:
        return;
    case CHORE_FAIL_TO_PULL:
        write_status(pod, pull_failure_patch(pod->object));
        break;
    case CHORE_START:
        write_status(pod, start_patch(pod->object));
        break;
    case CHORE_EXIT:
        write_status(pod, kubelet_exit_patch(pod->object, code ? (int)strtol(code, NULL, 10) : 0));
        break;
    case CHORE_TERMINATE:
        write_status(pod, kubelet_exit_patch(pod->object, EXIT_ON_SIGTERM));
        break;
    case CHORE_REMOVE:
        remove_pod(pod);
        break;
    }
    schedule(pod, pod->next, clock_monotonic() + RETRY_AFTER);
}

/* Schedules the chore for as long after `since` as the pod's annotation says. */
static void schedule_as_told(struct bound_pod *pod, enum chore chore, duration_t since,
                             const char *annotation, const char *fallback)
{
    const char *order = object_annotation(pod->object, annotation);
    order = order ? order : fallback;
    duration_t delay;
    struct error error;
    if (text_equal(order, "never"))
        return;
    if (duration_parse(order, &delay, &error))
        schedule(pod, chore, since + delay);
    else
        log_error("%s: %s: %s", field_text(pod->object, "metadata.name"), annotation, error.text);
}

static duration_t first_seen(duration_t *at)
{
    if (!*at)
        *at = clock_monotonic();
    return *at;
}

/* The caller frees it. */
static char *run_time_of_command(const json_t *pod)
{
    const json_t *command = field(json_array_get(field(pod, "spec.containers"), 0), "command");
    const char *seconds = json_string_value(json_array_get(command, 1));
    bool sleeps = json_array_size(command) == 2 &&
                  text_equal(json_string_value(json_array_get(command, 0)), "sleep") && *seconds &&
                  !seconds[strspn(seconds, "0123456789")];
    return sleeps ? xasprintf("%ss", seconds) : xstrdup("never");
}

static void plan_next_chore(struct bound_pod *pod)
{
    const json_t *object = pod->object;
    bool ended =
        field_is(object, "status.phase", "Succeeded") || field_is(object, "status.phase", "Failed");
    /* A grace period of 0 means that the pod is only waiting for its finalizers. */
    bool deleted = field(object, "metadata.deletionTimestamp");
    bool released = field_integer(object, "metadata.deletionGracePeriodSeconds", 0) == 0;

    pod->next = CHORE_NONE;
    if (ended) {
        if (deleted && !released)
            schedule(pod, CHORE_REMOVE, 0);
    } else if (deleted) {
        schedule_as_told(pod, CHORE_TERMINATE, first_seen(&pod->deleted_at), KUBELET_STOP_AFTER,
                         "0s");
    } else if (field_is(object, "status.phase", "Running")) {
        char *run_time = run_time_of_command(object);
        schedule_as_told(pod, CHORE_EXIT, first_seen(&pod->started_at), KUBELET_RUN_FOR, run_time);
        free(run_time);
    } else if (object_annotation(object, KUBELET_START_AFTER) &&
               !field(object, "status.containerStatuses")) {
        first_seen(&pod->bound_at);
        schedule(pod, CHORE_FAIL_TO_PULL, 0);
    } else {
        schedule_as_told(pod, CHORE_START, first_seen(&pod->bound_at), KUBELET_START_AFTER, "0s");
    }
}

static void on_put(const json_t *object, void *context)
{
    struct kubelet *kubelet = context;
    const char *uid = field_text(object, "metadata.uid");
    struct bound_pod *pod;
    HASH_FIND_STR(kubelet->pods, uid, pod);
    if (!pod) {
        pod = NEW(struct bound_pod);
        pod->uid = xstrdup(uid);
        pod->kubelet = kubelet;
        pod->timer = evtimer_new(kubelet->loop, do_chore, pod);
        HASH_ADD_STR(kubelet->pods, uid, pod);
    }
    json_decref(pod->object);
    pod->object = json_deep_copy(object);
    plan_next_chore(pod);
}

static void on_remove(const struct kube_identity *identity,
                      const json_t *last __attribute__((unused)), void *context)
{
    struct kubelet *kubelet = context;
    struct bound_pod *pod;
    HASH_FIND_STR(kubelet->pods, identity->uid, pod);
    if (!pod)
        return;
    HASH_DEL(kubelet->pods, pod);
    event_free(pod->timer);
    json_decref(pod->object);
    free(pod->uid);
    free(pod);
}

void kubelet_run(const char *kubeconfig)
{
    signal(SIGPIPE, SIG_IGN);
    log_set_level(LOG_LEVEL_INFO);
    struct error error = {"the event loop ended"};
    struct kubelet kubelet = {.loop = event_base_new()};
    kubelet.client = session_open(kubelet.loop, kubeconfig, &error);
    if (kubelet.client) {
        struct kube_listener listener = {.put = on_put, .remove = on_remove, .context = &kubelet};
        kube_watch_start(kubelet.client, "/api/v1/pods?fieldSelector=spec.nodeName%21%3D",
                         &listener);
        event_base_dispatch(kubelet.loop);
    }
    log_error("%s", error.text);
    _exit(EXIT_FAILURE);
}
