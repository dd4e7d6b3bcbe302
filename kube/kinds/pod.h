/* Bare pods. Each is a workload of one member, with the pod's own UID. */
#ifndef MUSTER_KUBE_KINDS_POD_H
#define MUSTER_KUBE_KINDS_POD_H

#include "kube/kinds/kind.h"

extern const struct workload_kind pod_kind;

#endif
