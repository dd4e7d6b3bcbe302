/* Where the API server is and who we are, from a kubeconfig or from inside a pod. */
#ifndef MUSTER_KUBE_CONFIG_H
#define MUSTER_KUBE_CONFIG_H

#include "base/array.h"
#include "base/error.h"

struct kube_config;

/*
 * Reads `path`, or if it is NULL the merged $KUBECONFIG list, else ~/.kube/config, as kubectl does.
 * A NULL `context` means the current one.
 */
struct kube_config *kube_config_load(const char *path, const char *context, struct error *error);

/* The names of the contexts in those files, as far as they can be read. Free the strings. */
struct strings kube_config_contexts(const char *path);

/* The pod's ServiceAccount. */
struct kube_config *kube_config_in_cluster(struct error *error);

/* The same, with the ServiceAccount's files in another folder. */
struct kube_config *kube_config_from_account(const char *folder, struct error *error);

/* The context's namespace, else "default". */
const char *kube_config_namespace(const struct kube_config *config);

/* Has requests made in this user's name, in place of any that the kubeconfig impersonates. */
void kube_config_impersonate(struct kube_config *config, const char *user);

void kube_config_destroy(struct kube_config *config);

#endif
