/* The key of a pod spec: the same in every process, and for no two specs that differ. */
#ifndef MUSTER_QUEUE_OBJECTS_SPEC_KEY_H
#define MUSTER_QUEUE_OBJECTS_SPEC_KEY_H

#include "queue/objects/pod_spec.h"

/* The caller frees it. */
char *spec_key(const struct pod_spec *spec);

#endif
