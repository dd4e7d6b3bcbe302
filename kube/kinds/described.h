/* The one adapter that serves every kind with a description. */
#ifndef MUSTER_KUBE_KINDS_DESCRIBED_H
#define MUSTER_KUBE_KINDS_DESCRIBED_H

#include "kube/kinds/description.h"

/* It borrows the description. */
struct workload_kind described_kind(const struct kind_description *description);

/* Its read_roles, for an adapter that adds to it. */
bool described_read_roles(const struct workload_kind *kind, const json_t *object,
                          struct workload *workload, struct error *error);

#endif
