#include "queue/cluster/census.h"

#include <utlist.h>

/* Enough for the roles of one gang. Each one kept adds to the cost of every charge. */
enum {
    MOST_CENSUSES = 32
};

struct censuses {
    const struct node_set *nodes;
    uint64_t node_epoch;
    ARRAY(struct census *) recent; /* the latest last */
    ARRAY(struct domain_map *) domains;
    size_t wide; /* those of the recent that look beyond their namespace */
};

/* A pod, as far as a term looks at it. */
struct party {
    const struct space *space;
    const struct labels *labels;
};

static const struct labels no_labels;

static bool covers_space(const struct pod_term *term, const struct space *own,
                         const struct space *other)
{
    if (!term->namespaces.count && !term->selects_namespaces)
        return own == other;
    return strings_contain(&term->namespaces, other->name) ||
           (term->selects_namespaces &&
            selector_matches(&term->namespace_selector, &other->labels));
}

static bool term_matches(const struct pod_term *term, struct party owner, struct party other)
{
    return covers_space(term, owner.space, other.space) &&
           pod_term_selects(term, owner.labels, other.labels);
}

static bool all_match(const struct pod_terms *terms, struct party owner, struct party other)
{
    ARRAY_EACH (term, terms) {
        if (!term_matches(term, owner, other))
            return false;
    }
    return true;
}

static struct party subject_of(const struct census *census)
{
    return (struct party){census->shape->space, &census->labels};
}

static struct party party_of(const struct charge_terms *terms)
{
    return (struct party){terms->shape->space, terms->labels ? terms->labels : &no_labels};
}

static const struct domain_map *domains_for(struct censuses *all, const char *key)
{
    ARRAY_EACH (domains, &all->domains) {
        if (text_equal((*domains)->key, key))
            return *domains;
    }
    struct domain_map *domains = domain_map_create(all->nodes, key);
    ARRAY_PUSH(&all->domains, domains);
    return domains;
}

static struct domain_counts counts_create(struct censuses *all, const char *key)
{
    const struct domain_map *domains = domains_for(all, key);
    return (struct domain_counts){.domains = domains,
                                  .by_domain = xcalloc(domains->limit, sizeof(struct pod_count))};
}

static void add_pod(struct pod_count *count, const struct charge_terms *terms, int32_t sign)
{
    count->in_view[VIEW_NOW] += sign;
    count->in_view[VIEW_STANDING] += terms->standing ? sign : 0;
    count->firm += terms->tentative ? 0 : sign;
    count->firm_standing += terms->standing && !terms->tentative ? sign : 0;
}

static void count_in(struct domain_counts *counts, const struct charge_terms *terms, int32_t sign)
{
    uint32_t domain = counts->domains->by_node[terms->node->id];
    if (domain == NO_DOMAIN)
        return;
    add_pod(&counts->by_domain[domain], terms, sign);
    add_pod(&counts->total, terms, sign);
}

static void count_in_spread(struct spread_counts *spread, const struct charge_terms *terms,
                            int32_t sign)
{
    if (terms->leaving || !spread->counts_node[terms->node->id])
        return;
    const struct domain_counts *counts = &spread->counts;
    uint32_t domain = counts->domains->by_node[terms->node->id];
    if (!spread->is_eligible[domain]) {
        count_in(&spread->counts, terms, sign);
        return;
    }
    const struct pod_count *here = &counts->by_domain[domain];
    spread->domains_with.items[here->firm]--;
    count_in(&spread->counts, terms, sign);
    if ((size_t)here->firm == spread->domains_with.count)
        ARRAY_PUSH(&spread->domains_with, 0);
    spread->domains_with.items[here->firm]++;
    if ((size_t)here->firm < spread->fewest || !spread->domains_with.items[spread->fewest])
        spread->fewest = (size_t)here->firm;
}

/* By the rules of the census's own pod. */
static void count_neighbour(struct census *census, const struct charge_terms *terms, int32_t sign)
{
    const struct pod_spec *spec = census->shape->spec;
    struct party subject = subject_of(census);
    struct party other = party_of(terms);
    if (all_match(&spec->rules.affinity, subject, other)) {
        ARRAY_EACH (counts, &census->attracting)
            count_in(counts, terms, sign);
    }
    for (size_t i = 0; i < census->shunned.count; i++) {
        if (term_matches(&spec->rules.anti_affinity.items[i], subject, other))
            count_in(&census->shunned.items[i], terms, sign);
    }
    /* An empty selector matches every pod, yet for spreading the scheduler counts only nominees. */
    for (size_t i = 0; i < census->spread.count; i++) {
        const struct pod_term *term = &spec->rules.spread.items[i].term;
        if (term_matches(term, subject, other) &&
            (terms->tentative || !pod_term_is_empty(term, subject.labels)))
            count_in_spread(&census->spread.items[i], terms, sign);
    }
    for (size_t i = 0; i < census->sharing.count && subject.space == other.space; i++) {
        if (strings_contain(&terms->shape->spec->volumes.claims, spec->volumes.claims.items[i]))
            count_in(&census->sharing.items[i], terms, sign);
    }
}

