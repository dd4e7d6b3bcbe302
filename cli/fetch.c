#include "cli/fetch.h"

#include "base/clock.h"
#include "cli/cluster.h"
#include "kube/names.h"
#include "kube/watch.h"

#define LEASE_PATH                                                                                 \
    "/apis/coordination.k8s.io/v1/namespaces/" MUSTER_NAMESPACE "/leases/" MUSTER_LEASE
#define FIRST_CONTACT_TIMEOUT (15 * SECOND)

struct listing {
    struct view *view;
    const struct workload_kind *kind; /* NULL for JobQueues */
};

static bool fetch_lease(struct view *view, struct kube_client *client, struct error *error)
{
    struct kube_request request = {.path = LEASE_PATH, .timeout = FIRST_CONTACT_TIMEOUT};
    struct kube_response response = kube_call(client, &request);
    view->now = clock_now();
    if (kube_succeeded(&response) || response.status == 404) {
        view_add_lease(view, response.status == 404 ? NULL : response.body);
    } else {
        struct right right = {"get", "leases.coordination.k8s.io", MUSTER_NAMESPACE};
        cluster_explain(&response, &right, error);
        ARRAY_PUSH(&view->warnings, xasprintf("musterd may be down: %s.", error->text));
    }
    json_decref(response.body);
    return response.status != 0 && response.status != 401;
}

static void on_object(const json_t *object, void *context)
{
    const struct listing *listing = context;
    if (listing->kind)
        view_add_workload(listing->view, listing->kind, object);
    else
        view_add_queue(listing->view, object);
}

static void on_unreadable(const struct kube_identity *identity, const char *why, void *context)
{
    const struct listing *listing = context;
    ARRAY_PUSH(&listing->view->warnings,
               xasprintf("%s %s/%s is left out, as it cannot be read: %s.",
                         listing->kind ? listing->kind->name : "JobQueue", identity->ns,
                         identity->name, why));
}

static struct kube_response list_into(struct view *view, struct kube_client *client,
                                      const struct workload_kind *kind)
{
    struct listing listing = {view, kind};
    struct kube_listener listener = {
        .put = on_object, .unreadable = on_unreadable, .context = &listing};
    char *path =
        kind ? workload_kind_path(kind, view->ns, NULL) : jobqueue_collection_path(view->ns);
    struct kube_response response = kube_list(client, path, &listener);
    free(path);
    return response;
}

/* RBAC refuses even what does not exist, but any user may ask whether an API is served. */
static bool crd_is_missing(struct kube_client *client)
{
    struct kube_request request = {.path = "/apis/" JOBQUEUE_API_VERSION};
    struct kube_response response = kube_call(client, &request);
    json_decref(response.body);
    return response.status == 404;
}

static bool fetch_queues(struct view *view, struct kube_client *client, struct error *error)
{
    struct kube_response response = list_into(view, client, NULL);
    if (kube_succeeded(&response))
        return true;
    if (response.status == 404 || (response.status == 403 && crd_is_missing(client)))
        return FAIL(error, "Muster is not installed in this cluster: it has no JobQueue CRD");
    cluster_explain(&response, &(struct right){"list", "jobqueues.muster.dev", view->ns}, error);
    return false;
}

/* After the queues, so that a published gang that this list lacks has really gone. */
static bool fetch_workloads(struct view *view, struct kube_client *client, struct error *error)
{
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        struct kube_response response = list_into(view, client, kind);
        if (kube_succeeded(&response))
            continue;
        cluster_explain(&response, &(struct right){"list", kind->plural, view->ns}, error);
        if (response.status != 403)
            return false;
        ARRAY_PUSH(&view->warnings, xasprintf("Published gangs only: %s.", error->text));
        return true;
    }
    view->workloads_listed = true;
    return true;
}

bool fetch_view(struct view *view, const struct arguments *arguments, struct console *console)
{
    struct cluster cluster;
    struct error error;
    bool ok = cluster_open(&cluster, arguments, &error);
    *view = (struct view){.ns = xstrdup(cluster.ns)};
    ok = ok && fetch_lease(view, cluster.client, &error) &&
         fetch_queues(view, cluster.client, &error) &&
         fetch_workloads(view, cluster.client, &error);
    cluster_close(&cluster);
    if (ok)
        view_settle(view);
    else
        console_warn(console, "%s", error.text);
    return ok;
}
