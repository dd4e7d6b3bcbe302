/* KubeRay's kinds. The roles are "head", each worker group, and a RayJob's "submitter". */
#ifndef MUSTER_KUBE_KINDS_RAY_H
#define MUSTER_KUBE_KINDS_RAY_H

#include "kube/kinds/kind.h"

extern const struct workload_kind ray_cluster_kind;
extern const struct workload_kind ray_job_kind;

#endif
