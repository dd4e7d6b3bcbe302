/* A Spark pod is made in three steps: the template, then Spark, then the operator's pod webhook. */
#ifndef MUSTER_KUBE_KINDS_SPARK_POD_H
#define MUSTER_KUBE_KINDS_SPARK_POD_H

#include "kube/kinds/spark_settings.h"

/* Gives spec.ROLE the least template that Spark can load, or completes the one that it has. */
void spark_pod_spell_out(json_t *application, const char *role);

/* Applies the other two steps to the side's template, in place. It must have been spelled out. */
void spark_pod_complete(const struct spark_side *side);

/* As appended_volumes in struct workload_kind. */
json_t *spark_pod_appended_volumes(const json_t *application, const char *role);

#endif
