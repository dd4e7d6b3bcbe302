/* What takes one object out of the queue for good. Nothing here talks to a cluster. */
#ifndef MUSTER_CLI_UNINSTALL_FREEING_H
#define MUSTER_CLI_UNINSTALL_FREEING_H

#include "kube/kinds/kind.h"

/*
 * A merge patch, on condition of the object's version, that removes our gates, marks and stamps,
 * and resumes what Muster has suspended. NULL if it bears no trace of Muster, or has ended.
 */
json_t *freeing_patch(const struct workload_kind *kind, const json_t *object);

#endif
