/* How workloads become gangs: one each, several from a replicated one, or one from a roster. */
#ifndef MUSTER_QUEUE_INTAKE_INTAKE_H
#define MUSTER_QUEUE_INTAKE_INTAKE_H

#include "queue/gang.h"

/* For a workload that is one whole gang. Takes its contents. NULL if it had already ended. */
struct gang *intake_gang(struct engine *engine, struct workload *workload);

/* One of the gangs of the replicated workload with this UID, or NULL. */
struct gang *intake_replica(const struct engine *engine, const char *uid, uint32_t index);

#endif
