/* Cordoned nodes, and nodes that are not ready. */
#include "queue/placement/filter.h"

static bool allows_despite_cordon(const struct fit_query *query, const struct node *node)
{
    static const struct taint cordon = {"node.kubernetes.io/unschedulable", "", TAINT_NO_SCHEDULE};
    return !node->info.cordoned || tolerations_allow(&query->shape->tolerations, &cordon);
}

/* Stricter than the scheduler, which waits for the taint that follows. */
static bool allows_if_ready(const struct fit_query *query, const struct node *node)
{
    (void)query;
    return node->info.ready;
}

const struct filter filter_cordon = {.cause = "cordoned",
                                     .scope = FILTER_FIXED,
                                     .plugin = PLUGIN_NODE_UNSCHEDULABLE,
                                     .allows = allows_despite_cordon};
const struct filter filter_readiness = {
    .cause = "not ready", .scope = FILTER_FIXED, .allows = allows_if_ready};
