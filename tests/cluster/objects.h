/* Making, reading and changing objects through the API, as the administrator. */
#ifndef MUSTER_TESTS_CLUSTER_OBJECTS_H
#define MUSTER_TESTS_CLUSTER_OBJECTS_H

#include "tests/testbed/manifest.h"
#include "tests/testbed/session.h"
#include "tests/testbed/testbed.h"

/* These take the fields of manifest.h: make_job("train", .members = 4, .gpus = 8). */
#define make_node(...) make_node_from((struct node_plan){.name = __VA_ARGS__})
#define make_job(...) make_job_from(ADMIN, (struct work_plan){.name = __VA_ARGS__})
#define make_job_as(user, ...) make_job_from(user, (struct work_plan){.name = __VA_ARGS__})
#define make_pod(...) make_pod_from((struct work_plan){.name = __VA_ARGS__})

/* make_nodes(2, "node", .gpus = 8) makes node-0 and node-1. */
#define make_nodes(count, ...) make_nodes_from(count, (struct node_plan){.name = __VA_ARGS__})

void make_node_from(struct node_plan plan);
void make_nodes_from(int count, struct node_plan plan);
void make_job_from(enum user user, struct work_plan plan);
void make_pod_from(struct work_plan plan);
void make_priority_class(const char *name, int value);

/* Waits until it is enforced: make_quota("gpus", "{hard: {requests.nvidia.com/gpu: 8}}"). */
void make_quota(const char *name, const char *spec);

/* NULL if there is none. */
json_t *get_object(const char *kind, const char *name);

/* An array, from the test's namespace. */
json_t *list_objects(const char *kind);

/* Merge patches, in YAML or JSON. */
void patch_object(const char *kind, const char *name, const char *patch);
void patch_status(const char *kind, const char *name, const char *patch);

/* With the usual grace period, and its dependents. It does not wait for them to go. */
void delete_object(const char *kind, const char *name);

/* The pods that a workload or a `gang` has now, or the plain pod of this name, as an array. */
json_t *pods_of(const char *name);
const char *pod_name(const json_t *pod); /* "NAMESPACE/NAME" */

/* All but the first three leave out pods that have ended or are being deleted. */
enum pod_filter {
    PODS_ALL,
    PODS_SUCCEEDED,
    PODS_FAILED,
    PODS_LIVE,
    PODS_GATED,
    PODS_NOMINATED,
    PODS_UNSCHEDULABLE,
    PODS_BOUND,
    PODS_RUNNING,
};

size_t count_pods(const char *name, enum pod_filter filter);

/* Where a plain pod is bound, or NULL. */
const char *node_of(const char *name);

/* Ends the bound, live pods among pods_of(name). Any exit code but 0 fails them. */
void finish_pods(const char *name, int exit_code);

/* Only those with this label, unless the key is NULL. */
void finish_labelled_pods(const char *name, const char *key, const char *value, int exit_code);

bool job_is_suspended(const char *name);
bool job_has_condition(const char *name, const char *type); /* Complete, Failed, Suspended */

/* The messages of the Events with this reason about an object, one to a line. */
const char *events_of(const char *name, const char *reason);

/* How often musterd has written to an object, or its status: muster_writes("jobs", "train"). */
size_t muster_writes(const char *resource, const char *name);

#endif
