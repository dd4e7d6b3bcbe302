/* Our scheduling gate in a pod spec, which may be NULL. Any thread. */
#ifndef MUSTER_KUBE_KINDS_GATE_H
#define MUSTER_KUBE_KINDS_GATE_H

#include <jansson.h>
#include <stdbool.h>

bool gate_find(const json_t *pod_spec, size_t *index);

/* At `index`, or last if the list is shorter. One that is there stays where it is. */
void gate_add(json_t *pod_spec, size_t index);
void gate_remove(json_t *pod_spec);

#endif
