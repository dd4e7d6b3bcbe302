/* The gauges of each namespace, within caps, since tenants choose these labels' values. */
#ifndef MUSTER_CONTROLLER_METRICS_QUEUES_H
#define MUSTER_CONTROLLER_METRICS_QUEUES_H

#include "controller/metrics/page.h"
#include "queue/readings.h"

enum {
    METRICS_MOST_NAMESPACES = 500,
    METRICS_MOST_SHARES = 16, /* pairs of a pool and a resource, for each namespace */
    METRICS_MOST_RESOURCES = 32,
};

/* No namespace can have this name. It stands for all those beyond the cap. */
#define METRICS_OTHER_NAMESPACES "(other)"

void metrics_add_queues(struct metrics_page *page, const struct readings *readings, instant_t now);

#endif
