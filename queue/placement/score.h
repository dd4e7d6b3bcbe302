/* Which of the nodes that fit is best. */
#ifndef MUSTER_QUEUE_PLACEMENT_SCORE_H
#define MUSTER_QUEUE_PLACEMENT_SCORE_H

#include "queue/placement/filter.h"

/* Lower is better: the fullest node that fits, so that whole nodes stay free for big pods. */
double node_cost(const struct fit_query *query, const struct node *node);

#endif
