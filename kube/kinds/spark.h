/* The Kubeflow Spark operator's kind. The roles are "driver" and "executor". */
#ifndef MUSTER_KUBE_KINDS_SPARK_H
#define MUSTER_KUBE_KINDS_SPARK_H

#include "kube/kinds/kind.h"

extern const struct workload_kind spark_application_kind;

#endif
