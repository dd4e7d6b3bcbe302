/* Topology spread constraints that say DoNotSchedule. */
#include "queue/cluster/census.h"
#include "queue/placement/filter.h"

/*
 * Whether some other eligible domain has fewer than `least` firm pods. The node's own is left out:
 * what is tentative there counts against the pod, but not against the domain itself.
 */
static bool another_has_fewer(const struct spread_counts *spread, const struct node *node,
                              int64_t least)
{
    uint32_t domain = spread->counts.domains->by_node[node->id];
    int64_t own = spread->is_eligible[domain] ? spread->counts.by_domain[domain].firm : -1;
    least = MIN_OF(least, (int64_t)spread->domains_with.count);
    for (int64_t pods = (int64_t)spread->fewest; pods < least; pods++) {
        if (spread->domains_with.items[pods] > (pods == own))
            return true;
    }
    return false;
}

static bool keeps_skew(const struct census *census, size_t index, const struct node *node,
                       enum view view)
{
    const struct spread_rule *rule = &census->shape->spec->rules.spread.items[index];
    const struct spread_counts *spread = &census->spread.items[index];
    const struct pod_count *around = counted_around(&spread->counts, node);
    if (!around)
        return false;
    int64_t least = (int64_t)around->in_view[view] + spread->counts_itself - rule->max_skew;
    int32_t domains = spread->eligible + spread_gains_domain(spread, node);
    /* With too few domains, those that are missing count as empty. */
    return least <= 0 || (domains >= rule->min_domains && !another_has_fewer(spread, node, least));
}

static bool has_spread(const struct fit_query *query)
{
    return query->shape->spec->rules.spread.count > 0;
}

static const char *culprit(const struct fit_query *query, const struct node *node)
{
    const struct census *census = census_of(query->cluster, query->shape, query->labels);
    for (size_t i = 0; i < census->spread.count; i++) {
        if (!keeps_skew(census, i, node, query->view))
            return query->shape->spec->rules.spread.items[i].term.topology_key;
    }
    return NULL;
}

static bool allows(const struct fit_query *query, const struct node *node)
{
    return !has_spread(query) || !culprit(query, node);
}

const struct filter filter_spread = {
    .cause = "ruled out by the spread over",
    .scope = FILTER_CHANGING,
    .plugin = PLUGIN_POD_TOPOLOGY_SPREAD,
    .allows = allows,
    .minds_pods = has_spread,
    .culprit = culprit,
};
