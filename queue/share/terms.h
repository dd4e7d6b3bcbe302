/* Turns every namespace's policy into amounts, whenever a policy or a node has changed. */
#ifndef MUSTER_QUEUE_SHARE_TERMS_H
#define MUSTER_QUEUE_SHARE_TERMS_H

#include "queue/share/account.h"

/* Also keeps the engine's `capacity` and `windows`. Costs nothing if nothing has changed. */
void terms_refresh(struct engine *engine);

void terms_forget(struct account *account);

#endif
