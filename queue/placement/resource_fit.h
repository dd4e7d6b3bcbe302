/* How a shape's request compares with what a node has left. */
#ifndef MUSTER_QUEUE_PLACEMENT_RESOURCE_FIT_H
#define MUSTER_QUEUE_PLACEMENT_RESOURCE_FIT_H

#include "queue/placement/filter.h"

/* How many such pods the node has the resources for, up to `most`. */
uint32_t copies_that_fit(const struct fit_query *query, const struct node *node, uint32_t most);

/*
 * The resource that runs out first on the node; a device, if one runs out as early as any. NULL if
 * the scheduler checks none.
 */
const struct resource_amount *scarcest_resource(const struct fit_query *query,
                                                const struct node *node);

#endif
