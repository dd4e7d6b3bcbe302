/* Models of Kubernetes' own parts. Each call does what can be done now, and is safe to repeat. */
#ifndef MUSTER_TESTS_SCENARIOS_WORLD_ACTORS_H
#define MUSTER_TESTS_SCENARIOS_WORLD_ACTORS_H

#include "tests/scenarios/world/world.h"

/* Annotations of a pod that tell the kubelet how it behaves. */
#define POD_PULL_TIME "test/pull"  /* from binding to starting */
#define POD_RUN_TIME "test/run"    /* from starting to succeeding; without it, it runs on */
#define POD_EXITS_WELL "test/tidy" /* when it is told to stop, it exits with 0 */
#define POD_IS_STUCK "test/stuck"  /* when it is told to stop, it does not */

void act_as_job_controller(struct world *world);
void act_as_job_status_writer(struct world *world);
void act_as_quota_controller(struct world *world);
void act_as_scheduler(struct world *world);
void act_as_kubelet(struct world *world);

/* Creates a second pod of its index, as the Job controller does when the first reply was lost. */
void act_double_pod(struct world *world, const json_t *pod);

/* `phase` is "Succeeded" or "Failed". */
void act_end_pod(struct world *world, const json_t *pod, const char *phase);

#endif
