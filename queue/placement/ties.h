/*
 * What the search must know of the rules that depend on other pods. The filters say whether a pod
 * fits; this says which short cuts stay exact. A new filter of that kind needs a thought here.
 */
#ifndef MUSTER_QUEUE_PLACEMENT_TIES_H
#define MUSTER_QUEUE_PLACEMENT_TIES_H

#include "queue/cluster/domain_map.h"
#include "queue/placement/search.h"

struct ties {
    bool any;
    bool limits_itself; /* on one node, apart from resources and spread */
    bool spreads;
    bool follows;           /* it has pod affinity */
    bool first_binds_rest;  /* where the first of its kind goes decides where the rest may */
    bool choices_interfere; /* after the first, taking any node that fits may still place too few */
};

struct ties ties_of(const struct fit_query *query);

/* Whether one more pod can turn this filter's no into a yes. Such a filter sees only domains. */
bool ties_may_relent(const struct filter *filter);

/* The changing filters, without those that may relent if `hopeful`. */
bool ties_may_allow(const struct fit_query *query, const struct node *node, bool hopeful);

/* Whether each node is a domain of its own, so that a rule on it does not reach other nodes. */
bool ties_are_per_node(const struct cluster *cluster, const struct domain_map *domains);

/* A node label of which the members are likely, or certain, to need one value. */
struct bond {
    const char *key; /* NULL if there is none */
    bool is_certain;
};

struct bond ties_find_bond(struct cluster *cluster, const struct search_request *request);

#endif
