/* Telling the engine of the cluster's QueueConfig. The contract is that of engine.h. */
#ifndef MUSTER_QUEUE_CONFIG_EVENTS_H
#define MUSTER_QUEUE_CONFIG_EVENTS_H

#include "queue/engine.h"
#include "queue/objects/config.h"

/* Every gang is refreshed, and no earlier verdict stands. */
void engine_put_config(struct engine *engine, struct queue_config *config);
void engine_remove_config(struct engine *engine);

#endif
