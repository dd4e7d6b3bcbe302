/* Why a search found nothing, in words that a person can act on. */
#ifndef MUSTER_QUEUE_PLACEMENT_EXPLAIN_H
#define MUSTER_QUEUE_PLACEMENT_EXPLAIN_H

#include "queue/placement/search.h"

/* The caller frees it. */
char *placement_explain(struct cluster *cluster, const struct placement *failed, enum view view);
/* The same, and names the nodes that the request's bias refuses. */
char *placement_explain_request(struct cluster *cluster, const struct placement *failed,
                                const struct search_request *request);

#endif
