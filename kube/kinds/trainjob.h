/*
 * Kubeflow Trainer's kind. Its pod templates are in a runtime, from which Trainer makes a JobSet,
 * and its roles are that JobSet's.
 *
 * Trainer's own ways to override a template need the names of the runtime's jobs, and the runtime
 * may be created a moment before the TrainJob or edited after it. So the TrainJob only hands its
 * marks to the JobSet, as annotations, and the JobSet's templates are gated when that is written.
 */
#ifndef MUSTER_KUBE_KINDS_TRAINJOB_H
#define MUSTER_KUBE_KINDS_TRAINJOB_H

#include "kube/kinds/kind.h"

extern const struct workload_kind train_job_kind;

#endif
