/* batch/v1 Jobs, Indexed or not. */
#ifndef MUSTER_KUBE_KINDS_JOB_H
#define MUSTER_KUBE_KINDS_JOB_H

#include "kube/kinds/kind.h"

extern const struct workload_kind job_kind;

/* Sets all but the name, from a Job or from a template for Jobs. */
void job_read_role(const struct cursor *job, struct role_info *role);

#endif
