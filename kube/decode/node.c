#include "kube/decode/decode.h"

#include "kube/decode/parts.h"
#include "kube/json.h"
#include "kube/names.h"

static void decode_maintenance(const struct cursor *root, struct node_info *node)
{
    const char *window = object_annotation(root->value, NODE_MAINTENANCE);
    if (!window)
        return;
    const char *slash = strchr(window, '/');
    char *start_text = xstrndup(window, strcspn(window, "/"));
    instant_t start;
    duration_t length;
    struct error ignored;
    if (slash && instant_parse(start_text, &start) && start > 0 &&
        duration_parse(slash + 1, &length, &ignored) && length > 0) {
        node->maintenance_start = start;
        node->maintenance_end = start + length;
    } else {
        cursor_complain(root,
                        "annotation " NODE_MAINTENANCE " is ignored: use a start and a length, "
                        "such as 2026-01-05T09:00:00Z/4h");
    }
    free(start_text);
}

bool decode_node(const json_t *object, struct node_info *node, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    *node = (struct node_info){.name = decode_name(&root)};
    node->labels = decode_labels(&root, "metadata.labels");
    decode_taints(&root, "spec.taints", node);
    node->cordoned = cursor_flag(&root, "spec.unschedulable");
    const json_t *ready = find_condition(object, "Ready");
    node->ready = !ready || field_is(ready, "status", "True");
    node->allocatable = decode_resources(
        &root, field(object, "status.allocatable") ? "status.allocatable" : "status.capacity");
    if (!cursor_ok(&root))
        resources_free(&node->allocatable);
    decode_maintenance(&root, node);
    return cursor_ok(&root);
}
