/* Which of the scheduler's rules apply to a shape, and which of them we cannot evaluate. */
#ifndef MUSTER_QUEUE_CLUSTER_ASSESSMENT_H
#define MUSTER_QUEUE_CLUSTER_ASSESSMENT_H

#include "queue/cluster/cluster.h"

/* Sets the shape's profile, checked, must_pin and unverified, and forgets its feasibility. */
void shape_assess(struct cluster *cluster, struct shape *shape);
void cluster_assess(struct cluster *cluster);

/* Sets only unverified. */
void shape_list_unverified(const struct cluster *cluster, struct shape *shape);

#endif
