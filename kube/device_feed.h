/* The feeds' functions for the kinds of resource.k8s.io/v1. */
#ifndef MUSTER_KUBE_DEVICE_FEED_H
#define MUSTER_KUBE_DEVICE_FEED_H

#include "kube/decode/devices.h"
#include "kube/watch.h"
#include "queue/engine.h"

bool device_feed_put_class(struct engine *engine, const json_t *object, struct error *error);
bool device_feed_put_slice(struct engine *engine, const json_t *object, struct error *error);
bool device_feed_put_template(struct engine *engine, const json_t *object, struct error *error);
bool device_feed_put_claim(struct engine *engine, const json_t *object, struct error *error);

void device_feed_remove_class(struct engine *engine, const struct kube_identity *identity);
void device_feed_remove_slice(struct engine *engine, const struct kube_identity *identity);
void device_feed_remove_template(struct engine *engine, const struct kube_identity *identity);
void device_feed_remove_claim(struct engine *engine, const struct kube_identity *identity);

#endif
