#ifndef MUSTER_TESTS_CLUSTER_DEVICE_API_H
#define MUSTER_TESTS_CLUSTER_DEVICE_API_H

#include <stdbool.h>

/* Whether the API server has resource.k8s.io/v1, as those from Kubernetes 1.34 on do. */
bool serves_devices(void);

#endif
