/*
 * Publishes what the CLI reads, on change and within one cluster-wide budget of writes: each
 * JobQueue's status, the cluster summary, and each namespace's usage and history. It runs on the
 * main loop, and decides nothing.
 */
#ifndef MUSTER_CONTROLLER_PUBLISHER_H
#define MUSTER_CONTROLLER_PUBLISHER_H

#include "kube/client.h"
#include "queue/engine.h"
#include "storage/store.h"

struct publisher;

/* Starts its own watches. A new publisher is disabled. */
struct publisher *publisher_create(struct kube_client *client, struct engine *engine);

/* Call it whenever the store has been opened or closed. With none, keep it disabled. */
void publisher_set_store(struct publisher *publisher, struct store *store);

/* Call it before destroying the client, the engine or the store. Accepts NULL. */
void publisher_destroy(struct publisher *publisher);

/* Enable it only while holding the Lease, with full caches. Repeating a setting costs nothing. */
void publisher_set_enabled(struct publisher *publisher, bool enabled);

/* Call it after each engine step. It costs nothing unless a report is due. */
void publisher_poke(struct publisher *publisher);

/* For a clean stop: from now on it publishes only usage and history, and without its pauses. */
void publisher_flush(struct publisher *publisher);
bool publisher_is_flushed(const struct publisher *publisher);

#endif
