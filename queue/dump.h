/* The engine's whole state in words, for someone who is looking for a fault. */
#ifndef MUSTER_QUEUE_DUMP_H
#define MUSTER_QUEUE_DUMP_H

#include "queue/engine.h"

/* A line for each gang, slot, node and charge. The form may change. The caller frees them. */
struct strings engine_dump(const struct engine *engine);

#endif
