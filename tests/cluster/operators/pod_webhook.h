/* The webhook by which the stand-in for LeaderWorkerSet labels the pods of its StatefulSets. */
#ifndef MUSTER_TESTS_CLUSTER_OPERATORS_POD_WEBHOOK_H
#define MUSTER_TESTS_CLUSTER_OPERATORS_POD_WEBHOOK_H

#include <event2/event.h>

#include "base/error.h"
#include "tests/cluster/operators/operators.h"

/* Until the process ends. */
bool pod_webhook_serve(struct event_base *loop, const struct pod_webhook *webhook,
                       struct error *error);

#endif
