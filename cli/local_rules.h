/* For a command without a cluster: the rules and presets that stand beside workloads in its files.
 */
#ifndef MUSTER_CLI_LOCAL_RULES_H
#define MUSTER_CLI_LOCAL_RULES_H

#include "cli/console.h"
#include "kube/kinds/kind.h"
#include "kube/manifests.h"
#include "queue/rules/rulebook.h"

/* `ns` is for a JobQueue that names no namespace. It warns of what cannot be read. */
struct rulebook *local_rules_read(const struct manifests *manifests, const char *ns,
                                  struct console *console);

/* Decodes a draft as the webhook would complete it, and warns if the webhook would refuse it. */
struct workload local_rules_decode(const struct rulebook *rules, const struct workload_kind *kind,
                                   json_t *draft, struct console *console);

#endif
