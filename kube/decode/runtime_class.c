#include "kube/decode/decode.h"

#include "kube/decode/parts.h"

bool decode_runtime_class(const json_t *object, struct runtime_class *runtime, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    *runtime = (struct runtime_class){.name = decode_name(&root)};
    runtime->overhead = decode_resources(&root, "overhead.podFixed");
    runtime->node_selector = decode_labels(&root, "scheduling.nodeSelector");
    runtime->tolerations = decode_tolerations(&root, "scheduling.tolerations");
    return cursor_ok(&root);
}
