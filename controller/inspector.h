/*
 * Looks into a running musterd. SIGUSR1, and a timer, compare its picture with the cluster and its
 * totals with a recount. SIGUSR2 logs the queue and the ledger.
 */
#ifndef MUSTER_CONTROLLER_INSPECTOR_H
#define MUSTER_CONTROLLER_INSPECTOR_H

#include "controller/mirror.h"

struct inspector;

/* `*mirror` may be NULL for a while. An interval of 0 means no timer. */
struct inspector *inspector_start(struct event_base *loop, struct engine *engine,
                                  struct mirror *const *mirror, duration_t interval);
void inspector_stop(struct inspector *inspector); /* accepts NULL */

/* How often the engine's totals have differed from a recount. */
uint64_t inspector_failed_audits(const struct inspector *inspector);

#endif
