/*
 * For one kind of pod: how many of the pods that its rules care about are in each domain.
 *
 * A census is taken when a filter first asks for it, from the charges of the namespaces that the
 * rules name. From then on the ledger keeps it current, in trials too, so that a filter's question
 * costs an array lookup. Only the latest few are kept, and a change of any node ends them all.
 */
#ifndef MUSTER_QUEUE_CLUSTER_CENSUS_H
#define MUSTER_QUEUE_CLUSTER_CENSUS_H

#include "queue/cluster/cluster.h"
#include "queue/cluster/domain_map.h"

struct pod_count {
    int32_t in_view[VIEW_COUNT]; /* those that keep a pod out */
    int32_t firm;                /* those that it may rely on: all but the tentative */
    int32_t firm_standing;
};

struct domain_counts {
    const struct domain_map *domains;
    struct pod_count *by_domain;
    struct pod_count total;
};

struct domain_counts_list {
    ARRAY_FIELDS(struct domain_counts);
};

struct spread_counts {
    struct domain_counts counts;
    bool *counts_node; /* by node id: it has all the keys, and passes the rule's policies */
    bool *is_eligible; /* by domain: it has such a node that is no prospect */
    int32_t eligible;  /* how many domains are */
    ARRAY(int32_t) domains_with; /* [n]: how many eligible domains have n firm pods */
    size_t fewest;               /* the least n that any has */
    bool counts_itself;          /* the pod matches its own selector */
};

struct census {
    const struct shape *shape;
    struct labels labels;
    struct domain_counts_list attracting; /* by affinity term: pods that match all of the terms */
    struct domain_counts_list shunned;    /* by anti-affinity term */
    struct domain_counts_list shunning;   /* by topology key: pods whose anti-affinity matches it */
    struct domain_counts_list sharing;    /* by claim, with nodes for domains: pods that mount it */
    ARRAY(struct spread_counts) spread;   /* by rule */
    bool attracts_itself;
};

/* Good until the next call, or until anything changes but charges. NULL labels are none. */
const struct census *census_of(struct cluster *cluster, struct shape *shape,
                               const struct labels *labels);

/* NULL if the node lacks the label. */
static inline const struct pod_count *counted_around(const struct domain_counts *counts,
                                                     const struct node *node)
{
    uint32_t domain = counts->domains->by_node[node->id];
    return domain == NO_DOMAIN ? NULL : &counts->by_domain[domain];
}

/* Whether the node is a prospect whose coming would make its domain eligible. */
static inline bool spread_gains_domain(const struct spread_counts *spread, const struct node *node)
{
    return node->is_prospect && spread->counts_node[node->id] &&
           !spread->is_eligible[spread->counts.domains->by_node[node->id]];
}

/* For the ledger, as a charge comes to (+1) or leaves (-1) a node. */
void censuses_count(struct ledger *ledger, const struct charge_terms *terms, int32_t sign);

/* Those of one shape, or all for NULL. */
void censuses_forget(struct ledger *ledger, const struct shape *shape);

#endif
