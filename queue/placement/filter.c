#include "queue/placement/filter.h"

const struct filter *const filters[] = {
    &filter_node_affinity,   &filter_added_affinity, &filter_cordon,
    &filter_readiness,       &filter_taints,         &filter_claims,
    &filter_volume_affinity, &filter_volume_zone,    &filter_resource_claims,
    &filter_device_supply,   &filter_resources,      &filter_host_ports,
    &filter_pod_affinity,    &filter_anti_affinity,  &filter_resident_anti_affinity,
    &filter_spread,          &filter_volume_sharing, &filter_volume_supply,
    &filter_attach_limit,    &filter_free_devices,
};

const size_t filter_count = COUNT_OF(filters);

size_t filters_refusal(const struct fit_query *query, const struct node *node,
                       enum filter_scope scope)
{
    for (size_t i = 0; i < filter_count; i++) {
        if (filters[i]->scope == scope && shape_obeys(query->shape, filters[i]->plugin) &&
            !filters[i]->allows(query, node))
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
        if (filters[i]->minds_pods && shape_obeys(query->shape, filters[i]->plugin) &&
            filters[i]->minds_pods(query))
            return true;
    }
    return false;
}
