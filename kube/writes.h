/* The engine's writes and notices, as requests to the API server. */
#ifndef MUSTER_KUBE_WRITES_H
#define MUSTER_KUBE_WRITES_H

#include "kube/client.h"
#include "queue/effects.h"

/*
 * `message` is the server's unless the result is WRITE_DONE, when it is NULL; but the answer to a
 * WRITE_INQUIRE is WRITE_DONE with the newest complaint of the workload's controller, if there is
 * one. The write and the message are lent for the call.
 */
typedef void write_done_fn(const struct write *write, enum write_result result, const char *message,
                           void *context);

/*
 * Takes over what `write` holds and leaves it zeroed. `done` is called exactly once, never from
 * inside this call, and at the latest by kube_client_destroy.
 */
void write_send(struct kube_client *client, struct write *write, write_done_fn *done,
                void *context);

/* Posts an Event on the workload. The notice is borrowed. A failure is logged and not retried. */
void notice_post(struct kube_client *client, const struct notice *notice, instant_t now);

#endif
