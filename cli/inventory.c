#include "cli/inventory.h"

#include "base/text.h"
#include "kube/json.h"
#include "kube/kinds/companions.h"
#include "kube/kinds/description.h"
#include "kube/names.h"
#include "kube/path.h"

/* Every resource of every group, in one answer that any user may have. */
#define ACCEPT_DISCOVERY "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
#define KINDS_PATH "/api/v1/namespaces/" MUSTER_NAMESPACE "/configmaps/" KINDS_CONFIG_MAP

enum {
    MOST_POD_LISTS = 8 /* beyond that, one list of the cluster's pods is cheaper */
};

struct listing {
    struct inventory *inventory;
    const struct workload_kind *kind;
    const char *ns;
    const struct kube_response *response;
};

struct listings {
    ARRAY_FIELDS(struct listing);
};

void inventory_prepare(struct inventory *inventory, struct kube_batch *batch)
{
    inventory->discovery = kube_batch_get(batch, "/apis", ACCEPT_DISCOVERY);
    inventory->configuration = kube_batch_get(batch, KINDS_PATH, NULL);
}

static const json_t *find_by(const json_t *array, const char *path, const char *value)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (field_is(json_array_get(array, i), path, value))
            return json_array_get(array, i);
    }
    return NULL;
}

/* If discovery has failed, only the list itself can tell. */
static bool may_be_served(const struct inventory *inventory, const char *api_version,
                          const char *plural)
{
    const json_t *groups = field(inventory->discovery->body, "items");
    const char *slash = strchr(api_version, '/');
    if (!groups || !slash)
        return true;
    char *name = xstrndup(api_version, (size_t)(slash - api_version));
    const json_t *group = find_by(groups, "metadata.name", name);
    free(name);
    const json_t *version = find_by(field(group, "versions"), "version", slash + 1);
    return find_by(field(version, "resources"), "resource", plural) != NULL;
}

static bool is_worth_listing(const struct inventory *inventory, const struct workload_kind *kind)
{
    if (kind->restraint == RESTRAINT_BARE)
        return !inventory->leaves_out_pods;
    return !kind->is_custom || may_be_served(inventory, kind->api_version, kind->plural);
}

static bool configure_kinds(const json_t *config_map, struct error *error)
{
    const json_t *text = json_object_get(field(config_map, "data"), KINDS_CONFIG_KEY);
    return !json_is_string(text) ||
           workload_kinds_configure(json_string_value(text), json_string_length(text), error) ||
           FAIL_IN(error, "ConfigMap %s/%s", MUSTER_NAMESPACE, KINDS_CONFIG_MAP);
}

enum kinds_result inventory_require_kinds(const struct cluster *cluster, struct error *error)
{
    struct kube_batch batch = {.client = cluster->client};
    const struct kube_response *response = kube_batch_get(&batch, KINDS_PATH, NULL);
    kube_batch_wait(&batch);
    enum kinds_result result = KINDS_UNREAD;
    if (kube_succeeded(response) || response->status == 404)
        result = configure_kinds(response->body, error) ? KINDS_COMPLETE : KINDS_INVALID;
    else
        cluster_explain(response,
                        &(struct right){"get", "configmaps/" KINDS_CONFIG_MAP, MUSTER_NAMESPACE},
                        error);
    kube_batch_free(&batch);
    return result;
}

void inventory_register_kinds(const struct cluster *cluster)
{
    struct error ignored;
    inventory_require_kinds(cluster, &ignored);
}

static void on_companion(const json_t *object, void *context)
{
    const struct companion_kind *companion = context;
    companions_put(companion->name, object);
}

/* Who may not read them still gets the sizes that musterd has published. */
static void read_companions(const struct inventory *inventory, const struct cluster *cluster)
{
    struct kube_batch batch = {.client = cluster->client};
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct companion_kind *each = workload_kind_at(i)->companions;
        for (; each && each->name; each++) {
            if (!may_be_served(inventory, each->api_version, each->plural))
                continue;
            char *path = kube_path(each->api_version, each->is_namespaced ? cluster->ns : NULL,
                                   each->plural, NULL);
            kube_batch_list(&batch, path,
                            &(struct kube_listener){.put = on_companion, .context = (void *)each});
            free(path);
        }
    }
    kube_batch_wait(&batch);
    kube_batch_free(&batch);
}

static void on_workload(const json_t *object, void *context)
{
    const struct listing *listing = context;
    const struct workload_kind *kind = listing->kind;
    bool is_part = kind->restraint == RESTRAINT_BARE && object_controller(object)
                       ? !workload_is_queued(kind, object)
                       : workload_is_child(kind, object);
    if (!is_part)
        listing->inventory->put(kind, object, listing->inventory->context);
}

