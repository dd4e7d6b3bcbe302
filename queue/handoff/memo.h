/* The decisions that are stamped on a workload, so that they outlast the database. */
#ifndef MUSTER_QUEUE_HANDOFF_MEMO_H
#define MUSTER_QUEUE_HANDOFF_MEMO_H

#include "queue/handoff/handles.h"

/* For a write of this kind to one of the gang's objects. The caller frees it. */
struct memo memo_for(const struct gang *gang, const struct handle *handle, enum write_kind kind);

/* Whether it is worth a write of its own. */
bool memo_is_news(const struct memo *memo, const struct workload *workload);

#endif
