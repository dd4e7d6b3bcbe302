#include "cli/fetch.h"

#include "base/clock.h"
#include "cli/inventory.h"
#include "cli/target.h"
#include "kube/json.h"
#include "kube/names.h"

#define LEASE_PATH                                                                                 \
    "/apis/coordination.k8s.io/v1/namespaces/" MUSTER_NAMESPACE "/leases/" MUSTER_LEASE

#define SHORTEST_REST (2 * SECOND)

enum {
    REST_PER_BUSY = 5
};

struct fetch {
    struct view *view;
    const struct cluster *cluster;
    const struct fetch_plan *plan;
    struct kube_batch batch;
    struct inventory inventory;
    json_t *queues; /* they name kinds, so they are read once the configured ones are known */
};

static void on_queue(const json_t *object, void *context)
{
    const struct fetch *fetch = context;
    json_array_append(fetch->queues, (json_t *)object);
}

static void on_unreadable_queue(const struct kube_identity *identity, const char *why,
                                void *context)
{
    const struct fetch *fetch = context;
    ARRAY_PUSH(&fetch->view->warnings,
               xasprintf("The JobQueue of %s cannot be read: %s.", identity->ns, why));
}

static void on_workload(const struct workload_kind *kind, const json_t *object, void *context)
{
    view_add_workload(context, kind, object);
}

static bool take_lease(struct view *view, const struct kube_response *response, struct error *error)
{
    view->now = clock_now();
    if (kube_succeeded(response) || response->status == 404) {
        view_add_lease(view, response->body);
        return true;
    }
    struct right right = {"get", "leases.coordination.k8s.io", MUSTER_NAMESPACE};
    cluster_explain(response, &right, error);
    ARRAY_PUSH(&view->warnings, xasprintf("musterd may be down: %s.", error->text));
    return response->status != 0 && response->status != 401;
}

bool fetch_lease(struct view *view, const struct cluster *cluster, struct error *error)
{
    struct kube_batch batch = {.client = cluster->client};
    const struct kube_response *lease = kube_batch_get(&batch, LEASE_PATH, NULL);
    kube_batch_wait(&batch);
    bool ok = take_lease(view, lease, error);
    kube_batch_free(&batch);
    return ok;
}

static bool check_queues(const struct cluster *cluster, const struct kube_response *response,
                         struct error *error)
{
    if (kube_succeeded(response))
        return true;
    if (response->status == 404 ||
        (response->status == 403 && cluster_lacks_crd(cluster, "jobqueues")))
        return FAIL(error, "Muster is not installed in this cluster: it has no JobQueue CRD");
    cluster_explain(response, &(struct right){"list", "jobqueues.muster.dev", cluster->ns}, error);
    return false;
}

/* The summary only adds detail, so a view does without it if it must. */
static bool fetch_published(struct fetch *fetch, struct error *error)
{
    char *summary_at = summary_path(fetch->plan->with_nodes ? NULL : SUMMARY_TOTALS);
    char *queues_at = jobqueue_collection_path(fetch->cluster->ns);
    struct kube_listener listener = {
        .put = on_queue, .unreadable = on_unreadable_queue, .context = fetch};
    const struct kube_response *lease = kube_batch_get(&fetch->batch, LEASE_PATH, NULL);
    const struct kube_response *summary = kube_batch_get(&fetch->batch, summary_at, NULL);
    const struct kube_response *queues = kube_batch_list(&fetch->batch, queues_at, &listener);
    const struct kube_response *node =
        fetch->plan->with_nodes ? kube_batch_get(&fetch->batch, "/api/v1/nodes?limit=1", NULL)
                                : NULL;
    inventory_prepare(&fetch->inventory, &fetch->batch);
    kube_batch_wait(&fetch->batch);
    free(queues_at);
    free(summary_at);

    summary_decode(&fetch->view->summary, summary->body);
    fetch->view->nodes_refused = node && node->status == 403;
    return take_lease(fetch->view, lease, error) && check_queues(fetch->cluster, queues, error);
}

/* A cluster may have a hundred thousand pods, so they are listed only where there is a sign. */
static bool fetch_pods(struct fetch *fetch, struct error *error)
{
    bool name_is_unknown = false;
    for (size_t i = 0; i < fetch->plan->name_count; i++)
        name_is_unknown |= !view_knows_name(fetch->view, target_name_in(fetch->plan->names[i]));
    struct strings namespaces = view_namespaces_with_pods(fetch->view, name_is_unknown);
    bool ok = inventory_list_pods(&fetch->inventory, fetch->cluster, &namespaces, error);
    strings_free(&namespaces);
    return ok;
}

/* After the queues, so that a published gang that these lists lack has really gone. */
static bool fetch_workloads(struct fetch *fetch, struct error *error)
{
    struct view *view = fetch->view;
    if (!inventory_list(&fetch->inventory, fetch->cluster, error))
        return false;
    for (size_t i = 0; i < json_array_size(fetch->queues); i++)
        view_add_queue(view, json_array_get(fetch->queues, i));
    if (!fetch_pods(fetch, error))
        return false;
    ARRAY_EACH (kind, &fetch->inventory.refused)
        strings_add(&view->refused_kinds, (*kind)->name);
    ARRAY_EACH (warning, &fetch->inventory.warnings)
        strings_add(&view->warnings, *warning);
    char *refusals = inventory_describe_refusals(&fetch->inventory, view->ns);
    if (refusals)
        ARRAY_PUSH(&view->warnings, xasprintf("Some gangs may be missing, since %s.", refusals));
    free(refusals);
    return true;
}

struct fetch_plan fetch_plan_for(const struct arguments *arguments)
{
    return (struct fetch_plan){.names = arguments->operands.items,
                               .name_count = arguments->operands.count};
}

bool fetch_view_from(struct view *view, const struct cluster *cluster,
                     const struct fetch_plan *plan, struct error *error)
{
    *view = (struct view){.ns = xstrdup(cluster->ns)};
    struct fetch fetch = {
        .view = view,
        .cluster = cluster,
        .plan = plan,
        .batch = {.client = cluster->client},
        .inventory = {.put = on_workload, .context = view, .leaves_out_pods = true},
        .queues = json_array(),
    };
    bool ok = fetch_published(&fetch, error) && fetch_workloads(&fetch, error);
    if (ok && view->ns && !view->sources && !view->bystanders.count)
        ok = cluster_check_namespace(cluster, view->ns, error);
    if (ok)
        view_settle(view);
    json_decref(fetch.queues);
    inventory_free(&fetch.inventory);
    kube_batch_free(&fetch.batch);
    return ok;
}

duration_t fetch_rest_after(duration_t busy)
{
    return MAX_OF(SHORTEST_REST, MIN_OF(REST_PER_BUSY * busy, MINUTE));
}
