/*
 * The messages of k8s.io/kube-scheduler/extender/v1. Replies are read as Go reads them: keys in any
 * case, null for anything that is left out, and nothing after the first value.
 */
#ifndef MUSTER_KUBE_EXTENDER_WIRE_H
#define MUSTER_KUBE_EXTENDER_WIRE_H

#include <jansson.h>

#include "queue/opinions/exchange.h"

/* One of the nodes of a call. All of it is borrowed. */
struct offered_node {
    const char *name;
    const char *object; /* the Node as JSON; NULL if the extender is sent only names */
    struct node_opinion *opinion;
};

/* Either each has its object or none has. Never empty, and sorted by name. */
struct offer {
    ARRAY_FIELDS(struct offered_node);
};

/* ExtenderArgs, for both verbs. The caller frees it. */
char *extender_encode_arguments(const json_t *pod, const struct offer *offer);

/* From an ExtenderFilterResult, sets each ruling; and *refusal, if it is NULL and there is one. */
bool extender_read_filtered(const struct text *reply, const struct offer *offer, char **refusal,
                            struct error *error);

/* From a HostPriorityList, sets the scores. On failure some may have been set. */
bool extender_read_priorities(const struct text *reply, const struct offer *offer,
                              struct error *error);

#endif
