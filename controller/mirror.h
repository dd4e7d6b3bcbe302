/* Keeps the engine's picture of the cluster current: one watch for each of its feeds. */
#ifndef MUSTER_CONTROLLER_MIRROR_H
#define MUSTER_CONTROLLER_MIRROR_H

#include "kube/peers/peers.h"
#include "kube/watch.h"
#include "queue/engine.h"

struct mirror;

/* `wake` is activated whenever the engine has been told something, or freshness has changed. */
struct mirror *mirror_start(struct kube_client *client, struct engine *engine,
                            const struct peers *peers, struct event *wake);
void mirror_stop(struct mirror *mirror); /* accepts NULL */

/* Call it after kinds have been configured, or described anew. */
void mirror_follow_kinds(struct mirror *mirror);

/* Compares each collection with a fresh list, in the background. What differs is logged and mended.
 */
void mirror_compare(struct mirror *mirror);

struct mirror_comparisons {
    uint64_t completed;
    uint64_t differences[KUBE_DIFFERENCE_COUNT];
};

const struct mirror_comparisons *mirror_comparisons(const struct mirror *mirror);

/* Lists everything anew, and is stale until it has. */
void mirror_distrust(struct mirror *mirror);

struct watch_health {
    const char *kind;
    duration_t age;
    bool is_stale;
};

struct watch_healths {
    ARRAY_FIELDS(struct watch_health);
};

/* One for each kind that the cluster has; the worse, if two share a name. The caller frees it. */
struct watch_healths mirror_watch_healths(const struct mirror *mirror);

/* A kind whose list is incomplete or whose watch is stale, or NULL if there is none. */
const char *mirror_stale_kind(const struct mirror *mirror);

/* Whether this one kind is not among the stale. */
bool mirror_knows(const struct mirror *mirror, const char *kind);

#endif
