/*
 * Keeps the cluster summary in step with the engine.
 * The functions are like those of controller/publisher.h.
 */
#ifndef MUSTER_CONTROLLER_PUBLISH_SUMMARY_H
#define MUSTER_CONTROLLER_PUBLISH_SUMMARY_H

#include "controller/publish/pacing.h"
#include "queue/engine.h"

struct summary_publisher;

struct summary_publisher *summary_publisher_create(struct kube_client *client,
                                                   struct engine *engine,
                                                   struct write_budget *budget);
void summary_publisher_destroy(struct summary_publisher *publisher);
void summary_publisher_set_enabled(struct summary_publisher *publisher, bool enabled);
void summary_publisher_poke(struct summary_publisher *publisher);

#endif
