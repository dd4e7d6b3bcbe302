/* Native ResourceQuotas: which pods one covers, and what a pod costs in its terms. */
#ifndef MUSTER_QUOTA_RESOURCE_QUOTA_H
#define MUSTER_QUOTA_RESOURCE_QUOTA_H

#include "quota/pod_resources.h"

enum quota_scope {
    SCOPE_TERMINATING,
    SCOPE_NOT_TERMINATING,
    SCOPE_BEST_EFFORT,
    SCOPE_NOT_BEST_EFFORT,
    SCOPE_PRIORITY_CLASS,
    SCOPE_CROSS_NAMESPACE_AFFINITY,
    SCOPE_NOT_FOR_PODS, /* any other scope, which no pod matches */
};

enum scope_operator {
    SCOPE_EXISTS,
    SCOPE_DOES_NOT_EXIST,
    SCOPE_IN,
    SCOPE_NOT_IN,
};

struct scope_rule {
    enum quota_scope scope;
    enum scope_operator op;
    struct strings values;
};

struct resource_quota {
    char *ns;
    char *name;
    ARRAY(struct scope_rule) rules; /* scopes and scope selector; all must match */
    struct resources hard;          /* by the quota's own names, such as "requests.cpu" */
    struct resources used;          /* as last published, which lags the pods */
};

/* What scopes look at. */
struct quota_traits {
    const char *priority_class; /* may be NULL */
    bool terminating;           /* the pod has activeDeadlineSeconds */
    bool best_effort;
    bool cross_namespace_affinity;
};

bool resource_quota_covers(const struct resource_quota *quota, const struct quota_traits *traits);

/* One pod's cost under every name that a quota could limit, "pods" too. The caller frees it. */
struct resources pod_quota_cost(const struct pod_resources *pod);

/* A resource that the quota obliges every container to state and one does not, else NULL. */
const struct resource *resource_quota_unstated(const struct resource_quota *quota,
                                               const struct pod_resources *pod);

/* Whether the two differ at most in what is used. */
bool resource_quota_has_same_terms(const struct resource_quota *a, const struct resource_quota *b);

void resource_quota_free(struct resource_quota *quota);

#endif
