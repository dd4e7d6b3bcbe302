#include "cli/import/kueue.h"

#include "cli/import/model.h"

const struct flavor *find_flavor(const struct kueue_model *model, const char *name)
{
    ARRAY_EACH (flavor, &model->flavors) {
        if (text_equal(flavor->name, name))
            return flavor;
    }
    return NULL;
}

struct cluster_queue *find_cluster_queue(const struct kueue_model *model, const char *name)
{
    ARRAY_EACH (queue, &model->cluster_queues) {
        if (text_equal(queue->name, name))
            return queue;
    }
    return NULL;
}

void note_loss(const struct kueue_model *model, const char *kind, const char *name,
               const char *format, ...)
{
    struct text line = {0};
    text_printf(&line, "%s %s: ", kind, name);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&line, format, arguments);
    va_end(arguments);
    if (!strings_contain(&model->imported->lost, text_string(&line)))
        strings_add(&model->imported->lost, text_string(&line));
    text_free(&line);
}

/* Tells each ClusterQueue its namespaces, and returns all that have one. */
static struct strings link_namespaces(struct kueue_model *model)
{
    struct strings all = {0};
    ARRAY_EACH (local, &model->local_queues) {
        struct cluster_queue *queue = find_cluster_queue(model, local->cluster_queue);
        if (!queue) {
            char *name = xasprintf("%s/%s", local->ns, local->name);
            note_loss(
                model, "LocalQueue", name,
                "spec.clusterQueue: ClusterQueue %s is not in the input, so this was left out",
                local->cluster_queue);
            free(name);
            continue;
        }
        if (!strings_contain(&queue->namespaces, local->ns))
            strings_add(&queue->namespaces, local->ns);
        if (!strings_contain(&all, local->ns))
            strings_add(&all, local->ns);
    }
    return all;
}

static void check_cluster_queue(const struct kueue_model *model, const struct cluster_queue *queue)
{
    if (!queue->namespaces.count)
        note_loss(model, "ClusterQueue", queue->name,
                  "left out, since no LocalQueue in the input leads to it");
    if (queue->namespaces.count > 1)
        note_loss(model, "ClusterQueue", queue->name,
                  "spec.resourceGroups: %zu namespaces share this quota. Each is guaranteed an "
                  "equal part and has the whole as its limit, so together they can exceed it",
                  queue->namespaces.count);
    ARRAY_EACH (quota, &queue->quotas) {
        if (!find_flavor(model, quota->flavor))
            note_loss(model, "ClusterQueue", queue->name,
                      "spec.resourceGroups: ResourceFlavor %s is not in the input, so its quota "
                      "counts on any node",
                      quota->flavor);
    }
}

bool import_kueue(const struct manifests *manifests, const char *ns, struct imported *imported,
                  struct error *error)
{
    *imported = (struct imported){.objects = json_array()};
    struct kueue_model model = {.default_ns = ns, .imported = imported};
    bool valid = kueue_model_read(&model, manifests, error);
    if (valid) {
        struct strings namespaces = link_namespaces(&model);
        ARRAY_EACH (queue, &model.cluster_queues)
            check_cluster_queue(&model, queue);
        ARRAY_EACH (name, &namespaces)
            json_array_append_new(imported->objects, make_job_queue(&model, *name));
        strings_free(&namespaces);
    }
    kueue_model_free(&model);
    return valid;
}

void imported_free(struct imported *imported)
{
    json_decref(imported->objects);
    strings_free(&imported->lost);
    *imported = (struct imported){0};
}
