/*
 * Kubernetes' arithmetic, worked out a second time on plain JSON. It shares no code with the
 * product, so that a mistake there cannot hide by being made here too.
 */
#ifndef MUSTER_TESTS_SCENARIOS_WORLD_MODEL_H
#define MUSTER_TESTS_SCENARIOS_WORLD_MODEL_H

#include "tests/scenarios/world/store.h"

enum dimension {
    DIMENSION_CPU,
    DIMENSION_MEMORY,
    DIMENSION_GPU,
    DIMENSION_PODS,
    DIMENSION_COUNT,
};

/* CPU in thousandths, the others in whole units. */
struct load {
    int64_t of[DIMENSION_COUNT];
};

/* The amount under this key of a resource list; 0 if it is missing or unreadable. */
int64_t model_amount(const json_t *list, const char *key);
json_t *model_quantity(const char *key, int64_t amount);

struct load model_request(const json_t *pod);
struct load model_allocatable(const json_t *node);
void model_add(struct load *total, struct load more, int64_t times);

/* How many such pods the node has room for beside `used`, whether or not it accepts them. */
int64_t model_room(const json_t *node, struct load used, const json_t *pod);

/* Cordon, readiness, taints, selector and required affinity. */
bool model_accepts(const json_t *node, const json_t *pod);

/* What the pod costs under one of the quota's keys; 0 if the quota does not cover it. */
int64_t model_quota_cost(const json_t *quota, const char *key, const json_t *pod);

/* The same for all the store's pods that are not over. */
int64_t model_quota_use(const struct object_store *store, const json_t *quota, const char *key);

/* Adds what the API server does at creation. Fails where it would refuse the pod. */
bool model_default_pod(const struct object_store *store, json_t *pod, struct error *error);

/* A new pod from the Job's template, without a name or defaults. */
json_t *model_template_pod(const json_t *job);

/* How many pods the Job wants at once when this many have succeeded. */
int64_t model_members(const json_t *job, int64_t succeeded);

/* The value of a PriorityClass, or of the default one for NULL. */
int64_t model_priority(const struct object_store *store, const char *class_name);

#endif
