/* Nodes that are due to go down at an announced time. */
#ifndef MUSTER_QUEUE_SHARE_MAINTENANCE_H
#define MUSTER_QUEUE_SHARE_MAINTENANCE_H

#include "queue/gang.h"

/* Whether the gang, there from `start`, would be gone before the node's window, or yield to it. */
bool maintenance_allows(const struct node *node, const struct gang *gang, instant_t start);

/* Takes back those that must yield to a window that is open, and asks to be run at the next. */
void maintenance_enforce(struct engine *engine);

#endif
