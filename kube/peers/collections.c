#include "kube/peers/collections.h"

#include "kube/decode/decode.h"
#include "kube/decode/parts.h"

static bool put_pod_group(struct engine *engine, const json_t *object, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    char *name = decode_name(&root);
    char *ns = decode_namespace(&root);
    int64_t minimum = cursor_integer(&root, "spec.minMember", 0, INT32_MAX, 0);
    if (cursor_ok(&root))
        engine_put_pod_group(engine, ns, name, (uint32_t)MAX_OF(minimum, 1));
    free(ns);
    free(name);
    return cursor_ok(&root);
}

static void remove_pod_group(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_pod_group(engine, identity->ns, identity->name);
}

/* It has a PriorityClass's name and value. */
static bool put_workload_class(struct engine *engine, const json_t *object, struct error *error)
{
    struct priority_class priority;
    bool whole = decode_priority_class(object, &priority, error);
    engine_put_workload_class(engine, &priority);
    return whole;
}

static void remove_workload_class(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_workload_class(engine, identity->name);
}

static const struct peer_collection collections[] = {
    {PEER_KUEUE, "WorkloadPriorityClass", "kueue.x-k8s.io/v1beta2", "kueue.x-k8s.io/v1beta1",
     "workloadpriorityclasses", put_workload_class, remove_workload_class},
    {PEER_COSCHEDULING, "PodGroup", "scheduling.x-k8s.io/v1alpha1", NULL, "podgroups",
     put_pod_group, remove_pod_group},
    {PEER_VOLCANO, "PodGroup", "scheduling.volcano.sh/v1beta1", NULL, "podgroups", put_pod_group,
     remove_pod_group},
};

size_t peer_collection_count(void)
{
    return COUNT_OF(collections);
}

const struct peer_collection *peer_collection_at(size_t index)
{
    return &collections[index];
}
