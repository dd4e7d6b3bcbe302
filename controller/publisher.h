/*
 * Keeps each namespace's JobQueue.status in step with the engine, within one cluster-wide budget of
 * writes. It runs on the main loop, and only reads the engine.
 */
#ifndef MUSTER_CONTROLLER_PUBLISHER_H
#define MUSTER_CONTROLLER_PUBLISHER_H

#include "kube/client.h"
#include "queue/engine.h"

struct publisher;

/* Starts its own watch of JobQueues. A new publisher is disabled. */
struct publisher *publisher_create(struct event_base *loop, struct kube_client *client,
                                   struct engine *engine);

/* Call it before destroying the client or the engine. Accepts NULL. */
void publisher_destroy(struct publisher *publisher);

/* Enable it only while holding the Lease, with full caches. Repeating a setting costs nothing. */
void publisher_set_enabled(struct publisher *publisher, bool enabled);

/* Call it after each engine step. It costs nothing unless a report is due. */
void publisher_poke(struct publisher *publisher);

#endif
