#include "queue/objects/node_info.h"

static bool same_taints(const struct node_info *a, const struct node_info *b)
{
    if (a->taints.count != b->taints.count)
        return false;
    for (size_t i = 0; i < a->taints.count; i++) {
        const struct taint *one = &a->taints.items[i];
        const struct taint *other = &b->taints.items[i];
        if (one->effect != other->effect || !text_equal(one->key, other->key) ||
            !text_equal(one->value, other->value))
            return false;
    }
    return true;
}

bool node_info_equal(const struct node_info *a, const struct node_info *b)
{
    return text_equal(a->name, b->name) && a->cordoned == b->cordoned &&
           a->maintenance_start == b->maintenance_start &&
           a->maintenance_end == b->maintenance_end && a->ready == b->ready &&
           labels_equal(&a->labels, &b->labels) && same_taints(a, b) &&
           resources_equal(&a->allocatable, &b->allocatable);
}

void node_info_free(struct node_info *node)
{
    free(node->name);
    labels_free(&node->labels);
    ARRAY_EACH (taint, &node->taints) {
        free(taint->key);
        free(taint->value);
    }
    ARRAY_FREE(&node->taints);
    resources_free(&node->allocatable);
    *node = (struct node_info){0};
}
