/* One gang against one set of nodes: who could go where, before anyone has been placed. */
#ifndef MUSTER_QUEUE_PLACEMENT_PUZZLE_H
#define MUSTER_QUEUE_PLACEMENT_PUZZLE_H

#include "queue/placement/search.h"
#include "queue/placement/ties.h"

/* The nodes that a search may use. Ties go to the earlier. */
struct scope {
    struct node *const *nodes;
    const uint32_t
        *distances; /* NULL, or one for each node: lower is filled first, within a tier */
    size_t count;
};

static inline struct scope scope_of_cluster(const struct cluster *cluster)
{
    return (struct scope){.nodes = cluster->nodes.sorted.items,
                          .count = cluster->nodes.sorted.count};
}

struct candidate {
    struct node *node;
    int64_t tier;
    double score;
    uint64_t cost;
    uint32_t distance;
    uint32_t rack_rank;
    uint32_t index; /* in the scope */
    uint32_t room;  /* no more members than this fit here */
};

/* A need that has members. */
struct group {
    const struct need *need;
    struct fit_query query;
    struct ties ties;
    ARRAY(struct candidate) candidates;
    uint64_t room;       /* of all its candidates */
    size_t first_member; /* where its members begin in a solution */
};

struct puzzle {
    struct cluster *cluster;
    struct scope scope;
    ARRAY(struct group) groups; /* the most constrained first */
    size_t members;
    bool order_matters;            /* a member may fit a node only after another has been placed */
    const struct need *short_need; /* has too little room even alone, so there is no solution */
};

/* Stops at the first need that is short, and scores nothing, so that failing is cheap. */
struct puzzle puzzle_create(struct cluster *cluster, const struct search_request *request,
                            struct scope scope);

/* Lowers each room to what the rules about other pods leave of it. False if a need is short. */
bool puzzle_tighten(struct puzzle *puzzle);

/* Sets every candidate's cost. */
void puzzle_score(struct puzzle *puzzle);

static inline bool candidate_is_better(const struct candidate *a, const struct candidate *b)
{
    if (a->tier != b->tier)
        return a->tier < b->tier;
    if (a->distance != b->distance)
        return a->distance < b->distance;
    const struct node_load *a_load = &a->node->load;
    const struct node_load *b_load = &b->node->load;
    if (a_load->is_hot != b_load->is_hot)
        return b_load->is_hot;
    if (a->score != b->score)
        return a->score > b->score;
    if (a->cost != b->cost)
        return a->cost < b->cost;
    return a_load->percent != b_load->percent ? a_load->percent < b_load->percent
                                              : a->index < b->index;
}

/* Charges one member to the node. Only within a trial of the ledger. */
void group_charge(const struct group *group, struct charge *charge, struct node *node);

void puzzle_free(struct puzzle *puzzle);

#endif
