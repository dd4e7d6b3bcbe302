/* The sections of the QueueConfig that describe nodes. */
#ifndef MUSTER_KUBE_DECODE_NODE_SETTINGS_H
#define MUSTER_KUBE_DECODE_NODE_SETTINGS_H

#include "kube/decode/cursor.h"
#include "queue/objects/config.h"

void decode_gpu_labels(const struct cursor *section, struct queue_config *config);
/* From the first group that cannot be read whole, they are left out: they then do not grow. */
void decode_node_groups(const struct cursor *section, struct queue_config *config);

#endif
