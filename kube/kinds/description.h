/* Kinds that are described in YAML or JSON, as docs/custom-kinds.md explains. */
#ifndef MUSTER_KUBE_KINDS_DESCRIPTION_H
#define MUSTER_KUBE_KINDS_DESCRIPTION_H

#include "kube/kinds/kind.h"

/* Where an administrator keeps them, in MUSTER_NAMESPACE. */
#define KINDS_CONFIG_MAP "muster-kinds"
#define KINDS_CONFIG_KEY "kinds.yaml"

/*
 * Registers each kind that the text describes. A changed description of a known kind supersedes
 * it, and one that is the same changes nothing. No kind is ever unregistered.
 * A bad description is left out and the others still count; the error is about the first, and has
 * its line. Any thread.
 */
bool workload_kinds_configure(const char *text, size_t length, struct error *error);

#endif
