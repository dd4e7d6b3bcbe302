/* What the adapters share that build their pods as the operator would, and then decode them. */
#ifndef MUSTER_KUBE_KINDS_COMPUTED_H
#define MUSTER_KUBE_KINDS_COMPUTED_H

#include "kube/decode/cursor.h"
#include "queue/objects/workload.h"

/*
 * Adds a role of `needed` pods from a PodTemplateSpec. Its operator replaces a pod however that
 * ends, so the role lasts as long as the workload. The result is valid until the next is added.
 */
struct role_info *computed_add_role(struct workload *workload, const char *name,
                                    const struct cursor *template, uint32_t needed);

/* Lets an autoscaler take the role up to `most` pods, or as near to that as is worth tracking. */
void computed_allow_growth(struct role_info *role, int64_t most);

/* Borrowed: the item of a list, such as a container, that has this name. NULL if none has. */
json_t *computed_find_named(const json_t *list, const char *name);

/* Appends to the list at `key`, which it makes if need be. Takes the item. */
void computed_append(json_t *object, const char *key, json_t *item);

/* Complains of what is wrong with the resources at `path`, before they move somewhere else. */
void computed_check_resources(const struct cursor *parent, const char *path);

#endif
