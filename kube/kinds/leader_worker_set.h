/* LeaderWorkerSets. They cannot be suspended and never end, and each group is a gang of its own. */
#ifndef MUSTER_KUBE_KINDS_LEADER_WORKER_SET_H
#define MUSTER_KUBE_KINDS_LEADER_WORKER_SET_H

#include "kube/kinds/kind.h"

extern const struct workload_kind leader_worker_set_kind;

#endif
