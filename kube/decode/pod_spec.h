/* The spec of a pod or of a pod template. */
#ifndef MUSTER_KUBE_DECODE_POD_SPEC_H
#define MUSTER_KUBE_DECODE_POD_SPEC_H

#include "kube/decode/cursor.h"
#include "queue/objects/pod_spec.h"

/* Both return a sealed spec, which lacks only what the cursor has complained of. */
struct pod_spec *decode_template_spec(const struct cursor *spec);

/* From the whole pod, since its status says what a resize has been given so far. */
struct pod_spec *decode_spec_of_pod(const struct cursor *pod);

/* Whether a spec has our scheduling gate. Any thread. */
bool spec_has_our_gate(const json_t *spec);

/* Borrowed: the name of the first gate that is not ours, or NULL. Any thread. */
const char *spec_foreign_gate(const json_t *spec);

#endif
