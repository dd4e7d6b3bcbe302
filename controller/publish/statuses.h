/*
 * Keeps each namespace's JobQueue.status in step with the engine.
 * The functions are like those of controller/publisher.h.
 */
#ifndef MUSTER_CONTROLLER_PUBLISH_STATUSES_H
#define MUSTER_CONTROLLER_PUBLISH_STATUSES_H

#include "controller/publish/pacing.h"
#include "queue/engine.h"

struct status_publisher;

struct status_publisher *status_publisher_create(struct kube_client *client, struct engine *engine,
                                                 struct write_budget *budget);
void status_publisher_destroy(struct status_publisher *publisher);
void status_publisher_set_enabled(struct status_publisher *publisher, bool enabled);
void status_publisher_poke(struct status_publisher *publisher);

#endif
