/* The annotations in which musterd records its decisions on a workload, both ways. */
#ifndef MUSTER_KUBE_STAMPS_H
#define MUSTER_KUBE_STAMPS_H

#include <jansson.h>

#include "queue/effects.h"

/* One that cannot be read counts as missing. */
void stamps_read(const json_t *object, struct workload *workload);

/* The annotations of the merge patch for a write to a workload. */
json_t *stamps_patch(const struct write *write);

#endif
