#include "queue/placement/filter.h"

static bool allows(const struct fit_query *query, const struct node *node)
{
    ARRAY_EACH (taint, &node->info.taints) {
        if (taint->effect != TAINT_PREFER_NO_SCHEDULE &&
            !tolerations_allow(&query->shape->tolerations, taint))
            return false;
    }
    return true;
}

const struct filter filter_taints = {.cause = "tainted", .scope = FILTER_FIXED, .allows = allows};
