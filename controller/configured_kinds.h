/* Follows the ConfigMap in which an administrator describes more kinds, and registers them. */
#ifndef MUSTER_CONTROLLER_CONFIGURED_KINDS_H
#define MUSTER_CONTROLLER_CONFIGURED_KINDS_H

#include "kube/client.h"

struct configured_kinds;

/* `known` is called once the ConfigMap has been read or found missing, and after each change. */
struct configured_kinds *configured_kinds_start(struct kube_client *client,
                                                void (*known)(void *context), void *context);
void configured_kinds_stop(struct configured_kinds *kinds); /* accepts NULL */

#endif
