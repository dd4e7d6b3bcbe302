/* The kinds of resource.k8s.io/v1, on the terms of decode.h. */
#ifndef MUSTER_KUBE_DECODE_DEVICES_H
#define MUSTER_KUBE_DECODE_DEVICES_H

#include "kube/decode/cursor.h"
#include "queue/objects/devices.h"

#define DEVICES_API_VERSION "resource.k8s.io/v1"

/* From a pod's spec. A claim that it names twice is listed once. */
struct pod_claims decode_pod_claims(const struct cursor *spec);

bool decode_device_class(const json_t *object, struct device_class *class, struct error *error);

/* A slice that cannot be read whole has no devices. */
bool decode_device_slice(const json_t *object, struct device_slice *slice, struct error *error);
bool decode_device_claim(const json_t *object, struct device_claim *claim, struct error *error);
bool decode_claim_template(const json_t *object, struct claim_template *template,
                           struct error *error);

#endif
