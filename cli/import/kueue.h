/* Kueue's queues, flavors and priority classes, as the objects that Muster reads. */
#ifndef MUSTER_CLI_IMPORT_KUEUE_H
#define MUSTER_CLI_IMPORT_KUEUE_H

#include "kube/manifests.h"

struct imported {
    json_t *objects;     /* an array: PriorityClasses, then JobQueues */
    struct strings lost; /* what was not carried over, each as "Kind name: field: why" */
};

/*
 * `ns` is for LocalQueues that name no namespace. Fails, naming the file, line and field, on a
 * value that cannot be read. Free the result either way.
 */
bool import_kueue(const struct manifests *manifests, const char *ns, struct imported *imported,
                  struct error *error);

void imported_free(struct imported *imported);

#endif
