/* The muster.dev/ annotations that users write: one reader for the webhook, daemon and CLI. */
#ifndef MUSTER_KUBE_ANNOTATIONS_H
#define MUSTER_KUBE_ANNOTATIONS_H

#include <jansson.h>

#include "kube/names.h"
#include "queue/objects/workload.h"

#define ANNOTATION_QUEUED MUSTER_PREFIX "queued"
#define ANNOTATION_GANG MUSTER_PREFIX "gang"
#define ANNOTATION_GANG_SIZE MUSTER_PREFIX "gang-size"
#define ANNOTATION_GROUP MUSTER_PREFIX "group"
#define ANNOTATION_GROUP_LIMIT MUSTER_PREFIX "group-limit"

/* The keys that Muster alone writes. Ends with NULL. */
extern const char *const annotation_stamps[];

/* True for a muster.dev/ key, valid or not, that is no stamp and no mark. */
bool annotation_is_users(const char *key);

/* The time in one of the stamps. */
instant_t object_stamp(const json_t *object, const char *stamp, instant_t fallback);

/* The items of a value with commas in it, without the blanks round them. NULL has none. */
struct strings annotation_items(const char *value);

/* True if `queued` is "false". Any thread. */
bool annotations_opt_out(const json_t *object);

/* True for any muster.dev/ key but a stamp or a mark, unless the object opts out. Any thread. */
bool annotations_ask_for_queue(const json_t *object);

/*
 * Fails on an unknown key or a bad value, naming the key and what would be valid. The caller frees
 * the options either way. Any thread.
 */
bool annotations_read(const json_t *object, struct queue_options *options, struct error *error);

/* The same verdict, on those that `old` lacks or has another value for. `old` may be NULL. */
bool annotations_check_changes(const json_t *object, const json_t *old, struct error *error);

/* The same verdict on one alone, without regard to others that it needs. */
bool annotation_check(const char *key, const char *value, struct error *error);

#endif
