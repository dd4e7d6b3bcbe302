/* What lists and watches need from the client beyond kube_send. */
#ifndef MUSTER_KUBE_API_STREAM_H
#define MUSTER_KUBE_API_STREAM_H

#include "kube/client.h"

#define ACCEPT_ONLY(kind) "application/json;as=" kind ";g=meta.k8s.io;v=v1"

struct kube_exchange;

/* The next piece of a successful answer; the first may be empty. False ends it with that error. */
typedef bool kube_piece_fn(const char *bytes, size_t length, void *context, struct error *error);

/* A GET that waits for no turn. The handle is good until `reply` is called. `accept` is static, or
 * NULL. */
struct kube_exchange *kube_stream_open(struct kube_client *client, const char *path,
                                       const char *accept, duration_t timeout, kube_piece_fn *piece,
                                       kube_reply_fn *reply, void *context);

/* No reply follows. Not from its own callbacks. */
void kube_stream_cancel(struct kube_exchange *exchange);

duration_t kube_client_watch_period(const struct kube_client *client);

#endif
