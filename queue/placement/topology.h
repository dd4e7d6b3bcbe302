/* Keeps a gang's members together: in one domain where it must, in few where it can. */
#ifndef MUSTER_QUEUE_PLACEMENT_TOPOLOGY_H
#define MUSTER_QUEUE_PLACEMENT_TOPOLOGY_H

#include "queue/placement/atlas.h"

/*
 * For a gang with members, and at least one level. If the request has a required topology, it is
 * the first level. `steps` is as for backtrack_solve.
 */
struct placement topology_solve(struct cluster *cluster, const struct search_request *request,
                                const struct levels *levels, size_t *steps);

#endif