static struct domain_counts *shunning_by(struct censuses *all, struct census *census,
                                         const char *key)
{
    ARRAY_EACH (counts, &census->shunning) {
        if (text_equal(counts->domains->key, key))
            return counts;
    }
    ARRAY_PUSH(&census->shunning, counts_create(all, key));
    return &census->shunning.items[census->shunning.count - 1];
}

/* By the anti-affinity of the pod that is charged. */
static void count_shunner(struct censuses *all, struct census *census,
                          const struct charge_terms *terms, int32_t sign)
{
    ARRAY_EACH (term, &terms->shape->spec->rules.anti_affinity) {
        if (term_matches(term, party_of(terms), subject_of(census)))
            count_in(shunning_by(all, census, term->topology_key), terms, sign);
    }
}

static bool spread_counts_node(const struct shape *shape, const struct spread_rule *rule,
                               const struct node_info *node)
{
    ARRAY_EACH (each, &shape->spec->rules.spread) {
        if (!labels_get(&node->labels, each->term.topology_key))
            return false;
    }
    return (!rule->honors_affinity || shape_selects_node(shape, node)) &&
           (!rule->honors_taints || !shape_barring_taint(shape, node));
}

static struct spread_counts spread_create(struct censuses *all, const struct census *census,
                                          const struct spread_rule *rule)
{
    struct spread_counts spread = {.counts = counts_create(all, rule->term.topology_key)};
    const struct domain_map *domains = spread.counts.domains;
    spread.counts_itself = term_matches(&rule->term, subject_of(census), subject_of(census));
    spread.counts_node = xcalloc(all->nodes->id_limit, sizeof(bool));
    spread.is_eligible = xcalloc(domains->limit, sizeof(bool));
    ARRAY_EACH (node, &all->nodes->sorted) {
        if (!spread_counts_node(census->shape, rule, &(*node)->info))
            continue;
        uint32_t domain = domains->by_node[(*node)->id];
        spread.counts_node[(*node)->id] = true;
        /* The scheduler does not wait for a domain that has no node yet. */
        if ((*node)->is_prospect)
            continue;
        spread.eligible += !spread.is_eligible[domain];
        spread.is_eligible[domain] = true;
    }
    ARRAY_PUSH(&spread.domains_with, spread.eligible);
    return spread;
}

static bool any_covers(const struct pod_terms *terms, const struct space *own,
                       const struct space *other)
{
    ARRAY_EACH (term, terms) {
        if (covers_space(term, own, other))
            return true;
    }
    return false;
}

static bool looks_into(const struct shape *shape, const struct space *space)
{
    const struct pod_spec *spec = shape->spec;
    return (space == shape->space && (spec->rules.spread.count || spec->volumes.claims.count)) ||
           any_covers(&spec->rules.affinity, shape->space, space) ||
           any_covers(&spec->rules.anti_affinity, shape->space, space);
}

static void count_everyone(const struct cluster *cluster, struct census *census)
{
    const struct charge *charge;
    for (const struct space *space = cluster->spaces; space; space = space->hh.next) {
        if (!looks_into(census->shape, space))
            continue;
        DL_FOREACH2 (space->placed, charge, next_in_space) {
            if (charge->terms.node->exists)
                count_neighbour(census, &charge->terms, +1);
        }
    }
    DL_FOREACH2 (cluster->ledger.shunners, charge, next_shunner) {
        if (charge->terms.node->exists)
            count_shunner(cluster->ledger.censuses, census, &charge->terms, +1);
    }
}

static size_t *counter_for(struct censuses *all, const struct shape *shape)
{
    const struct pod_rules *rules = &shape->spec->rules;
    bool is_wide =
        pod_terms_look_beyond(&rules->affinity) || pod_terms_look_beyond(&rules->anti_affinity);
    return is_wide ? &all->wide : &shape->space->censuses;
}

static struct census *census_take(const struct cluster *cluster, const struct shape *shape,
                                  const struct labels *labels)
{
    struct censuses *all = cluster->ledger.censuses;
    const struct pod_rules *rules = &shape->spec->rules;
    struct census *census = NEW(struct census);
    census->shape = shape;
    (*counter_for(all, shape))++;
    census->labels = labels_copy(labels);
    census->attracts_itself = all_match(&rules->affinity, subject_of(census), subject_of(census));
    ARRAY_EACH (term, &rules->affinity)
        ARRAY_PUSH(&census->attracting, counts_create(all, term->topology_key));
    ARRAY_EACH (term, &rules->anti_affinity)
        ARRAY_PUSH(&census->shunned, counts_create(all, term->topology_key));
    ARRAY_EACH (rule, &rules->spread)
        ARRAY_PUSH(&census->spread, spread_create(all, census, rule));
    while (census->sharing.count < shape->spec->volumes.claims.count)
        ARRAY_PUSH(&census->sharing, counts_create(all, NULL));
    count_everyone(cluster, census);
    return census;
}

