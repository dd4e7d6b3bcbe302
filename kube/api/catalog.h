/*
 * What a listener has been told of a collection: each name's UID and version, about 170 bytes an
 * object. A fresh list then parses only what changed, and shows what was deleted unseen.
 */
#ifndef MUSTER_KUBE_API_CATALOG_H
#define MUSTER_KUBE_API_CATALOG_H

#include "kube/api/scan.h"
#include "kube/watch.h"

/* Set the listener and zero the rest. */
struct catalog {
    struct kube_listener listener;
    struct catalog_entry *entries;
    unsigned round;
};

/* `list` is the text around a listed object, which names its kind; zeroed for a watch event. */
void catalog_put(struct catalog *catalog, struct span object, struct span list);
void catalog_remove(struct catalog *catalog, struct span object);

/* Whatever is not put between these two is removed by the second. */
void catalog_begin_list(struct catalog *catalog);
void catalog_end_list(struct catalog *catalog);

/* So that the next list puts every object again. */
void catalog_forget_versions(struct catalog *catalog);

/* Whether it holds the cluster-scoped object of this name. */
bool catalog_has(const struct catalog *catalog, const char *name);

/* Tells the listener how it differs from `truth`, but for names in `exempt`. Returns how often. */
int catalog_tell_differences(const struct catalog *catalog, const struct catalog *truth,
                             const struct catalog *exempt);

void catalog_free(struct catalog *catalog);

#endif
