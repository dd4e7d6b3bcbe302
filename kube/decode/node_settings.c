#include "kube/decode/node_settings.h"

#include <string.h>

#include "kube/decode/parts.h"

#define ATOMIC_CLASS "best-effort-atomic-scale-up.autoscaling.x-k8s.io"

enum {
    MOST_NODES = 5000,
    USUAL_PODS = 110
};

void decode_gpu_labels(const struct cursor *section, struct queue_config *config)
{
    static const char *const fields[] = {[GPU_MODEL] = "model",
                                         [GPU_MEMORY] = "memory",
                                         [GPU_CAPABILITY] = "computeCapability",
                                         [GPU_DRIVER] = "driver",
                                         [GPU_ECC] = "ecc"};
    for (size_t attribute = 0; attribute < GPU_ATTRIBUTE_COUNT; attribute++)
        config->gpu_labels.sources[attribute] = decode_strings(section, fields[attribute]);
}

static void decode_pattern(const struct cursor *item, struct node_group *group)
{
    struct node_info *node = &group->pattern;
    node->labels = decode_labels(item, "labels");
    for (struct label label = {0}; labels_next(&group->selector, &label);)
        labels_set(&node->labels, label.key, label.value);
    decode_taints(item, "taints", node);
    node->allocatable = decode_resources(item, "allocatable");
    if (!node->allocatable.count)
        cursor_complain(item, "has no allocatable");
    if (!resources_has(&node->allocatable, resource_named("pods")))
        resources_set(&node->allocatable, resource_named("pods"), USUAL_PODS * AMOUNT_UNIT);
}

static struct node_group decode_group(const struct cursor *item)
{
    static const char *const methods[] = {"ProvisioningRequest", "Release"};
    struct node_group group = {
        .name = xstrdup(cursor_text(item, "name", "")),
        .selector = decode_labels(item, "nodeSelector"),
        .max_nodes = (uint32_t)cursor_integer(item, "maxNodes", 0, MOST_NODES, 0),
        .timeout = cursor_duration(item, "timeout", 20 * MINUTE, "15m"),
        .retry_after = cursor_duration(item, "retryAfter", 2 * MINUTE, "15m")};
    if (!*group.name)
        cursor_complain(item, "has no name");
    if (!labels_size(&group.selector))
        cursor_complain(item, "has no nodeSelector");
    if (!cursor_at(item, "maxNodes").value)
        cursor_complain(item, "has no maxNodes");
    if (CURSOR_OPTIONAL_CHOICE(item, "method", methods) == 0) {
        group.provisioning_class = xstrdup(cursor_text(item, "provisioningClass", ATOMIC_CLASS));
        group.parameters = decode_labels(item, "parameters");
    }
    decode_pattern(item, &group);
    return group;
}

void decode_node_groups(const struct cursor *section, struct queue_config *config)
{
    struct node_groups *groups = &config->node_groups;
    struct node_groups unread = {0};
    for (struct cursor item = {0}; cursor_next_item(section, &item);) {
        struct node_group group = decode_group(&item);
        ARRAY_EACH (earlier, groups) {
            if (text_equal(earlier->name, group.name))
                cursor_complain(&item, "repeats the name \"%.63s\"", group.name);
        }
        struct node_groups *list = cursor_ok(section) ? groups : &unread;
        ARRAY_PUSH(list, group);
    }
    node_groups_free(&unread);
}
