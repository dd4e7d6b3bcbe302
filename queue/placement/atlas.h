/*
 * The nodes that matter to one gang, sorted by their topology labels, widest first. So every domain
 * is a run of neighbours, and a rack is told from one of the same name in another zone.
 */
#ifndef MUSTER_QUEUE_PLACEMENT_ATLAS_H
#define MUSTER_QUEUE_PLACEMENT_ATLAS_H

#include "queue/placement/puzzle.h"

/* Label keys, widest first. The first `required` of them bind; the rest are preferred. */
struct levels {
    ARRAY(const char *) keys;
    size_t required;
};

struct site {
    struct node *node;
    const char **values; /* one for each level; NULL where the node lacks the label */
    size_t levels;
    uint32_t room;  /* for members of the gang's largest role, up to their number */
    uint32_t slack; /* the same without that limit */
    uint64_t cost;
    bool is_anchor;
};

struct atlas {
    ARRAY(struct site) sites;
    struct node **nodes; /* those of the sites, in the same order */
    const char **values;
    size_t levels;
    uint32_t wanted; /* members in the largest role */
};

/* A run of sites, and their sums. */
struct domain {
    size_t begin;
    size_t end;
    uint64_t room;
    uint64_t slack;
    uint64_t cost; /* the lowest */
    bool has_anchor;
};

struct domains {
    ARRAY_FIELDS(struct domain);
};

/* From a tightened puzzle. Leaves out the nodes that lack a required label. */
struct atlas atlas_create(const struct puzzle *puzzle, const struct levels *levels,
                          const struct node_list *anchors);
void atlas_free(struct atlas *atlas);

/* Whether two sites share the first `depth` levels. Lacking a label is not a thing to share. */
bool sites_share(const struct site *a, const struct site *b, size_t depth);

/* The parts of a run that share the first `depth` levels: with anchors first, then the tightest. */
struct domains atlas_split(const struct atlas *atlas, size_t begin, size_t end, size_t depth);

/*
 * Numbers the sites of a domain, which share `depth` levels, in the order in which to fill them so
 * that the gang spans few of the narrower ones. `distances` has one for each site of the atlas.
 */
void atlas_plan_filling(const struct atlas *atlas, const struct domain *domain, size_t depth,
                        uint32_t *distances);

#endif
