/* What a pod asks for in all, computed as Kubernetes computes it. */
#ifndef MUSTER_QUOTA_POD_RESOURCES_H
#define MUSTER_QUOTA_POD_RESOURCES_H

#include "quota/resources.h"

enum container_kind {
    CONTAINER_APP,
    CONTAINER_INIT,
    CONTAINER_SIDECAR, /* an init container that keeps running */
};

struct requests_and_limits {
    struct resources requests;
    struct resources limits;
};

struct container_resources {
    enum container_kind kind;
    struct requests_and_limits amounts;
};

struct pod_resources {
    ARRAY(struct container_resources) containers; /* init containers in their order */
    struct requests_and_limits pod_level;
    struct resources overhead;
};

/*
 * Turns a template's resources into its pods', in the API server's order: a limit becomes the
 * request, then `defaults` (from LimitRanges) fill the gaps, and `overhead` (from the RuntimeClass;
 * may be NULL) is set.
 */
struct pod_resources pod_resources_with_defaults(const struct pod_resources *from_template,
                                                 const struct requests_and_limits *defaults,
                                                 const struct resources *overhead);

/* The pod's totals, unrounded. The caller frees them. */
struct resources pod_requests(const struct pod_resources *pod);
struct resources pod_limits(const struct pod_resources *pod);

/* Whether the pod states CPU, memory or huge pages for itself, above its containers. */
bool pod_has_own_resources(const struct pod_resources *pod);

bool pod_is_best_effort(const struct pod_resources *pod);

void requests_and_limits_free(struct requests_and_limits *amounts);
void pod_resources_free(struct pod_resources *pod);

#endif
