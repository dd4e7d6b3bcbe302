#include "controller/opinions/node_shelf.h"

#include "kube/json.h"
#include "kube/watch.h"

struct node_shelf {
    struct kube_watch *watch;
    json_t *texts; /* by name; a parsed Node would take ten times the memory */
};

static void on_put(const json_t *object, void *context)
{
    const struct node_shelf *shelf = context;
    char *text = json_dumps(object, JSON_COMPACT);
    json_object_set_new(shelf->texts, field_text(object, "metadata.name"), json_string(text));
    free(text);
}

static void on_remove(const struct kube_identity *identity, const json_t *last, void *context)
{
    (void)last;
    const struct node_shelf *shelf = context;
    json_object_del(shelf->texts, identity->name);
}

struct node_shelf *node_shelf_start(struct kube_client *client)
{
    struct node_shelf *shelf = NEW(struct node_shelf);
    shelf->texts = json_object();
    shelf->watch = kube_watch_start(
        client, "/api/v1/nodes",
        &(struct kube_listener){.put = on_put, .remove = on_remove, .context = shelf});
    return shelf;
}

void node_shelf_stop(struct node_shelf *shelf)
{
    if (!shelf)
        return;
    kube_watch_stop(shelf->watch);
    json_decref(shelf->texts);
    free(shelf);
}

bool node_shelf_is_current(const struct node_shelf *shelf)
{
    return kube_watch_is_current(shelf->watch);
}

const char *node_shelf_get(const struct node_shelf *shelf, const char *name)
{
    return json_string_value(json_object_get(shelf->texts, name));
}
