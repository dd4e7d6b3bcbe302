/* Volumes, claims and their classes and drivers, on the terms of decode.h. */
#ifndef MUSTER_KUBE_DECODE_STORAGE_H
#define MUSTER_KUBE_DECODE_STORAGE_H

#include "kube/decode/cursor.h"
#include "queue/objects/storage.h"

struct pod_volumes decode_pod_volumes(const struct cursor *spec);

bool decode_volume_claim(const json_t *object, struct volume_claim *claim, struct error *error);
bool decode_volume(const json_t *object, struct volume *volume, struct error *error);
bool decode_storage_class(const json_t *object, struct storage_class *storage_class,
                          struct error *error);
bool decode_csi_node(const json_t *object, struct csi_node *node, struct error *error);
bool decode_csi_driver(const json_t *object, struct csi_driver *driver, struct error *error);

#endif
