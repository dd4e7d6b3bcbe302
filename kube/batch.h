/* Reads that are under way together, for a program that then waits for them all. */
#ifndef MUSTER_KUBE_BATCH_H
#define MUSTER_KUBE_BATCH_H

#include "base/array.h"
#include "kube/watch.h"

/* Set the client and zero the rest. It must not move while a read is under way. */
struct kube_batch {
    struct kube_client *client;
    ARRAY(struct kube_read *) reads;
    size_t pending;
    bool idle;
};

/*
 * Each starts a read and returns its response, which kube_batch_wait fills in and the batch owns.
 * `accept` is static, or NULL for plain JSON. A list is as kube_list's.
 */
const struct kube_response *kube_batch_get(struct kube_batch *batch, const char *path,
                                           const char *accept);
const struct kube_response *kube_batch_list(struct kube_batch *batch, const char *path,
                                            const struct kube_listener *listener);

/* Runs the loop as kube_call does. More reads may follow. */
void kube_batch_wait(struct kube_batch *batch);

/* Only when no read is under way. */
void kube_batch_free(struct kube_batch *batch);

#endif
