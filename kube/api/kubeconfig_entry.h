/* One cluster or user of a kubeconfig, turned into settings. */
#ifndef MUSTER_KUBE_API_KUBECONFIG_ENTRY_H
#define MUSTER_KUBE_API_KUBECONFIG_ENTRY_H

#include "kube/api/settings.h"

struct kubeconfig_entry {
    const json_t *fields;
    const char *file; /* that defined it; its paths are relative to this */
};

bool kubeconfig_read_cluster(const struct kubeconfig_entry *cluster, struct server_settings *server,
                             struct error *error);

/* After the cluster, which an exec plugin may ask to be told about. */
bool kubeconfig_read_user(const struct kubeconfig_entry *user,
                          const struct kubeconfig_entry *cluster, struct kube_config *config,
                          struct error *error);

/*
 * Fails if one of `keys`, which ends with NULL, is set to something of another type. JSON_TRUE
 * stands for both booleans. Ignoring such a field could mean acting as somebody else.
 */
bool kubeconfig_check_types(const json_t *fields, json_type type, const char *const *keys,
                            struct error *error);

#define KUBECONFIG_CHECK(fields, type, error, ...)                                                 \
    kubeconfig_check_types(fields, type, (const char *const[]){__VA_ARGS__, NULL}, error)

#endif
