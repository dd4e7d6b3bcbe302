/* What is stamped on a workload so that any leader can hold it to its maximum run time. */
#ifndef MUSTER_QUEUE_OBJECTS_TIMING_H
#define MUSTER_QUEUE_OBJECTS_TIMING_H

#include "base/instant.h"

/* In whole seconds. 0 means that there is no such stamp. */
struct timing {
    duration_t granted; /* the maximum that was in force when it was admitted */
    duration_t overran; /* the maximum that it has reached; it stays until it is admitted again */
};

/* A zeroed one changes nothing. Whoever stamps `overran` also holds the workload. */
struct timing_change {
    struct timing to;
    bool of_granted;
    bool of_overran;
};

#endif
