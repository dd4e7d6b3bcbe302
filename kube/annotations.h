/* The muster.dev/ annotations that users write: one reader for the webhook, daemon and CLI. */
#ifndef MUSTER_KUBE_ANNOTATIONS_H
#define MUSTER_KUBE_ANNOTATIONS_H

#include <jansson.h>

#include "kube/names.h"
#include "queue/objects/workload.h"

#define ANNOTATION_QUEUED MUSTER_PREFIX "queued"

/* The keys that Muster alone writes. Ends with NULL. */
extern const char *const annotation_stamps[];

/* True if any muster.dev/ key but a stamp is there, unless `queued` is "false". Any thread. */
bool annotations_ask_for_queue(const json_t *object);

/*
 * Fails on an unknown key or a bad value, naming the key and what would be valid. The caller frees
 * the options either way. Any thread.
 */
bool annotations_read(const json_t *object, struct queue_options *options, struct error *error);

/* The same verdict, on those that `old` lacks or has another value for. `old` may be NULL. */
bool annotations_check_changes(const json_t *object, const json_t *old, struct error *error);

#endif
