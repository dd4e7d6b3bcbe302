/* The collections that the engine must know, and how each object gets from JSON into it. */
#ifndef MUSTER_KUBE_FEED_H
#define MUSTER_KUBE_FEED_H

#include "kube/kinds/kind.h"
#include "kube/watch.h"
#include "queue/engine.h"

struct feed;

/* One for each built-in kind, then each workload kind after its companions. They only grow. */
size_t feed_count(void);
const struct feed *feed_at(size_t index);

/* NULL if the engine has no use for this kind, such as "Service". */
const struct feed *feed_for_kind(const char *kind);

/* The same where two projects share a kind's name. A NULL version means the first of them. */
const struct feed *feed_find(const char *kind, const char *api_version);

/* For peer_collection_at(index). These are not among the feeds above. */
const struct feed *feed_of_peer_collection(size_t index);

/* As it is described now. NULL unless the feed's objects are workloads and nothing else. */
const struct workload_kind *feed_workload_kind(const struct feed *feed);

/* Whether its objects must be put again when one of the other's has changed. */
bool feed_depends_on(const struct feed *feed, const struct feed *other);

/* Whether the collection is one that a cluster need not have. */
bool feed_is_optional(const struct feed *feed);

/* Whether it is one of the four kinds of resource.k8s.io. */
bool feed_is_about_devices(const struct feed *feed);

/* The name of an optional one's CRD, or NULL if newer releases have it built in. Free it. */
char *feed_definition_name(const struct feed *feed);

const char *feed_kind(const struct feed *feed);

/* The API path of the whole collection. The caller frees it. */
char *feed_path(const struct feed *feed);

/* The same for a cluster that serves only an older version; NULL if there is none. */
char *feed_older_path(const struct feed *feed);

/*
 * Fails, naming the field, if part of the object cannot be read. The engine is still told as much
 * as is safe: a workload is Blocked with that reason, a node offers no room, a pod keeps its
 * charge.
 */
bool feed_put(const struct feed *feed, struct engine *engine, const json_t *object,
              struct error *error);

/* `last` may be NULL. */
void feed_remove(const struct feed *feed, struct engine *engine,
                 const struct kube_identity *identity, const json_t *last);

#endif