static void on_unreadable(const struct kube_identity *identity, const char *why, void *context)
{
    const struct listing *listing = context;
    ARRAY_PUSH(&listing->inventory->warnings,
               xasprintf("%s %s/%s is left out, as it cannot be read: %s.", listing->kind->name,
                         identity->ns, identity->name, why));
}

static void start_listing(struct listing *listing, struct kube_batch *batch)
{
    struct text path = {0};
    char *collection = workload_kind_path(listing->kind, listing->ns, NULL);
    text_add(&path, collection);
    if (listing->inventory->selector) {
        char *escaped = kube_escape(listing->inventory->selector);
        text_printf(&path, "?labelSelector=%s", escaped);
        free(escaped);
    }
    struct kube_listener listener = {
        .put = on_workload, .unreadable = on_unreadable, .context = listing};
    listing->response = kube_batch_list(batch, text_string(&path), &listener);
    free(collection);
    text_free(&path);
}

static void note_refusal(struct inventory *inventory, const struct workload_kind *kind)
{
    ARRAY_EACH (known, &inventory->refused) {
        if (*known == kind)
            return;
    }
    ARRAY_PUSH(&inventory->refused, kind);
}

/* A broken conversion webhook, say, must not hide the other kinds. */
static bool judge_listing(const struct listing *listing, struct error *error)
{
    const struct kube_response *response = listing->response;
    if (response->status == 403)
        note_refusal(listing->inventory, listing->kind);
    if (kube_succeeded(response) || response->status == 403 || response->status == 404)
        return true;
    cluster_explain(response, &(struct right){"list", listing->kind->plural, listing->ns}, error);
    if (!listing->kind->is_custom || response->status < 500)
        return false;
    ARRAY_PUSH(&listing->inventory->warnings, xasprintf("Left out: %s.", error->text));
    return true;
}

/* Frees the array. */
static bool run_listings(struct listings *listings, struct kube_client *client, struct error *error)
{
    struct kube_batch batch = {.client = client};
    ARRAY_EACH (listing, listings)
        start_listing(listing, &batch);
    kube_batch_wait(&batch);
    bool ok = true;
    ARRAY_EACH (listing, listings)
        ok = ok && judge_listing(listing, error);
    kube_batch_free(&batch);
    ARRAY_FREE(listings);
    return ok;
}

bool inventory_list(struct inventory *inventory, const struct cluster *cluster, struct error *error)
{
    if (inventory->discovery->status == 0 || inventory->discovery->status == 401) {
        cluster_explain(inventory->discovery, &(struct right){"get", "/apis", NULL}, error);
        return false;
    }
    struct error invalid;
    if (!configure_kinds(inventory->configuration->body, &invalid))
        ARRAY_PUSH(&inventory->warnings, xasprintf("%s.", invalid.text));
    read_companions(inventory, cluster);
    struct listings listings = {0};
    for (size_t i = 0; i < workload_kind_count(); i++) {
        if (is_worth_listing(inventory, workload_kind_at(i)))
            ARRAY_PUSH(&listings, {inventory, workload_kind_at(i), .ns = cluster->ns});
    }
    return run_listings(&listings, cluster->client, error);
}

bool inventory_list_pods(struct inventory *inventory, const struct cluster *cluster,
                         const struct strings *namespaces, struct error *error)
{
    const struct workload_kind *pod = workload_kind_find("Pod", "v1");
    struct listings listings = {0};
    if (namespaces->count > MOST_POD_LISTS) {
        ARRAY_PUSH(&listings, {inventory, pod, .ns = cluster->ns});
    } else {
        ARRAY_EACH (ns, namespaces)
            ARRAY_PUSH(&listings, {inventory, pod, .ns = *ns});
    }
    return run_listings(&listings, cluster->client, error);
}

bool inventory_take(struct inventory *inventory, const struct cluster *cluster, struct error *error)
{
    struct kube_batch batch = {.client = cluster->client};
    inventory_prepare(inventory, &batch);
    kube_batch_wait(&batch);
    bool ok = inventory_list(inventory, cluster, error);
    kube_batch_free(&batch);
    return ok;
}

char *inventory_describe_refusals(const struct inventory *inventory, const char *ns)
{
    if (!inventory->refused.count)
        return NULL;
    struct text plurals = {0};
    ARRAY_EACH (kind, &inventory->refused) {
        text_separate(&plurals, ", ");
        text_add(&plurals, (*kind)->plural);
    }
    struct error refusal;
    cluster_explain(&(struct kube_response){.status = 403},
                    &(struct right){"list", text_string(&plurals), ns}, &refusal);
    text_free(&plurals);
    return xstrdup(refusal.text);
}

void inventory_free(struct inventory *inventory)
{
    ARRAY_FREE(&inventory->refused);
    strings_free(&inventory->warnings);
}
