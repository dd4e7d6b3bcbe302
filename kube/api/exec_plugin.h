/* Runs a credential plugin, by the client.authentication.k8s.io protocol. */
#ifndef MUSTER_KUBE_API_EXEC_PLUGIN_H
#define MUSTER_KUBE_API_EXEC_PLUGIN_H

#include "kube/api/settings.h"

/*
 * The ExecCredential that the plugin printed; the caller owns it. Blocks until the plugin ends,
 * which may be after a person has logged in. The plugin shares our standard error.
 */
json_t *exec_plugin_run(const struct exec_settings *exec, struct error *error);

#endif
