#include "tests/testbed/manifest.h"

#include <stdio.h>
#include <string.h>

#include "kube/names.h"
#include "kube/yaml.h"
#include "tests/testbed/kubelet.h"

json_t *manifest_parse(const char *yaml)
{
    struct error error = {"expected one document"};
    json_t *documents = yaml_read_text(yaml, strlen(yaml), &error);
    if (json_array_size(documents) != 1) {
        fprintf(stderr, "%s, in: %s\n", error.text, yaml);
        abort();
    }
    json_t *value = json_incref(json_array_get(documents, 0));
    json_decref(documents);
    return value;
}

static void merge(json_t *object, json_t *overlay)
{
    const char *key;
    json_t *value;
    json_object_foreach (overlay, key, value) {
        json_t *present = json_object_get(object, key);
        if (json_is_null(value))
            json_object_del(object, key);
        else if (json_is_object(value) && json_is_object(present))
            merge(present, value);
        else
            json_object_set(object, key, value);
    }
}

void manifest_merge(json_t *object, const char *yaml)
{
    if (!yaml)
        return;
    json_t *overlay = manifest_parse(yaml);
    merge(object, overlay);
    json_decref(overlay);
}

static json_t *gpu_amount(int gpus)
{
    return gpus ? json_sprintf("%d", gpus) : NULL;
}

json_t *manifest_node(const struct node_plan *plan)
{
    json_t *labels = json_pack("{ss ss ss}", "kubernetes.io/hostname", plan->name,
                               "kubernetes.io/os", "linux", "kubernetes.io/arch", "amd64");
    manifest_merge(labels, plan->labels);
    json_t *room = json_pack("{ss ss ss ss so*}", "cpu", plan->cpu ? plan->cpu : "64", "memory",
                             plan->memory ? plan->memory : "512Gi", "ephemeral-storage", "1Ti",
                             "pods", "110", GPU, gpu_amount(plan->gpus));
    json_t *status = json_pack("{sO so s[{ss ss}]}", "capacity", room, "allocatable", room,
                               "conditions", "type", "Ready", "status", "True");
    json_t *node = json_pack("{ss ss s{ss so} s{so*} so}", "apiVersion", "v1", "kind", "Node",
                             "metadata", "name", plan->name, "labels", labels, "spec", "taints",
                             plan->taints ? manifest_parse(plan->taints) : NULL, "status", status);
    manifest_merge(node, plan->overlay);
    return node;
}

static json_t *pod_spec(const struct work_plan *plan)
{
    json_t *resources = json_pack("{s{ss*} s{so*}}", "requests", "cpu", plan->cpu, "limits", GPU,
                                  gpu_amount(plan->gpus));
    json_t *spec = json_pack("{ss ss* s[{ss ss so}]}", "restartPolicy", "Never",
                             "priorityClassName", plan->priority_class, "containers", "name",
                             "main", "image", "example.com/train:1", "resources", resources);
    manifest_merge(spec, plan->pod_spec);
    return spec;
}

static json_t *kubelet_orders(const struct work_plan *plan)
{
    return json_pack("{ss* ss* ss* ss*}", KUBELET_START_AFTER, plan->start_after, KUBELET_RUN_FOR,
                     plan->run_for, KUBELET_EXIT_CODE, plan->exit_code, KUBELET_STOP_AFTER,
                     plan->stop_after);
}

/* Takes the annotations and the spec. */
static json_t *assemble(const char *api_version, const char *kind, const struct work_plan *plan,
                        json_t *annotations, json_t *spec)
{
    manifest_merge(annotations, plan->annotations);
    json_t *object = json_pack("{ss ss s{ss ss so} so}", "apiVersion", api_version, "kind", kind,
                               "metadata", "name", plan->name, "namespace", plan->ns, "annotations",
                               annotations, "spec", spec);
    manifest_merge(object, plan->overlay);
    return object;
}

json_t *manifest_job(const struct work_plan *plan)
{
    int members = plan->members ? plan->members : 1;
    json_t *template = json_pack("{s{so} so}", "metadata", "annotations", kubelet_orders(plan),
                                 "spec", pod_spec(plan));
    json_t *spec = json_pack("{si si ss si so}", "parallelism", members, "completions", members,
                             "completionMode", "Indexed", "backoffLimit", 0, "template", template);
    json_t *annotations =
        json_pack("{ss*}", MUSTER_PREFIX "queued", plan->unqueued ? NULL : "true");
    return assemble("batch/v1", "Job", plan, annotations, spec);
}

json_t *manifest_pod(const struct work_plan *plan)
{
    return assemble("v1", "Pod", plan, kubelet_orders(plan), pod_spec(plan));
}
