/* Host ports, pod affinity and spread constraints. */
#ifndef MUSTER_KUBE_DECODE_POD_RULES_H
#define MUSTER_KUBE_DECODE_POD_RULES_H

#include "kube/decode/cursor.h"
#include "queue/objects/pod_rules.h"

/* `is_stored` is for a pod that the API server has created, as against a template or a manifest. */
struct pod_rules decode_pod_rules(const struct cursor *spec, bool is_stored);

#endif
