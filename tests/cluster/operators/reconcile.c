/*
 * Writes wait for their answer, and the watches run meanwhile. They replace objects and never edit
 * them, so a reference that is held for the pass stays as it was.
 */
#include "tests/cluster/operators/reconcile.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "kube/watch.h"
#include "tests/cluster/operators/parts.h"
#include "tests/cluster/operators/pod_webhook.h"
#include "tests/testbed/manifest.h"
#include "tests/testbed/session.h"

#define RESYNC_PERIOD (500 * MILLISECOND)

static struct collection {
    const char *kind;
    reconcile_fn *reconcile; /* NULL if it is only read */
    struct kube_watch *watch;
    json_t *objects;  /* by UID */
    json_t *departed; /* the UIDs of those that go after the next pass */
} collections[] = {
    {.kind = "Pod"},
    {.kind = "Job"},
    {.kind = "StatefulSet"},
    {.kind = "TrainingRuntime"},
    {.kind = "ClusterTrainingRuntime"},
    {.kind = "TrainJob", .reconcile = reconcile_train_job},
    {.kind = "JobSet", .reconcile = reconcile_jobset},
    {.kind = "PyTorchJob", .reconcile = reconcile_kubeflow_job},
    {.kind = "TFJob", .reconcile = reconcile_kubeflow_job},
    {.kind = "XGBoostJob", .reconcile = reconcile_kubeflow_job},
    {.kind = "JAXJob", .reconcile = reconcile_kubeflow_job},
    {.kind = "PaddleJob", .reconcile = reconcile_kubeflow_job},
    {.kind = "MPIJob", .reconcile = reconcile_mpi_job},
    {.kind = "MPIJob.v1", .reconcile = reconcile_mpi_job_v1},
    {.kind = "RayJob", .reconcile = reconcile_ray_job},
    {.kind = "RayCluster", .reconcile = reconcile_ray_cluster},
    {.kind = "LeaderWorkerSet", .reconcile = reconcile_leader_worker_set},
    {.kind = "SparkApplication", .reconcile = reconcile_spark_application},
};

static struct {
    struct kube_client *client;
    bool pass_is_due;
    json_t *held;
} process;

json_t *for_this_pass(json_t *value)
{
    json_array_append_new(process.held, value);
    return value;
}

const char *pass_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *text = json_vsprintf(format, arguments);
    va_end(arguments);
    return json_string_value(for_this_pass(text));
}

/* An array, which later changes leave alone. */
static const json_t *seen(const char *kind)
{
    json_t *found = for_this_pass(json_array());
    for (size_t i = 0; i < COUNT_OF(collections); i++) {
        if (!text_equal(collections[i].kind, kind))
            continue;
        const char *uid;
        json_t *object;
        json_object_foreach (collections[i].objects, uid, object)
            json_array_append(found, object);
    }
    return found;
}

const json_t *seen_object(const char *kind, const json_t *neighbour, const char *name)
{
    EACH_OF (object, seen(kind)) {
        const char *ns = field_text(object, "metadata.namespace");
        if (text_equal(name_of(object), name) &&
            (!ns || field_is(neighbour, "metadata.namespace", ns)))
            return object;
    }
    return NULL;
}

const json_t *seen_children(const char *kind, const json_t *owner)
{
    json_t *children = for_this_pass(json_array());
    EACH_OF (object, seen(kind))
        EACH_OF (reference, field(object, "metadata.ownerReferences"))
            if (field_is(reference, "uid", field_text(owner, "metadata.uid")))
                json_array_append(children, object);
    return children;
}

/* Takes the body. Returns the answer's, or NULL after a failure. */
static const json_t *send_write(enum kube_verb verb, struct target target, json_t *body)
{
    struct kube_response response = session_call(process.client, verb, target, body);
    for_this_pass(response.body);
    if (!kube_succeeded(&response) && response.status != 404 && response.status != 409)
        log_error("%s", response.error.text);
    return kube_succeeded(&response) ? response.body : NULL;
}

bool is_really_gone(const char *kind, const json_t *neighbour, const char *name)
{
    struct target target = {kind, field_text(neighbour, "metadata.namespace"), name, NULL};
    struct kube_response response = session_call(process.client, KUBE_GET, target, NULL);
    json_decref(response.body);
    return response.status == 404;
}

static struct target place_of(const json_t *object, const char *suffix)
{
    return target_of(field_text(object, "kind"), object, suffix);
}

void ensure_exists(json_t *object)
{
    struct target collection = place_of(object, NULL);
    collection.name = NULL;
    if (!seen_object(collection.kind, object, name_of(object)))
        send_write(KUBE_CREATE, collection, json_incref(object));
}

