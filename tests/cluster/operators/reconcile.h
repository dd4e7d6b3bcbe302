/*
 * What a stand-in operator works with. Each is one function that compares an object with its
 * children and mends the difference. It is called again after any change in the cluster, and now
 * and then besides, so it need not care whether a write fails or what it reads is stale.
 *
 * Whatever these functions return lasts until the pass ends, and none takes what it is given.
 */
#ifndef MUSTER_TESTS_CLUSTER_OPERATORS_RECONCILE_H
#define MUSTER_TESTS_CLUSTER_OPERATORS_RECONCILE_H

#include "base/text.h"
#include "kube/json.h"

/* `status` is a copy of the object's, and is written back if it has been changed. */
typedef void reconcile_fn(const json_t *object, json_t *status);

reconcile_fn reconcile_jobset;
reconcile_fn reconcile_kubeflow_job;
reconcile_fn reconcile_leader_worker_set;
reconcile_fn reconcile_mpi_job;
reconcile_fn reconcile_mpi_job_v1;
reconcile_fn reconcile_ray_cluster;
reconcile_fn reconcile_ray_job;
reconcile_fn reconcile_spark_application;
reconcile_fn reconcile_train_job;

/* The labels that LeaderWorkerSet's webhook gives a new pod. The caller owns them. */
json_t *leader_worker_set_pod_labels(const json_t *pod);

/* Takes the value, and frees it when the pass ends. */
json_t *for_this_pass(json_t *value);
const char *pass_text(const char *format, ...) PRINTF_LIKE(1, 2);

/* ---- Reading, from the watches ---- */

/* In the namespace of `neighbour`, unless the kind has none. NULL if there is none. */
const json_t *seen_object(const char *kind, const json_t *neighbour, const char *name);

/* An array of those that have an owner reference to this object. */
const json_t *seen_children(const char *kind, const json_t *owner);

/* Asks the API server, for when absence is taken as a failure. */
bool is_really_gone(const char *kind, const json_t *neighbour, const char *name);

/* ---- Writing ---- */

/* Does nothing if there is one of that name. */
void ensure_exists(json_t *object);

/* A merge patch, in YAML, that holds only if the object is still as it was seen. */
void amend(const json_t *object, const char *patch);

enum cascade {
    CASCADE_BACKGROUND,
    CASCADE_FOREGROUND,
};

/* Does nothing to NULL, or to what is already being deleted. */
void discard(const json_t *object, enum cascade cascade);
void discard_all(const json_t *objects);

/* Suspends or resumes a batch Job, whose start time is cleared first when it resumes. */
void set_job_suspended(const json_t *job, bool suspended);

#endif
