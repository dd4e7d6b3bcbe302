/* The metrics API's NodeMetrics. */
#ifndef MUSTER_KUBE_NODE_METRICS_H
#define MUSTER_KUBE_NODE_METRICS_H

#include <jansson.h>

#include "queue/opinions/exchange.h"

#define NODE_METRICS_PATH "/apis/metrics.k8s.io/v1beta1/nodes"

/* Adds its reading, unless it fails. */
bool decode_node_metrics(const json_t *object, struct load_readings *readings, struct error *error);

#endif
