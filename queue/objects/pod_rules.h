/* What a pod asks of the pods around it. */
#ifndef MUSTER_QUEUE_OBJECTS_POD_RULES_H
#define MUSTER_QUEUE_OBJECTS_POD_RULES_H

#include <stdint.h>

#include "queue/objects/labels.h"

struct host_port {
    char name[12]; /* "29500/TCP" */
    char *address; /* NULL for all of the node's */
};

/* Some pods, and the node label whose equal values make them neighbours. */
struct pod_term {
    char *topology_key;
    bool selects_pods; /* without a selector it matches none */
    bool selects_namespaces;
    struct selector pods;
    struct strings match_keys;    /* labels that a pod must share with the term's owner */
    struct strings mismatch_keys; /* and those that it must not */
    struct strings namespaces;    /* with none, and no selector for them, the owner's */
    struct selector namespace_selector;
};

struct pod_terms {
    ARRAY_FIELDS(struct pod_term);
};

struct spread_rule {
    struct pod_term term;
    int32_t max_skew;
    int32_t min_domains;
    bool honors_affinity; /* nodes outside the pod's node selector and affinity do not count */
    bool honors_taints;   /* nor those whose taints it does not tolerate */
};

/* Only the required ones. */
struct pod_rules {
    ARRAY(struct host_port) ports;
    struct pod_terms affinity;
    struct pod_terms anti_affinity;
    ARRAY(struct spread_rule) spread;
    bool states_spread; /* hard or soft: either displaces the scheduler's default constraints */
};

bool host_ports_clash(const struct host_port *a, const struct host_port *b);

/* Namespaces aside, whether the term of a pod with the labels `own` selects the `other`. */
bool pod_term_selects(const struct pod_term *term, const struct labels *own,
                      const struct labels *other);

/* Whether it has a selector that asks nothing of a pod. */
bool pod_term_is_empty(const struct pod_term *term, const struct labels *own);

/* Whether any of them may select pods of another namespace than its owner's. */
bool pod_terms_look_beyond(const struct pod_terms *terms);

void pod_rules_free(struct pod_rules *rules);

#endif
