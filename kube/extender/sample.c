#include "kube/extender/sample.h"

#include <inttypes.h>

#include "kube/encode.h"
#include "queue/objects/scheduler_config.h"

static json_t *encode_resources(const struct resources *resources)
{
    json_t *map = json_object();
    ARRAY_EACH (entry, resources) {
        struct quantity_text amount = quantity_format(entry->amount, entry->resource->in_bytes);
        json_object_set_new(map, entry->resource->name, json_string(amount.text));
    }
    return map;
}

static json_t *encode_amounts(const struct requests_and_limits *amounts)
{
    return json_pack("{so so}", "requests", encode_resources(&amounts->requests), "limits",
                     encode_resources(&amounts->limits));
}

static void add_containers(json_t *spec, const struct pod_resources *resources)
{
    json_object_update_new(spec, json_pack("{s[] s[]}", "containers", "initContainers"));
    for (size_t i = 0; i < resources->containers.count; i++) {
        const struct container_resources *container = &resources->containers.items[i];
        const char *list = container->kind == CONTAINER_APP ? "containers" : "initContainers";
        json_array_append_new(json_object_get(spec, list),
                              json_pack("{so so ss*}", "name", json_sprintf("container-%zu", i),
                                        "resources", encode_amounts(&container->amounts),
                                        "restartPolicy",
                                        container->kind == CONTAINER_SIDECAR ? "Always" : NULL));
    }
    if (pod_has_own_resources(resources))
        json_object_set_new(spec, "resources", encode_amounts(&resources->pod_level));
    if (resources->overhead.count)
        json_object_set_new(spec, "overhead", encode_resources(&resources->overhead));
}

static json_t *encode_claims(const struct strings *claims)
{
    json_t *list = json_array();
    for (size_t i = 0; i < claims->count; i++)
        json_array_append_new(list,
                              json_pack("{so s{ss}}", "name", json_sprintf("volume-%zu", i),
                                        "persistentVolumeClaim", "claimName", claims->items[i]));
    return list;
}

json_t *sample_pod_encode(const struct sample_pod *pod)
{
    json_t *spec = json_pack(
        "{ss si ss* ss* so so so}", "schedulerName",
        pod->spec->scheduler ? pod->spec->scheduler : DEFAULT_SCHEDULER, "priority", pod->priority,
        "priorityClassName", pod->priority_class, "runtimeClassName", pod->spec->runtime_class,
        "nodeSelector", encode_labels(pod->node_selector), "tolerations",
        encode_tolerations(pod->tolerations), "volumes", encode_claims(&pod->spec->volumes.claims));
    add_containers(spec, pod->resources);
    json_t *metadata = json_pack(
        "{so so ss so so}", "name", json_sprintf("muster-sample-%" PRIu64, pod->number), "uid",
        json_sprintf("00000000-0000-0000-0000-%012" PRIx64, pod->number), "namespace", pod->ns,
        "labels", encode_labels(pod->labels), "annotations", encode_labels(pod->annotations));
    return json_pack("{so so s{ss}}", "metadata", metadata, "spec", spec, "status", "phase",
                     "Pending");
}
