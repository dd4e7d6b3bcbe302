/*
 * Which workloads a gang is `after`, and how each of them stands. Any workload of the namespace can
 * be a predecessor, queued or not. The latest endings are remembered when their workloads have
 * gone, until another of the same kind takes the name.
 */
#ifndef MUSTER_QUEUE_INTAKE_DEPENDENCIES_H
#define MUSTER_QUEUE_INTAKE_DEPENDENCIES_H

#include "queue/gang.h"

/* These two only record, and wake the dependants. */
void dependencies_note(struct engine *engine, const struct outsider *given);
void dependencies_note_gone(struct engine *engine, const char *uid);

/* Adds to the gang's `met`, for good, and finds what it still awaits. Needs a complete picture. */
void dependencies_review(struct engine *engine, struct gang *gang);
void dependencies_forget(struct engine *engine, struct gang *gang);

/* For a gang that awaits something. `*is_hopeless` if a person must act. The caller frees it. */
char *dependencies_explain(struct engine *engine, struct gang *gang, bool *is_hopeless);

void dependencies_free(struct engine *engine);

#endif
