/*
 * Stand-ins for the operators of the kinds that come with a CRD. They make the children and pods
 * that the real ones make, in the same order, and leave out Services, Secrets and the like. They
 * share no code with Muster's adapters, so that the two cannot agree on a mistake.
 */
#ifndef MUSTER_TESTS_CLUSTER_OPERATORS_OPERATORS_H
#define MUSTER_TESTS_CLUSTER_OPERATORS_OPERATORS_H

#include <jansson.h>

/* The CRDs, and a role that lets tenants use them. */
#define OPERATORS_MANIFEST "tests/cluster/operators/crds.yaml"

/* LeaderWorkerSet labels its pods with a webhook, which is served here, on loopback. */
struct pod_webhook {
    int port;
    const char *certificate_file; /* valid for 127.0.0.1, and followed by its issuer's */
    const char *key_file;
};

/* The MutatingWebhookConfiguration for it. The caller owns it. */
json_t *pod_webhook_configuration(const struct pod_webhook *webhook);

/* The body of a process of its own. It ends only on an error, which it logs. */
_Noreturn void operators_run(const char *kubeconfig, const struct pod_webhook *webhook);

#endif
