/*
 * What a listener has been told of a collection: each name's UID and version, about 170 bytes an
 * object. A fresh list then parses only what changed, and shows what was deleted unseen.
 */
#ifndef MUSTER_KUBE_API_MIRROR_H
#define MUSTER_KUBE_API_MIRROR_H

#include "kube/api/scan.h"
#include "kube/watch.h"

/* Set the listener and zero the rest. */
struct mirror {
    struct kube_listener listener;
    struct mirror_entry *entries;
    unsigned round;
};

/* `list` is the text around a listed object, which names its kind; zeroed for a watch event. */
void mirror_put(struct mirror *mirror, struct span object, struct span list);
void mirror_remove(struct mirror *mirror, struct span object);

/* Whatever is not put between these two is removed by the second. */
void mirror_begin_list(struct mirror *mirror);
void mirror_end_list(struct mirror *mirror);

/* So that the next list puts every object again. */
void mirror_forget_versions(struct mirror *mirror);

/* Whether it holds the cluster-scoped object of this name. */
bool mirror_has(const struct mirror *mirror, const char *name);

/* Tells the listener how it differs from `truth`, but for names in `exempt`. Returns how often. */
int mirror_tell_differences(const struct mirror *mirror, const struct mirror *truth,
                            const struct mirror *exempt);

void mirror_free(struct mirror *mirror);

#endif
