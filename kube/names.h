/* The names under which Muster appears in a cluster. Users rely on them: add, but never rename. */
#ifndef MUSTER_KUBE_NAMES_H
#define MUSTER_KUBE_NAMES_H

#define MUSTER_PREFIX "muster.dev/"
#define MUSTER_GATE MUSTER_PREFIX "gang"

#define STAMP_SUBMITTED MUSTER_PREFIX "submitted"
#define STAMP_SUBMITTER MUSTER_PREFIX "submitter"
#define STAMP_ADMITTED MUSTER_PREFIX "admitted"
#define STAMP_STATE MUSTER_PREFIX "state"

#define NODE_MAINTENANCE MUSTER_PREFIX "maintenance"

#define MUSTER_NAMESPACE "muster-system"
#define MUSTER_SERVICE_ACCOUNT "muster"
#define MUSTER_LEASE "muster"

#define JOBQUEUE_API_VERSION "muster.dev/v1alpha1"
#define JOBQUEUE_NAME "default"

#endif
