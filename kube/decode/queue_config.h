/* The cluster's QueueConfig. */
#ifndef MUSTER_KUBE_DECODE_QUEUE_CONFIG_H
#define MUSTER_KUBE_DECODE_QUEUE_CONFIG_H

#include <jansson.h>

#include "base/error.h"
#include "queue/objects/config.h"

#define QUEUE_CONFIG_KIND "QueueConfig"
#define QUEUE_CONFIG_PLURAL "queueconfigs"
#define QUEUE_CONFIG_NAME "default"

/*
 * Each section is read by itself, and one that fails has its own entry in `problems`. The error is
 * the first of those. The caller frees the config either way.
 */
bool decode_queue_config(const json_t *object, struct queue_config *config, struct error *error);

#endif
