#include "queue/placement/filter.h"

static const char *culprit(const struct fit_query *query, const struct node *node)
{
    const struct taint *taint = shape_barring_taint(query->shape, &node->info);
    return taint ? taint->key : NULL;
}

static bool allows(const struct fit_query *query, const struct node *node)
{
    return !culprit(query, node);
}

const struct filter filter_taints = {
    .cause = "tainted",
    .scope = FILTER_FIXED,
    .plugin = PLUGIN_TAINT_TOLERATION,
    .allows = allows,
    .culprit = culprit,
};
