/* A filter is one of the scheduler's hard rules. To add one, write its file and a row in filter.c.
 */
#ifndef MUSTER_QUEUE_PLACEMENT_FILTER_H
#define MUSTER_QUEUE_PLACEMENT_FILTER_H

#include "queue/cluster/cluster.h"

/* One pod in search of a node. */
struct fit_query {
    struct cluster *cluster;
    struct shape *shape;
    const struct labels *labels;
    enum view view;
};

enum filter_scope {
    FILTER_FIXED,    /* looks only at the shape, its volumes and the node, so it is cached */
    FILTER_CHANGING, /* also looks at what is charged */
};

struct filter {
    const char *cause; /* completes "3 nodes are ...", with the culprit if there is one */
    enum filter_scope scope;
    enum plugin
        plugin; /* the scheduler's, with which it is switched off; 0 for a rule of our own */
    bool (*allows)(const struct fit_query *query, const struct node *node);
    /* Whether other pods can change its answer for this one. NULL if they never can. */
    bool (*minds_pods)(const struct fit_query *query);
    /* May be NULL. For a node that it refuses: the name that completes the cause, borrowed. */
    const char *(*culprit)(const struct fit_query *query, const struct node *node);
    /* May be NULL. If it can tell why no node at all will do, says so and returns true. */
    bool (*diagnose)(struct text *text, const struct fit_query *query);
};

extern const struct filter filter_node_affinity;
extern const struct filter filter_added_affinity;
extern const struct filter filter_cordon;
extern const struct filter filter_readiness;
extern const struct filter filter_taints;
extern const struct filter filter_claims;
extern const struct filter filter_volume_affinity;
extern const struct filter filter_volume_zone;
extern const struct filter filter_resource_claims;
extern const struct filter filter_device_supply;
extern const struct filter filter_resources;
extern const struct filter filter_host_ports;
extern const struct filter filter_pod_affinity;
extern const struct filter filter_anti_affinity;
extern const struct filter filter_resident_anti_affinity;
extern const struct filter filter_spread;
extern const struct filter filter_volume_sharing;
extern const struct filter filter_volume_supply;
extern const struct filter filter_attach_limit;
extern const struct filter filter_free_devices;

/* In the order in which a refusal is attributed. */
extern const struct filter *const filters[];
extern const size_t filter_count;

/* The index of the first filter of this scope that refuses, or filter_count. */
size_t filters_refusal(const struct fit_query *query, const struct node *node,
                       enum filter_scope scope);

/* Whether the node exists and passes the fixed filters. Nothing is cached. */
bool node_suits(const struct fit_query *query, const struct node *node);

/* Whether it passes all of them. */
bool node_fits(const struct fit_query *query, const struct node *node);

/*
 * Whether any filter but that of resources depends on other pods for this one, be it by its own
 * rules or by the anti-affinity of a pod that is charged now.
 */
bool shape_has_pod_rules(const struct fit_query *query);

#endif
