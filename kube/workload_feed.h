/* What the engine is told of an object of a workload kind, which may or may not be queued. */
#ifndef MUSTER_KUBE_WORKLOAD_FEED_H
#define MUSTER_KUBE_WORKLOAD_FEED_H

#include "kube/kinds/kind.h"
#include "queue/engine.h"

/* As feed_put and feed_remove. */
bool workload_feed_put(const struct workload_kind *kind, struct engine *engine,
                       const json_t *object, struct error *error);
void workload_feed_remove(const struct workload_kind *kind, struct engine *engine, const char *uid,
                          const json_t *last);

#endif
