/* The engine's decisions as administrators see them: one line in the log for each, and counts. */
#ifndef MUSTER_CONTROLLER_DECISIONS_H
#define MUSTER_CONTROLLER_DECISIONS_H

#include "controller/metrics/page.h"
#include "queue/effects.h"

/* Zeroed is empty. */
struct decisions {
    uint64_t take_backs[SETBACK_COUNT]; /* by cause */
    uint64_t shrinks;
    struct histogram waits;
    struct histogram steps;
};

void decisions_record(struct decisions *decisions, const struct effects *effects);
void decisions_time_step(struct decisions *decisions, duration_t took);
void decisions_add_metrics(const struct decisions *decisions, struct metrics_page *page);

#endif
