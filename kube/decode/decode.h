/*
 * Objects of the built-in kinds, from the API server or from a manifest, as the engine's types.
 *
 * Each fails, naming the field, if something cannot be read. Even then it fills in as much as is
 * safe to act on, and the caller frees the result. It belongs to the calling thread.
 */
#ifndef MUSTER_KUBE_DECODE_DECODE_H
#define MUSTER_KUBE_DECODE_DECODE_H

#include <jansson.h>

#include "queue/objects/classes.h"
#include "queue/objects/daemon_set.h"
#include "queue/objects/pod_info.h"
#include "quota/resource_quota.h"

/* A node that cannot be read whole has nothing allocatable. A bad maintenance window is only left
 * out. */
bool decode_node(const json_t *object, struct node_info *node, struct error *error);

bool decode_pod(const json_t *object, struct pod_info *pod, struct error *error);

/* One that is being deleted has no spec. */
bool decode_daemon_set(const json_t *object, struct daemon_set *set, struct error *error);

/* A limit that cannot be read is zero. */
bool decode_resource_quota(const json_t *object, struct resource_quota *quota, struct error *error);

bool decode_limit_range(const json_t *object, struct limit_range *range, struct error *error);
bool decode_priority_class(const json_t *object, struct priority_class *priority,
                           struct error *error);
bool decode_runtime_class(const json_t *object, struct runtime_class *runtime, struct error *error);

#endif
