/*
 * Keeps each namespace's QueueUsage and QueueHistory up to date, each at most once a minute.
 * The functions are like those of controller/publisher.h.
 */
#ifndef MUSTER_CONTROLLER_PUBLISH_RECORDS_H
#define MUSTER_CONTROLLER_PUBLISH_RECORDS_H

#include "controller/publish/pacing.h"
#include "queue/engine.h"
#include "storage/store.h"

struct record_publisher;

struct record_publisher *record_publisher_create(struct kube_client *client, struct engine *engine,
                                                 struct write_budget *budget);
void record_publisher_destroy(struct record_publisher *publisher);
void record_publisher_set_store(struct record_publisher *publisher, struct store *store);
void record_publisher_flush(struct record_publisher *publisher);
bool record_publisher_is_flushed(const struct record_publisher *publisher);
void record_publisher_set_enabled(struct record_publisher *publisher, bool enabled);
void record_publisher_poke(struct record_publisher *publisher);

#endif
