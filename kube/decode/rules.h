/* A `policy`, of a JobQueue or of the QueueConfig, and the QueueConfig's `presets`. */
#ifndef MUSTER_KUBE_DECODE_RULES_H
#define MUSTER_KUBE_DECODE_RULES_H

#include "kube/decode/cursor.h"
#include "queue/objects/rules.h"

/* The caller frees the results. A field that is not known is complained of: it may be a fence. */
struct rules decode_rules(const struct cursor *policy);

/* One that cannot be read whole is left out. */
struct presets decode_presets(const struct cursor *list);

#endif
