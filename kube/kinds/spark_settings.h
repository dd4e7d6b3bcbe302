/*
 * Spark's properties, as the operator passes them to spark-submit. Most can be set in two places:
 * by a field of the SparkApplication, or by name in spec.sparkConf.
 */
#ifndef MUSTER_KUBE_KINDS_SPARK_SETTINGS_H
#define MUSTER_KUBE_KINDS_SPARK_SETTINGS_H

#include "kube/decode/cursor.h"

/* The driver's side of an application, or the executors'. */
struct spark_side {
    const char *role;          /* "driver" or "executor" */
    const struct cursor *spec; /* the application's */
    const struct cursor *own;  /* spec.driver or spec.executor */
    const struct cursor *conf; /* spec.sparkConf */
};

/* The entry of spec.sparkConf that is called PREFIX.ROLE.SUFFIX, or with a NULL suffix PREFIX. */
struct cursor spark_property(const struct spark_side *side, const char *prefix, const char *suffix);

/* The field at `path` if that is set, since it is passed later, and otherwise the property. */
struct cursor spark_setting(const struct cursor *parent, const char *path, struct cursor property);

/* From a number or a string. */
int64_t spark_count(struct cursor setting, int64_t fallback);
bool spark_flag(struct cursor property);

/* What the Spark container asks for and is limited to, in MiB: its heap and all that is added. */
int64_t spark_pod_memory(const struct spark_side *side);

/* A size in the JVM's notation, such as 512m, in MiB. */
int64_t spark_mebibytes(struct cursor setting, int64_t fallback);

#endif
