/* Required pod affinity and anti-affinity. The latter holds both ways. */
#include "queue/cluster/census.h"
#include "queue/placement/filter.h"

static const struct census *census_for(const struct fit_query *query)
{
    return census_of(query->cluster, query->shape, query->labels);
}

static bool has_affinity(const struct fit_query *query)
{
    return query->shape->spec->rules.affinity.count > 0;
}

/* Pods that want to be with their own kind could never start if the first were not let go anywhere.
 */
static bool is_first_of_its_kind(const struct census *census, enum view view)
{
    ARRAY_EACH (counts, &census->attracting) {
        if (view == VIEW_NOW ? counts->total.firm : counts->total.firm_standing)
            return false;
    }
    return census->attracts_itself;
}

static const char *lonely_key(const struct fit_query *query, const struct node *node)
{
    const struct census *census = census_for(query);
    for (size_t i = 0; i < census->attracting.count; i++) {
        const struct pod_count *around = counted_around(&census->attracting.items[i], node);
        if (!around || (!around->firm && !is_first_of_its_kind(census, query->view)))
            return query->shape->spec->rules.affinity.items[i].topology_key;
    }
    return NULL;
}

static bool affinity_allows(const struct fit_query *query, const struct node *node)
{
    return !has_affinity(query) || !lonely_key(query, node);
}

static bool diagnose_affinity(struct text *text, const struct fit_query *query)
{
    const struct census *census = census_for(query);
    ARRAY_EACH (counts, &census->attracting) {
        if (counts->total.firm)
            return false;
    }
    if (!census->attracts_itself)
        text_add(text, "no pod matches its pod affinity");
    return !census->attracts_itself;
}

static bool is_clear_of(const struct domain_counts_list *list, const struct node *node,
                        enum view view)
{
    ARRAY_EACH (counts, list) {
        const struct pod_count *around = counted_around(counts, node);
        if (around && around->in_view[view])
            return false;
    }
    return true;
}

static bool has_anti_affinity(const struct fit_query *query)
{
    return query->shape->spec->rules.anti_affinity.count > 0;
}

static bool anti_affinity_allows(const struct fit_query *query, const struct node *node)
{
    return !has_anti_affinity(query) || is_clear_of(&census_for(query)->shunned, node, query->view);
}

static bool might_be_shunned(const struct fit_query *query)
{
    return query->cluster->ledger.wide_shunners || query->shape->space->shunners;
}

static bool is_shunned(const struct fit_query *query)
{
    if (!might_be_shunned(query))
        return false;
    const struct census *census = census_for(query);
    ARRAY_EACH (counts, &census->shunning) {
        if (counts->total.in_view[query->view])
            return true;
    }
    return false;
}

static bool residents_allow(const struct fit_query *query, const struct node *node)
{
    return !might_be_shunned(query) || is_clear_of(&census_for(query)->shunning, node, query->view);
}

const struct filter filter_pod_affinity = {
    .cause = "outside the pod affinity on",
    .scope = FILTER_CHANGING,
    .plugin = PLUGIN_INTER_POD_AFFINITY,
    .allows = affinity_allows,
    .minds_pods = has_affinity,
    .culprit = lonely_key,
    .diagnose = diagnose_affinity,
};

const struct filter filter_anti_affinity = {
    .cause = "ruled out by anti-affinity",
    .scope = FILTER_CHANGING,
    .plugin = PLUGIN_INTER_POD_AFFINITY,
    .allows = anti_affinity_allows,
    .minds_pods = has_anti_affinity,
};

const struct filter filter_resident_anti_affinity = {
    .cause = "ruled out by another pod's anti-affinity",
    .scope = FILTER_CHANGING,
    .plugin = PLUGIN_INTER_POD_AFFINITY,
    .allows = residents_allow,
    .minds_pods = is_shunned,
};
