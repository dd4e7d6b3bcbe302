/*
 * The objects on which a kind's size depends, such as a TrainJob's runtime. Each thread has a
 * store of its own.
 *
 * `kind` is a companion_kind's name. `ns` is NULL or "" for an object of the whole cluster.
 */
#ifndef MUSTER_KUBE_KINDS_COMPANIONS_H
#define MUSTER_KUBE_KINDS_COMPANIONS_H

#include <jansson.h>
#include <stdint.h>

/* Keeps a copy of the object's spec. */
void companions_put(const char *kind, const json_t *object);
void companions_remove(const char *kind, const char *ns, const char *name);

/* An object that has only `spec`, or NULL. Borrowed until the store next changes. */
const json_t *companions_find(const char *kind, const char *ns, const char *name);

/* It moves with every change of the store. */
uint64_t companions_epoch(void);

/* To hand the store to another thread, whose own it replaces. The copy may be NULL. */
json_t *companions_copy(void);
void companions_adopt(json_t *copy);

void companions_clear(void);

#endif
