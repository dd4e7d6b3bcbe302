/* The names under which Muster appears in a cluster. Users rely on them: add, but never rename. */
#ifndef MUSTER_KUBE_NAMES_H
#define MUSTER_KUBE_NAMES_H

#define MUSTER_PREFIX "muster.dev/"
#define MUSTER_GATE MUSTER_PREFIX "gang"

#define STAMP_SUBMITTED MUSTER_PREFIX "submitted"
#define STAMP_SUBMITTER MUSTER_PREFIX "submitter"
#define STAMP_ADMITTED MUSTER_PREFIX "admitted"
#define STAMP_STATE MUSTER_PREFIX "state"
#define STAMP_MET MUSTER_PREFIX "met"         /* the predecessors that have succeeded */
#define STAMP_CLAIMED MUSTER_PREFIX "claimed" /* when others were first evicted for it */
#define STAMP_EVICTIONS MUSTER_PREFIX "evictions"
/* The pods of each role that it was admitted with. */
#define STAMP_GRANTED MUSTER_PREFIX "granted"
#define STAMP_GUEST MUSTER_PREFIX "guest"               /* it was admitted into reserved room */
#define STAMP_SUSPENDED_BY MUSTER_PREFIX "suspended-by" /* who holds it by its suspend flag */
#define STAMP_ID MUSTER_PREFIX "id" /* random; there is no UID yet when templates are marked */

/* On pod templates, and so on pods: whose they are, however many owners lie between. */
#define MARK_MEMBER_OF MUSTER_PREFIX "member-of"
#define MARK_ROLE MUSTER_PREFIX "role"

/* On a workload: what its namespace's rules and the presets have added to its templates. */
#define MARK_ADDED MUSTER_PREFIX "added"

#define NODE_MAINTENANCE MUSTER_PREFIX "maintenance"

#define NAMESPACE_QUEUE_ALL MUSTER_PREFIX "queue-all"

#define MUSTER_NAMESPACE "muster-system"
#define MUSTER_SERVICE_ACCOUNT "muster"
#define MUSTER_USER "system:serviceaccount:" MUSTER_NAMESPACE ":" MUSTER_SERVICE_ACCOUNT
#define MUSTER_LEASE "muster"
#define LEASE_TROUBLE MUSTER_PREFIX "trouble" /* on a Lease that nobody holds: why nobody can */

#define JOBQUEUE_API_VERSION "muster.dev/v1alpha1"
#define JOBQUEUE_NAME "default"

#endif
