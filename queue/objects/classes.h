/* The objects from which the API server fills in a pod. */
#ifndef MUSTER_QUEUE_OBJECTS_CLASSES_H
#define MUSTER_QUEUE_OBJECTS_CLASSES_H

#include "queue/objects/pod_spec.h"

struct priority_class {
    char *name;
    int32_t value;
    bool is_default;
    bool never_preempts;
};

struct runtime_class {
    char *name;
    struct resources overhead;
    struct labels node_selector;
    struct tolerations tolerations;
};

struct limit_range {
    char *ns;
    char *name;
    struct requests_and_limits defaults; /* for each container */
};

void priority_class_free(struct priority_class *priority);
void runtime_class_free(struct runtime_class *runtime);
void limit_range_free(struct limit_range *range);

#endif