static const json_t *patch_as_seen(const json_t *object, const char *suffix, const char *patch)
{
    json_t *body = manifest_parse(patch);
    json_object_set(section(body, "metadata"), "resourceVersion",
                    field(object, "metadata.resourceVersion"));
    return send_write(KUBE_MERGE_PATCH, place_of(object, suffix), body);
}

void amend(const json_t *object, const char *patch)
{
    patch_as_seen(object, NULL, patch);
}

void discard(const json_t *object, enum cascade cascade)
{
    if (!object || is_being_deleted(object))
        return;
    send_write(KUBE_DELETE, place_of(object, NULL),
               json_pack("{ss s{sO}}", "propagationPolicy",
                         cascade == CASCADE_FOREGROUND ? "Foreground" : "Background",
                         "preconditions", "uid", field(object, "metadata.uid")));
}

void discard_all(const json_t *objects)
{
    EACH_OF (object, objects)
        discard(object, CASCADE_BACKGROUND);
}

void set_job_suspended(const json_t *job, bool suspended)
{
    if (field_true(job, "spec.suspend") == suspended)
        return;
    if (!suspended && field(job, "status.startTime"))
        job = patch_as_seen(job, "/status", "{status: {startTime: null}}");
    if (job)
        amend(job, suspended ? "{spec: {suspend: true}}" : "{spec: {suspend: false}}");
}

static void reconcile_one(const struct collection *collection, const json_t *object)
{
    json_t *updated = copy_of(object);
    collection->reconcile(object, section(updated, "status"));
    if (!json_equal(updated, object))
        send_write(KUBE_REPLACE, target_of(collection->kind, object, "/status"),
                   json_incref(updated));
}

static void forget_departed(struct collection *collection, size_t count)
{
    for (; count > 0; count--) {
        json_object_del(collection->objects,
                        json_string_value(json_array_get(collection->departed, 0)));
        json_array_remove(collection->departed, 0);
        process.pass_is_due = true;
    }
}

static void run_pass(void)
{
    size_t departed[COUNT_OF(collections)];
    for (size_t i = 0; i < COUNT_OF(collections); i++)
        departed[i] = json_array_size(collections[i].departed);
    for (size_t i = 0; i < COUNT_OF(collections); i++) {
        if (!collections[i].reconcile)
            continue;
        EACH_OF (object, seen(collections[i].kind))
            if (!is_being_deleted(object))
                reconcile_one(&collections[i], object);
    }
    for (size_t i = 0; i < COUNT_OF(collections); i++)
        forget_departed(&collections[i], departed[i]);
    json_array_clear(process.held);
}

static void on_put(const json_t *object, void *context)
{
    struct collection *collection = context;
    json_object_set_new(collection->objects, field_text(object, "metadata.uid"),
                        json_deep_copy(object));
    process.pass_is_due = true;
}

/* Real pods take a while to stop, so an operator can count on seeing one being deleted. */
static void on_remove(const struct kube_identity *identity,
                      const json_t *last __attribute__((unused)), void *context)
{
    struct collection *collection = context;
    if (is_being_deleted(json_object_get(collection->objects, identity->uid)))
        json_array_append_new(collection->departed, json_string(identity->uid));
    else
        json_object_del(collection->objects, identity->uid);
    process.pass_is_due = true;
}

static void on_resync(evutil_socket_t socket __attribute__((unused)),
                      short what __attribute__((unused)), void *context __attribute__((unused)))
{
    process.pass_is_due = true;
}

static void start_watch(struct collection *collection)
{
    struct kube_listener listener = {.put = on_put, .remove = on_remove, .context = collection};
    char *path = target_path(TARGET(collection->kind));
    collection->objects = json_object();
    collection->departed = json_array();
    collection->watch = kube_watch_start(process.client, path, &listener);
    free(path);
}

/* Only the built-in kinds count, since a test may remove a CRD. */
static bool children_are_known(void)
{
    for (size_t i = 0; i < COUNT_OF(collections); i++)
        if (!strchr(api_version_of(collections[i].kind), '.') &&
            !kube_watch_is_current(collections[i].watch))
            return false;
    return true;
}

void operators_run(const char *kubeconfig, const struct pod_webhook *webhook)
{
    signal(SIGPIPE, SIG_IGN);
    struct error error;
    struct event_base *loop = event_base_new();
    process.client = session_open(loop, kubeconfig, &error);
    if (!process.client || !pod_webhook_serve(loop, webhook, &error)) {
        log_error("%s", error.text);
        _exit(EXIT_FAILURE);
    }
    process.held = json_array();
    for (size_t i = 0; i < COUNT_OF(collections); i++)
        start_watch(&collections[i]);
    struct timeval period = clock_timeval(RESYNC_PERIOD);
    event_add(event_new(loop, -1, EV_PERSIST, on_resync, NULL), &period);
    for (;;) {
        kube_client_run_until(process.client, &process.pass_is_due);
        process.pass_is_due = false;
        if (children_are_known())
            run_pass();
    }
}
