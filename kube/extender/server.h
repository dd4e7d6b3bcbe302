/* How to reach an extender. Nothing of the API server's credentials is in it. */
#ifndef MUSTER_KUBE_EXTENDER_SERVER_H
#define MUSTER_KUBE_EXTENDER_SERVER_H

#include "kube/config.h"
#include "queue/objects/scheduler_config.h"

/* NULL if its authority's file cannot be read. */
struct kube_config *extender_server_config(const struct scheduler_extender *extender,
                                           struct error *error);

#endif
