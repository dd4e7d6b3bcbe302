/* What each container, and the pod itself, asks for. The caller frees the result. */
#ifndef MUSTER_KUBE_DECODE_POD_RESOURCES_H
#define MUSTER_KUBE_DECODE_POD_RESOURCES_H

#include "kube/decode/cursor.h"
#include "quota/pod_resources.h"

/* As written, without defaults. */
struct pod_resources decode_template_resources(const struct cursor *spec);

/*
 * What the pod holds on its node. During a resize that is the most of what it asks for, was
 * allocated and runs with; what it asks for is left out once the kubelet finds it infeasible.
 */
struct pod_resources decode_resources_of_pod(const struct cursor *pod);

#endif
