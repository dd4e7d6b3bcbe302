/* More that the engine is told, on the terms of engine.h: what bears only on where pods fit. */
#ifndef MUSTER_QUEUE_CLUSTER_EVENTS_H
#define MUSTER_QUEUE_CLUSTER_EVENTS_H

#include "queue/engine.h"
#include "queue/objects/daemon_set.h"
#include "queue/objects/scheduler_config.h"
#include "queue/objects/storage.h"

/* Best set before anything else is put. Without it, the scheduler is taken to be the stock one. */
void engine_set_scheduler_config(struct engine *engine, struct scheduler_config *config);

void engine_put_namespace(struct engine *engine, const char *ns, struct labels *labels);
void engine_remove_namespace(struct engine *engine, const char *ns);
void engine_put_daemon_set(struct engine *engine, struct daemon_set *set);
void engine_remove_daemon_set(struct engine *engine, const char *ns, const char *name);
void engine_put_volume_claim(struct engine *engine, struct volume_claim *claim);
void engine_remove_volume_claim(struct engine *engine, const char *ns, const char *name);
void engine_put_volume(struct engine *engine, struct volume *volume);
void engine_remove_volume(struct engine *engine, const char *name);
void engine_put_storage_class(struct engine *engine, struct storage_class *storage_class);
void engine_remove_storage_class(struct engine *engine, const char *name);
void engine_put_csi_node(struct engine *engine, struct csi_node *node);
void engine_remove_csi_node(struct engine *engine, const char *name);
void engine_put_csi_driver(struct engine *engine, struct csi_driver *driver);
void engine_remove_csi_driver(struct engine *engine, const char *name);

#endif
