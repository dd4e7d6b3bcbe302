/* Parts of a pod's spec, from the engine's types back to JSON. The caller owns each result. */
#ifndef MUSTER_KUBE_ENCODE_H
#define MUSTER_KUBE_ENCODE_H

#include <jansson.h>

#include "queue/effects.h"

json_t *encode_labels(const struct labels *labels);
json_t *encode_tolerations(const struct tolerations *tolerations);

/*
 * A pod's `affinity` with the required node terms of `spec`, each narrowed by the confinement and
 * to the node. The spec and the node may be NULL.
 */
json_t *encode_node_affinity(const struct pod_spec *spec, const struct selector *confinement,
                             const char *node);

/* A PodTemplateSpec for pods that need the same of a node as these do. They could not run. */
json_t *encode_pod_set(const struct pod_set *set);

#endif
