/* Reads a KubeSchedulerConfiguration: the file that kube-scheduler's --config names. */
#ifndef MUSTER_KUBE_SCHEDULER_CONFIG_H
#define MUSTER_KUBE_SCHEDULER_CONFIG_H

#include <jansson.h>

#include "base/error.h"
#include "queue/objects/scheduler_config.h"

/* The error names the file and the field. On failure there is nothing to free. */
bool scheduler_config_read(const char *path, struct scheduler_config *config, struct error *error);

/* The same for a document that has been parsed. */
bool scheduler_config_decode(const json_t *object, struct scheduler_config *config,
                             struct error *error);

#endif
