#include "queue/placement/ties.h"

#include "queue/cluster/census.h"
#include "queue/devices/shape_claims.h"

static bool follows(const struct shape *shape)
{
    return shape->spec->rules.affinity.count && shape_obeys(shape, filter_pod_affinity.plugin);
}

static bool shares_a_volume(const struct fit_query *query)
{
    return query->shape->spec->volumes.claims.count &&
           shape_obeys(query->shape, filter_volume_sharing.plugin) &&
           filter_volume_sharing.minds_pods(query);
}

static bool shares_devices(const struct shape *shape)
{
    return shape->claims.is_checked && shape_shares_a_claim(shape);
}

/* Filling each node in turn from devices that they all share would take long, and prove little. */
static bool takes_nodes_own_devices(const struct shape *shape)
{
    return shape->claims.is_checked && !shape->claims.roams;
}

static bool has_company(const struct census *census, enum view view)
{
    ARRAY_EACH (counts, &census->attracting) {
        if (view == VIEW_NOW ? counts->total.firm : counts->total.firm_standing)
            return true;
    }
    return false;
}

bool ties_are_per_node(const struct cluster *cluster, const struct domain_map *domains)
{
    return domains->limit >= cluster->nodes.sorted.count;
}

/*
 * Under one rule that counts pods by domain, a pod never takes from another domain, so filling in
 * any order reaches the most there is. Under two, a node uses up a place in each, and that can
 * clash.
 */
struct ties ties_of(const struct fit_query *query)
{
    if (!shape_has_pod_rules(query))
        return (struct ties){0};
    const struct census *census = census_of(query->cluster, query->shape, query->labels);
    const struct pod_spec *spec = query->shape->spec;
    size_t counting_rules = census->spread.count;
    ARRAY_EACH (counts, &census->shunned)
        counting_rules += !ties_are_per_node(query->cluster, counts->domains);
    return (struct ties){
        .any = true,
        .limits_itself = spec->rules.ports.count || spec->rules.anti_affinity.count ||
                         pod_has_claims(&spec->volumes) || takes_nodes_own_devices(query->shape),
        .spreads = census->spread.count && shape_obeys(query->shape, filter_spread.plugin),
        .follows = follows(query->shape),
        .first_binds_rest = (follows(query->shape) && !has_company(census, query->view)) ||
                            shares_a_volume(query) || shares_devices(query->shape),
        .choices_interfere = counting_rules > 1,
    };
}

bool ties_may_relent(const struct filter *filter)
{
    return filter == &filter_pod_affinity || filter == &filter_spread;
}

bool ties_may_allow(const struct fit_query *query, const struct node *node, bool hopeful)
{
    for (size_t i = 0; i < filter_count; i++) {
        const struct filter *filter = filters[i];
        if (filter->scope == FILTER_CHANGING && !(hopeful && ties_may_relent(filter)) &&
            shape_obeys(query->shape, filter->plugin) && !filter->allows(query, node))
            return false;
    }
    return true;
}

/* Whether it can go only where some member of the gang is, by this key, unless it is the first. */
static bool follows_only_members(const struct fit_query *query, const struct needs *needs,
                                 const char *key)
{
    static const struct labels none;
    const struct census *census = census_of(query->cluster, query->shape, query->labels);
    if (!follows(query->shape) || !census->attracts_itself || has_company(census, VIEW_NOW))
        return false;
    bool has_key = false;
    ARRAY_EACH (term, &query->shape->spec->rules.affinity) {
        has_key |= text_equal(term->topology_key, key);
        ARRAY_EACH (other, needs) {
            if (other->count &&
                (other->shape->space != query->shape->space ||
                 !pod_term_selects(term, &census->labels, other->labels ? other->labels : &none)))
                return false;
        }
    }
    return has_key;
}

static struct bond bond_by_affinity(struct cluster *cluster, const struct search_request *request,
                                    const struct need *follower)
{
    struct bond bond = {follower->shape->spec->rules.affinity.items->topology_key, true};
    ARRAY_EACH (need, request->needs) {
        struct fit_query query = need_query(cluster, need, request->view);
        if (need->count && !follows_only_members(&query, request->needs, bond.key))
            bond.is_certain = false;
    }
    return bond;
}

static struct bond bond_by_node(const struct cluster *cluster, const struct needs *needs)
{
    struct bond bond = {HOSTNAME_LABEL, needs->count == 1};
    ARRAY_EACH (node, &cluster->nodes.sorted)
        bond.is_certain = bond.is_certain && labels_get(&(*node)->info.labels, HOSTNAME_LABEL);
    return bond;
}

struct bond ties_find_bond(struct cluster *cluster, const struct search_request *request)
{
    ARRAY_EACH (need, request->needs) {
        struct fit_query query = need_query(cluster, need, request->view);
        if (need->count > 1 && (shares_a_volume(&query) || (shares_devices(need->shape) &&
                                                            takes_nodes_own_devices(need->shape))))
            return bond_by_node(cluster, request->needs);
        if (need->count && follows(need->shape))
            return bond_by_affinity(cluster, request, need);
    }
    return (struct bond){0};
}
