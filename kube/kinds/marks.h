/*
 * How pods are traced to their workload, however many owners lie between. Each template is marked
 * at creation with two annotations, and its pods inherit them:
 *
 *                 member-of    role                     the engine's `family` and `owner`
 *     alone       ID           ROLE, if it has one      NAMESPACE/ID
 *     in a gang   gang:NAME    ID/ROLE, or ID           NAMESPACE/gang:NAME
 *
 * ID is the id stamp. A Job that is in no gang has neither, since its pods name it as their owner.
 * Nor has a bare pod: its owner is its own UID, which in a gang is the name of its role instead.
 *
 * Any thread may call these.
 */
#ifndef MUSTER_KUBE_KINDS_MARKS_H
#define MUSTER_KUBE_KINDS_MARKS_H

#include "kube/kinds/kind.h"

/*
 * Makes the id stamp and the marks on every template what they should be, and removes those that
 * should not be there. A NULL id removes them all. Doing it twice changes nothing.
 * The templates must have been spelled out.
 */
void marks_write(const struct workload_kind *kind, json_t *object, const char *id);

/*
 * Gives one template of a child our gate and these marks; `role` may be NULL. A NULL `member_of`
 * takes all three off.
 */
void marks_set_with_gate(json_t *object, const struct pod_template *template, const char *member_of,
                         const char *role);

/* Fails, saying what to do, if the pods of a queued workload would be ungated or untraceable. */
bool marks_check(const struct workload_kind *kind, const json_t *object, struct error *error);

/* Sets the family, and turns the roles' names into those that its pods will have. */
void marks_name_workload(const struct workload_kind *kind, const json_t *object,
                         struct workload *workload);

/* Sets the owner, role and rank of a pod that has its namespace and UID. */
void marks_claim_pod(const json_t *object, struct pod_info *pod);

/* Borrowed: the role's name without the ID that it has in a gang. NULL if nothing is left. */
const char *marks_plain_role(const struct workload *workload, const struct role_info *role);

#endif
