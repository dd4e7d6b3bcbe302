/* What `kubectl apply -k deploy` installs, as of this build. shipped.mk builds it in. */
#ifndef MUSTER_CLI_DOCTOR_SHIPPED_H
#define MUSTER_CLI_DOCTOR_SHIPPED_H

#include "kube/manifests.h"

bool shipped_read(struct manifests *shipped, struct error *error);

/* Borrowed; NULL if there is none. */
const json_t *shipped_find(const struct manifests *shipped, const char *kind, const char *name);

/*
 * These add to an array of rights, each as the resourceAttributes of an access review, and each
 * once. An empty namespace means all.
 */
void shipped_add_daemon_rights(const struct manifests *shipped, json_t *rights);
void shipped_add_viewer_rights(const struct manifests *shipped, const char *ns, json_t *rights);
void rights_add(json_t *rights, const char *verb, const char *api_version, const char *plural,
                const char *ns);

#endif
