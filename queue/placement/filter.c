#include "queue/placement/filter.h"

const struct filter *const filters[] = {
    &filter_node_affinity, &filter_cordon, &filter_readiness, &filter_taints, &filter_resources,
};

const size_t filter_count = COUNT_OF(filters);

size_t filters_refusal(const struct fit_query *query, const struct node *node,
                       enum filter_scope scope)
{
    for (size_t i = 0; i < filter_count; i++) {
        if (filters[i]->scope == scope && !filters[i]->allows(query, node))
            return i;
    }
    return filter_count;
}

bool node_suits(const struct fit_query *query, const struct node *node)
{
    return node->exists && filters_refusal(query, node, FILTER_FIXED) == filter_count;
}

bool node_fits(const struct fit_query *query, const struct node *node)
{
    return node_suits(query, node) && filters_refusal(query, node, FILTER_CHANGING) == filter_count;
}

bool shape_has_pod_rules(const struct fit_query *query)
{
    for (size_t i = 0; i < filter_count; i++) {
        if (filters[i]->minds_pods && filters[i]->minds_pods(query))
            return true;
    }
    return false;
}
