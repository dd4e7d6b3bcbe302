/* What the engine is told of Dynamic Resource Allocation, on the terms of engine.h. */
#ifndef MUSTER_QUEUE_DEVICE_EVENTS_H
#define MUSTER_QUEUE_DEVICE_EVENTS_H

#include "queue/engine.h"
#include "queue/objects/devices.h"

/* While they are, claims are counted as far as they are known, but placement is unverified. */
void engine_set_devices_unseen(struct engine *engine, bool unseen);

void engine_put_device_class(struct engine *engine, struct device_class *class);
void engine_remove_device_class(struct engine *engine, const char *name);
void engine_put_device_slice(struct engine *engine, struct device_slice *slice);
void engine_remove_device_slice(struct engine *engine, const char *name);
void engine_put_device_claim(struct engine *engine, struct device_claim *claim);
void engine_remove_device_claim(struct engine *engine, const char *ns, const char *name);
void engine_put_claim_template(struct engine *engine, struct claim_template *template);
void engine_remove_claim_template(struct engine *engine, const char *ns, const char *name);

bool engine_knows_claim(const struct engine *engine, const char *ns, const char *name);
bool engine_knows_claim_template(const struct engine *engine, const char *ns, const char *name);

/* For engine_catch_up. Slices come in thousands, so the shapes follow them once a step. */
void engine_follow_devices(struct engine *engine);

#endif
