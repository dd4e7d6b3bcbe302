/* The admission pass: tries each namespace's head, best first, and books those that fit. */
#ifndef MUSTER_QUEUE_PASS_H
#define MUSTER_QUEUE_PASS_H

#include "queue/state.h"

/* Whether anything has happened since the last pass that could change its outcome. */
bool pass_is_due(const struct engine *engine);

/* Admitted gangs are woken; their writes come from their next advance. */
void pass_run(struct engine *engine);

#endif
