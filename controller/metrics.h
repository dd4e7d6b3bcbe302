/* The /metrics page. Users rely on the names: add, but never rename. */
#ifndef MUSTER_CONTROLLER_METRICS_H
#define MUSTER_CONTROLLER_METRICS_H

#include "controller/executor.h"

void metrics_write(struct text *page, const struct executor *executor, bool leading);

#endif
