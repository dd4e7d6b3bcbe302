/* The made-up API server, with its admission steps. Each function takes over a `json_t *`. */
#ifndef MUSTER_TESTS_SCENARIOS_WORLD_API_H
#define MUSTER_TESTS_SCENARIOS_WORLD_API_H

#include "tests/scenarios/world/world.h"

/* Stores a new object, or a changed copy of one, unless nothing differs. No admission. */
void apiserver_store(struct world *world, json_t *object);

/* Sets one field (see set_at) of the object's latest version. */
void apiserver_set(struct world *world, const json_t *object, const char *path, json_t *value);

/* As a user would: through Muster's webhook for a Job, and defaults and quotas for a new pod. */
bool apiserver_apply(struct world *world, json_t *object, struct error *error);

/* A pod only starts to terminate; anything else goes at once. */
void apiserver_delete(struct world *world, const json_t *object);
void apiserver_remove(struct world *world, const json_t *object);

/* Deletes a pod as an eviction or the scheduler's preemption does. */
void apiserver_disrupt(struct world *world, const json_t *pod);

/* Removes Muster's gate from the pod, or else every other. */
void apiserver_remove_gates(json_t *pod, bool ours);

/* Applies one of the engine's writes, if its preconditions hold. */
enum write_result apiserver_write(struct world *world, const struct write *write);

#endif
