/* The muster.dev/ annotations that users write: one reader for the webhook, daemon and CLI. */
#ifndef MUSTER_KUBE_ANNOTATIONS_H
#define MUSTER_KUBE_ANNOTATIONS_H

#include <jansson.h>

#include "queue/objects/workload.h"

/* True if any muster.dev/ key but a stamp is there, unless `queued` is "false". Any thread. */
bool annotations_ask_for_queue(const json_t *object);

/*
 * Fails on an unknown key or a bad value, naming the key and what would be valid. The caller frees
 * the options either way. Any thread.
 */
bool annotations_read(const json_t *object, struct queue_options *options, struct error *error);

#endif
