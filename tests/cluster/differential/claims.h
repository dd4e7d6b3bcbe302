/* The stage's stand-in for the ResourceClaim controller, which does not run there. */
#ifndef MUSTER_TESTS_CLUSTER_DIFFERENTIAL_CLAIMS_H
#define MUSTER_TESTS_CLUSTER_DIFFERENTIAL_CLAIMS_H

#include <jansson.h>

/* For a stored pod with at most one template. The scheduler leaves the pod alone until then. */
void claims_make_for(const json_t *pod);

/* Appends its claims, as they are now. */
void claims_list_of(const json_t *pod, json_t *objects);

#endif
