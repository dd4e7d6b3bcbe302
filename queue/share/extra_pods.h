/*
 * An elastic workload creates all its pods as soon as it is resumed, and the gated ones above its
 * minimum are charged to ResourceQuotas too. Nothing books them, so they could take the quota that
 * another gang was promised.
 */
#ifndef MUSTER_QUEUE_SHARE_EXTRA_PODS_H
#define MUSTER_QUEUE_SHARE_EXTRA_PODS_H

#include "queue/fit.h"

/* Whether starting this gang would set such pods, its own or others', against a promise. */
bool extra_pods_contend(const struct ask *ask);

/* Whether the one ahead would still have its quota if this gang started and created them all. */
bool extra_pods_spare(const struct gang *gang, const struct ask *ahead);

#endif
