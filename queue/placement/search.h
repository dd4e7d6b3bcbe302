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

enum search_result {
    SEARCH_FOUND,
    SEARCH_NO_FIT,
    SEARCH_GAVE_UP, /* there may be a placement, but finding it would take too long */
};

struct placement {
    enum search_result result;
    ARRAY(struct node *) nodes;    /* if found: one per member, in the order of the needs */
    const struct need *short_need; /* if one does not fit even alone; else NULL */
};

/* Leaves the ledger as it was. */
struct placement placement_search(struct cluster *cluster, const struct needs *needs,
                                  enum view view);
void placement_free(struct placement *placement);

#endif
