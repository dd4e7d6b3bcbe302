#include "kube/peers/collections.h"

#include "kube/decode/parts.h"
#include "kube/json.h"

static bool put_pod_group(struct engine *engine, const json_t *object, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    char *name = decode_name(&root);
    const char *ns = cursor_text(&root, "metadata.namespace", "default");
    int64_t minimum = cursor_integer(&root, "spec.minMember", 0, INT32_MAX, 0);
    if (cursor_ok(&root))
        engine_put_pod_group(engine, ns, name, (uint32_t)MAX_OF(minimum, 1));
    free(name);
    return cursor_ok(&root);
}

static void remove_pod_group(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_pod_group(engine, identity->ns, identity->name);
}

static const struct peer_collection collections[] = {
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
