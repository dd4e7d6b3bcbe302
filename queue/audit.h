/* Recounts from the pods and slots what the engine keeps as running totals. */
#ifndef MUSTER_QUEUE_AUDIT_H
#define MUSTER_QUEUE_AUDIT_H

#include "queue/engine.h"

/* Fails, naming the first difference. It takes time in proportion to the cluster. */
bool engine_audit(struct engine *engine, struct error *error);

#endif
