/* The stamps of queue/objects/timing.h, on a workload or a pod. */
#ifndef MUSTER_KUBE_RULES_TIMING_STAMPS_H
#define MUSTER_KUBE_RULES_TIMING_STAMPS_H

#include <jansson.h>

#include "kube/names.h"
#include "queue/objects/timing.h"

#define STAMP_GRANTED_TIME MUSTER_PREFIX "granted-time"
#define STAMP_OVERRAN MUSTER_PREFIX "overran"

struct timing timing_stamps_read(const json_t *object);

/* Adds to the annotations of a merge patch. */
void timing_stamps_patch(json_t *annotations, const struct timing_change *change);

#endif
