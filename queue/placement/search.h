/* Finds a node for every member of a gang, or for none. */
#ifndef MUSTER_QUEUE_PLACEMENT_SEARCH_H
#define MUSTER_QUEUE_PLACEMENT_SEARCH_H

#include "queue/placement/filter.h"

/* Some like members. */
struct need {
    struct shape *shape;
    const struct labels *labels;
    uint32_t count;
};

struct needs {
    ARRAY_FIELDS(struct need);
};

static inline struct fit_query need_query(struct cluster *cluster, const struct need *need,
                                          enum view view)
{
    return (struct fit_query){
        .cluster = cluster, .shape = need->shape, .labels = need->labels, .view = view};
}

/* A caller's say in where members go. Each function may be NULL. */
struct node_bias {
    /* Whether the members of the need with this index may use the node at all. */
    bool (*allows)(const struct node_bias *bias, size_t need, const struct node *node);
    /* For explanations: NULL, or what completes "3 nodes are ..." for one that is not allowed. */
    const char *(*refusal)(const struct node_bias *bias, size_t need, const struct node *node);
    /* Lower is taken first. It outranks packing and preferred topology. */
    int64_t (*tier)(const struct node_bias *bias, const struct node *node);
    /* Higher is taken first. It outranks packing, but not preferred topology. */
    double (*score)(const struct node_bias *bias, size_t need, const struct node *node);
};

struct topology;

struct node_list {
    ARRAY_FIELDS(struct node *);
};

struct search_request {
    const struct needs *needs;
    enum view view;
    const struct node_bias *bias;    /* may be NULL */
    const struct topology *topology; /* may be NULL */
    /* Where the gang's other members are, or NULL: topology keeps the new ones with and near them.
     */
    const struct node_list *anchors;
    size_t
        most_candidates; /* for each need, if not 0; then it may miss a placement that there is */
};

enum search_result {
    SEARCH_FOUND,
    SEARCH_NO_FIT,
    SEARCH_GAVE_UP, /* there may be a placement, but finding it would take too long */
};

struct placement {
    enum search_result result;
    ARRAY(struct node *) nodes;    /* if found: one per member, in the order of the needs */
    const struct need *short_need; /* if one does not fit even alone; else NULL */
    char *why; /* if the topology is what stands in the way; else NULL, and explain.h knows */
};

/*
 * Leaves the ledger as it was. Within a need, neighbours in `nodes` are neighbours in the cluster.
 * That need not be an order in which the members pass the filters one by one, but there is one.
 */
struct placement placement_search(struct cluster *cluster, const struct search_request *request);
void placement_free(struct placement *placement);

/* The value of the required label that a gang with these anchors must keep to, or NULL. */
const char *topology_domain(const struct topology *topology, const struct node_list *anchors);

#endif
