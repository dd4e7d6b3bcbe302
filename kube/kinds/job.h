/* batch/v1 Jobs, Indexed or not. */
#ifndef MUSTER_KUBE_KINDS_JOB_H
#define MUSTER_KUBE_KINDS_JOB_H

#include "kube/kinds/kind.h"

extern const struct workload_kind job_kind;

#endif
