/*
 * The maximum run time. A gang is bound by the one in force when it was admitted, which is stamped
 * with that admission. When it is reached, the workload is first held and only then taken back. So
 * all of it can be read from the cluster, and no restart lets the gang run on or start again.
 */
#ifndef MUSTER_QUEUE_RULES_OVERRUN_H
#define MUSTER_QUEUE_RULES_OVERRUN_H

#include "queue/handoff/handles.h"

/* Before anything else is done about a gang. It may take it back. */
void overrun_review(struct engine *engine, struct gang *gang);

/* What this write to one of its objects, or the release of one of its pods, is to stamp. */
struct timing_change overrun_change_for(const struct gang *gang, const struct handle *handle,
                                        enum write_kind kind);
struct timing_change overrun_change_for_pod(const struct gang *gang, const struct pod *pod);

/* Why a held gang is held, if it is for this; else NULL. The caller frees it. */
char *overrun_explain_hold(const struct engine *engine, struct gang *gang);

#endif