static void counts_list_free(struct domain_counts_list *list)
{
    ARRAY_EACH (counts, list)
        free(counts->by_domain);
    ARRAY_FREE(list);
}

static void drop_census(struct censuses *all, size_t index)
{
    struct census *census = all->recent.items[index];
    ARRAY_REMOVE(&all->recent, index);
    (*counter_for(all, census->shape))--;
    labels_free(&census->labels);
    counts_list_free(&census->attracting);
    counts_list_free(&census->shunned);
    counts_list_free(&census->shunning);
    counts_list_free(&census->sharing);
    ARRAY_EACH (spread, &census->spread) {
        free(spread->counts.by_domain);
        free(spread->counts_node);
        free(spread->is_eligible);
        ARRAY_FREE(&spread->domains_with);
    }
    ARRAY_FREE(&census->spread);
    free(census);
}

void censuses_forget(struct ledger *ledger, const struct shape *shape)
{
    struct censuses *all = ledger->censuses;
    if (!all)
        return;
    for (size_t i = all->recent.count; i-- > 0;) {
        if (!shape || all->recent.items[i]->shape == shape)
            drop_census(all, i);
    }
    if (all->recent.count)
        return;
    ARRAY_EACH (domains, &all->domains)
        domain_map_destroy(*domains);
    ARRAY_FREE(&all->domains);
    ARRAY_FREE(&all->recent);
    free(all);
    ledger->censuses = NULL;
}

static void forget_if_nodes_changed(struct ledger *ledger)
{
    if (ledger->censuses && ledger->censuses->node_epoch != ledger->censuses->nodes->epoch)
        censuses_forget(ledger, NULL);
}

void censuses_count(struct ledger *ledger, const struct charge_terms *terms, int32_t sign)
{
    forget_if_nodes_changed(ledger);
    if (!ledger->censuses || !terms->node->exists)
        return;
    const struct space *space = terms->shape->space;
    bool is_wide =
        ledger->censuses->wide || pod_terms_look_beyond(&terms->shape->spec->rules.anti_affinity);
    if (!is_wide && !space->censuses)
        return;
    ARRAY_EACH (census, &ledger->censuses->recent) {
        if (!is_wide && (*census)->shape->space != space)
            continue;
        count_neighbour(*census, terms, sign);
        count_shunner(ledger->censuses, *census, terms, sign);
    }
}

/* It takes on the labels, so that the next question finds it at once. */
static struct census *take_out_alike(const struct cluster *cluster, const struct shape *shape,
                                     const struct labels *labels)
{
    struct censuses *all = cluster->ledger.censuses;
    for (size_t i = all->recent.count; i-- > 0;) {
        struct census *census = all->recent.items[i];
        if (census->shape == shape && labels_look_alike(cluster, &census->labels, labels)) {
            labels_free(&census->labels);
            census->labels = labels_copy(labels);
            ARRAY_REMOVE(&all->recent, i);
            return census;
        }
    }
    return NULL;
}

static const struct census *obtain(struct cluster *cluster, struct shape *shape,
                                   const struct labels *labels)
{
    struct ledger *ledger = &cluster->ledger;
    if (!ledger->censuses) {
        ledger->censuses = NEW(struct censuses);
        ledger->censuses->nodes = &cluster->nodes;
        ledger->censuses->node_epoch = cluster->nodes.epoch;
    }
    struct census *census = take_out_alike(cluster, shape, labels);
    if (!census)
        census = census_take(cluster, shape, labels);
    if (ledger->censuses->recent.count == MOST_CENSUSES)
        drop_census(ledger->censuses, 0);
    ARRAY_PUSH(&ledger->censuses->recent, census);

    if (!shape->awaits_company && (census->attracting.count || census->spread.count)) {
        shape->awaits_company = true;
        ledger->awaiting_company++;
    }
    return census;
}

const struct census *census_of(struct cluster *cluster, struct shape *shape,
                               const struct labels *labels)
{
    if (!labels)
        labels = &no_labels;
    forget_if_nodes_changed(&cluster->ledger);
    const struct censuses *all = cluster->ledger.censuses;
    const struct census *latest = all ? all->recent.items[all->recent.count - 1] : NULL;
    if (latest && latest->shape == shape && labels_equal(&latest->labels, labels))
        return latest;
    return obtain(cluster, shape, labels);
}
