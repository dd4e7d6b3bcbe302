/* This process's time, memory and descriptors, under the names that Prometheus's clients use. */
#ifndef MUSTER_CONTROLLER_METRICS_PROCESS_H
#define MUSTER_CONTROLLER_METRICS_PROCESS_H

#include "controller/metrics/page.h"

/* What /proc does not tell is left out. */
void metrics_add_process(struct metrics_page *page, instant_t started);

#endif
