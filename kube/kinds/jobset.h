/* What a description cannot say of a JobSet. */
#ifndef MUSTER_KUBE_KINDS_JOBSET_H
#define MUSTER_KUBE_KINDS_JOBSET_H

#include "kube/kinds/kind.h"

/* Adds it to a described kind that is a JobSet, of any version, and leaves others alone. */
void jobset_refine(struct workload_kind *kind);

#endif
