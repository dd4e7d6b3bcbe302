/* Writes a namespace's defaults and the presets into a workload, for the webhook and the CLI. */
#ifndef MUSTER_KUBE_RULES_DEFAULTS_H
#define MUSTER_KUBE_RULES_DEFAULTS_H

#include "kube/kinds/kind.h"
#include "queue/rules/charter.h"

/*
 * The user's own values win, and doing it twice changes nothing. Any thread.
 *
 * `old` is the stored object at an update, else NULL. A role that still asks for the same kinds of
 * resource gets what it got then, whatever the charter says now.
 *
 * False if there was something to add, but its pods cannot be told yet.
 */
bool defaults_apply(const struct charter *charter, const struct workload_kind *kind, json_t *object,
                    const json_t *old);

#endif
