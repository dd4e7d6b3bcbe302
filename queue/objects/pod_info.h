/* What the engine is told of a pod, queued or not. Strings that do not apply are NULL. */
#ifndef MUSTER_QUEUE_OBJECTS_POD_INFO_H
#define MUSTER_QUEUE_OBJECTS_POD_INFO_H

#include "queue/objects/pod_spec.h"

enum pod_progress {
    POD_PENDING,
    POD_STARTED, /* some container, init containers included, runs or has run */
    POD_SUCCEEDED,
    POD_FAILED,
};

struct pod_info {
    char *uid;
    char *ns;
    char *name;
    char *owner;    /* the `family`, else the UID, of the workload that it is queued with */
    char *role;     /* NULL means the workload's first role */
    int32_t rank;   /* its index within the role, or -1 */
    uint32_t part;  /* if the role is split evenly, `rank` counts within this part */
    uint32_t parts; /* 0 if it is not split */

    struct pod_spec *spec; /* during a resize, with the larger of the old and new amounts */
    struct labels labels;

    char *node;
    char *nominated_node;
    char *foreign_gate; /* the first scheduling gate that is not ours */
    char *trouble;      /* why the scheduler rejected it, or why a container cannot start */
    instant_t gone_by;  /* if it is being deleted: the end of its grace period, or 0 */
    instant_t admitted; /* the stamp, which only pods of workloads that are not suspended get */
    duration_t granted_time; /* the stamp that comes with it, if there is a maximum run time */
    enum pod_progress progress;
    bool gated;    /* by our gate */
    bool rejected; /* the scheduler's latest verdict is that it fits nowhere */
    bool deleting;
    bool ready;
};

void pod_info_free(struct pod_info *pod);

#endif
