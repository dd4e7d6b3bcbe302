/* Every Node as JSON text, for the extenders that are sent whole ones. It has a watch of its own.
 */
#ifndef MUSTER_CONTROLLER_OPINIONS_NODE_SHELF_H
#define MUSTER_CONTROLLER_OPINIONS_NODE_SHELF_H

#include "kube/client.h"

struct node_shelf;

struct node_shelf *node_shelf_start(struct kube_client *client);
void node_shelf_stop(struct node_shelf *shelf); /* accepts NULL */

bool node_shelf_is_current(const struct node_shelf *shelf);

/* Borrowed until the loop turns. NULL if it has not been seen. */
const char *node_shelf_get(const struct node_shelf *shelf, const char *name);

#endif
