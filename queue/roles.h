/* A gang's roles: the shape of each, and how many members it needs. */
#ifndef MUSTER_QUEUE_ROLES_H
#define MUSTER_QUEUE_ROLES_H

#include "queue/pod.h"

#define POOL_UNKNOWN SIZE_MAX

/* One for each of the workload's roles. */
struct role {
    struct shape *expected; /* from the template */
    struct shape *observed; /* a real pod's, once one has been seen */
    struct labels labels;
    size_t pool;      /* where its slots last had a node */
    uint32_t granted; /* the most members that it may have while it stays admitted */
};

/*
 * After the workload has been replaced by one whose roles had been `before`. Unless those are still
 * its first, the gang loses its slots.
 */
void roles_take(struct engine *engine, struct gang *gang, const struct workload *before);

/* Works out their shapes again, from the templates and the cluster's defaults. */
void roles_refresh(struct engine *engine, struct gang *gang);
void roles_free(struct engine *engine, struct gang *gang);

/* Sets the pod's `role` and `outlasts_suspension`, by its gang. */
void roles_assign(const struct engine *engine, struct pod *pod);

struct shape *role_shape(const struct role *role);

/* The index of the pod's role, or the number of roles if it has none. */
size_t gang_role_of(const struct gang *gang, const struct pod *pod);

/*
 * How many pods the role needs at once; of its spare ones, those that exist. Pods succeed up to a
 * second before their owner says so.
 */
uint32_t gang_role_members(const struct gang *gang, size_t role);
uint32_t gang_members(const struct gang *gang);

/* How many of its pods are live and not being deleted. */
uint32_t gang_role_pods(const struct gang *gang, size_t role);

/* How many members it must have to run at all: fewer only if it is elastic. */
uint32_t gang_role_minimum(const struct gang *gang, size_t role);

#endif
