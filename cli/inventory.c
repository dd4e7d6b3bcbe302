#include "cli/inventory.h"

#include "kube/watch.h"

struct listing {
    struct inventory *inventory;
    const struct workload_kind *kind;
};

static void on_object(const json_t *object, void *context)
{
    const struct listing *listing = context;
    listing->inventory->put(listing->kind, object, listing->inventory->context);
}

bool inventory_take(struct inventory *inventory, const struct cluster *cluster, struct error *error)
{
    char *selector = kube_escape(inventory->selector ? inventory->selector : "");
    bool ok = true;
    for (size_t i = 0; ok && i < workload_kind_count(); i++) {
        struct listing listing = {inventory, workload_kind_at(i)};
        char *collection = workload_kind_path(listing.kind, cluster->ns, NULL);
        char *path = xasprintf("%s?labelSelector=%s", collection, selector);
        struct kube_response response = kube_list(
            cluster->client, path, &(struct kube_listener){.put = on_object, .context = &listing});
        if (response.status == 403) {
            ARRAY_PUSH(&inventory->refused, listing.kind);
        } else if (!kube_succeeded(&response) && response.status != 404) {
            cluster_explain(&response, &(struct right){"list", listing.kind->plural, cluster->ns},
                            error);
            ok = false;
        }
        free(path);
        free(collection);
    }
    free(selector);
    return ok;
}

void inventory_free(struct inventory *inventory)
{
    ARRAY_FREE(&inventory->refused);
    strings_free(&inventory->warnings);
}
