/*
 * The objects on which a kind's size depends, such as a TrainJob's runtime. There is one store in
 * a process, and only the engine's thread may use it.
 *
 * `kind` is a companion_kind's name. `ns` is NULL or "" for an object of the whole cluster.
 */
#ifndef MUSTER_KUBE_KINDS_COMPANIONS_H
#define MUSTER_KUBE_KINDS_COMPANIONS_H

#include <jansson.h>
#include <stdbool.h>

/*
 * Keeps a copy of the object's spec. True if that is new or differs, in which case the workloads of
 * the kinds that list this companion must be decoded again.
 */
bool companions_put(const char *kind, const json_t *object);

/* True if it was there, with the same consequence. */
bool companions_remove(const char *kind, const char *ns, const char *name);

/* An object that has only `spec`, or NULL. Borrowed until the store next changes. */
const json_t *companions_find(const char *kind, const char *ns, const char *name);

void companions_clear(void);

#endif
