/* The objects that say how the cluster is shared. The contract is that of decode.h. */
#ifndef MUSTER_KUBE_DECODE_POLICY_H
#define MUSTER_KUBE_DECODE_POLICY_H

#include <jansson.h>

#include "queue/objects/policy.h"

/* From a JobQueue. If it fails, the policy's `problem` says the same as the error. */
bool decode_queue_policy(const json_t *object, struct queue_policy *policy, struct error *error);

/* A budget that cannot be read whole selects nothing. */
bool decode_disruption_budget(const json_t *object, struct disruption_budget *budget,
                              struct error *error);

#endif
