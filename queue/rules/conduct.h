/* A gang under its namespace's rules. */
#ifndef MUSTER_QUEUE_RULES_CONDUCT_H
#define MUSTER_QUEUE_RULES_CONDUCT_H

#include "queue/gang.h"

/* Works out its `breach`, which matters only until it is resumed, and its `runtime`. */
void conduct_refresh(const struct engine *engine, struct gang *gang);

#endif
