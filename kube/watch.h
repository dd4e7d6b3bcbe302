/*
 * Keeps a listener's picture of one collection current: a paged list, then a watch, again and
 * again. Objects are parsed and lent one at a time, so memory does not grow with a page. They
 * have their kind and apiVersion, even in a list, and no metadata.managedFields.
 */
#ifndef MUSTER_KUBE_WATCH_H
#define MUSTER_KUBE_WATCH_H

#include "kube/client.h"

struct kube_identity {
    const char *ns; /* "" for a cluster-scoped object */
    const char *name;
    const char *uid;
};

/* How a listener's picture of one object can be wrong. */
enum kube_difference {
    KUBE_MISSED,   /* it exists, and was never put */
    KUBE_OUTDATED, /* it has changed since */
    KUBE_PHANTOM,  /* it has gone, and was never removed */
    KUBE_DIFFERENCE_COUNT,
};

/* Any of these may be NULL. They may send requests, but not stop the watch. */
struct kube_listener {
    /* Added or changed. If a name has passed to a new UID, the old one is removed first. */
    void (*put)(const json_t *object, void *context);
    /* Deleted, or missing from a fresh list. `last` is its final state, or NULL if unseen. */
    void (*remove)(const struct kube_identity *identity, const json_t *last, void *context);
    /* In place of put, for an object that cannot be parsed. The others go on. */
    void (*unreadable)(const struct kube_identity *identity, const char *why, void *context);
    /* kube_watch_is_current has changed. */
    void (*freshness_changed)(void *context);
    void *context;
    /* In place of put, if names are enough: only metadata is fetched, and nothing is parsed. */
    void (*touched)(const struct kube_identity *identity, void *context);
    /* For kube_watch_compare: each difference, and then that it is over, or has been given up. */
    void (*differs)(const struct kube_identity *identity, enum kube_difference difference,
                    void *context);
    void (*compared)(bool completed, void *context);

    /* kube_watch_is_served has changed. */
    void (*service_changed)(void *context);
};

struct kube_watch;

/* `path` names a collection, and may carry selectors: "/api/v1/pods?labelSelector=a". */
struct kube_watch *kube_watch_start(struct kube_client *client, const char *path,
                                    const struct kube_listener *listener);
void kube_watch_stop(struct kube_watch *watch);

/*
 * For a collection that comes with a CRD. It asks nothing until kube_watch_set_defined says that
 * the CRD exists. While the collection is undefined or not served, it is empty and current.
 * `other_path`, if given, is the same collection in another version, for when `path` is not served.
 */
struct kube_watch *kube_watch_start_optional(struct kube_client *client, const char *path,
                                             const char *other_path,
                                             const struct kube_listener *listener);

/* Call it whenever the CRD has changed, since that may change which versions are served. */
void kube_watch_set_defined(struct kube_watch *watch, bool defined);

/* Lists it anew, and puts every object again, changed or not. Not from its own listener. */
void kube_watch_read_again(struct kube_watch *watch);

/*
 * Checks the listener's picture against a fresh list, and lists anew if they differ. False if it
 * cannot now, in which case `compared` is not called.
 */
bool kube_watch_compare(struct kube_watch *watch);

/* It is stale from now until a new list is complete. Not from its own listener. */
void kube_watch_distrust(struct kube_watch *watch);

bool kube_watch_is_empty(const struct kube_watch *watch);

/* Whether the collection holds the cluster-scoped object of this name. */
bool kube_watch_has(const struct kube_watch *watch, const char *name);

/* Why the latest list or watch failed, until one works again; else NULL. */
const char *kube_watch_failure(const struct kube_watch *watch);

/* True from the end of a complete list for as long as the watch shows signs of life. */
bool kube_watch_is_current(const struct kube_watch *watch);

/* False for an optional collection that is undefined, or not served. */
bool kube_watch_is_served(const struct kube_watch *watch);

/* The time since its latest sign of life, or since it was started. */
duration_t kube_watch_age(const struct kube_watch *watch);

/*
 * One paged list, running the loop as kube_call does; only put and unreadable are called. The
 * response has no body.
 */
struct kube_response kube_list(struct kube_client *client, const char *path,
                               const struct kube_listener *listener);

#endif
