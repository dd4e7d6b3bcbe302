/* Lists the workloads of every kind that the cluster serves, with the user's own rights. */
#ifndef MUSTER_CLI_INVENTORY_H
#define MUSTER_CLI_INVENTORY_H

#include "cli/cluster.h"
#include "kube/kinds/kind.h"

struct inventory {
    /* Set by the caller. */
    const char *selector; /* of labels, as kubectl's -l; may be NULL */
    /* Called for each that is no other workload's child. The object is lent. */
    void (*put)(const struct workload_kind *kind, const json_t *object, void *context);
    void *context;

    /* Set by inventory_take. */
    ARRAY(const struct workload_kind *) refused; /* kinds that the user may not list */
    struct strings warnings;                     /* about what else is left out */
};

/* In the cluster's namespace. Free the inventory either way. */
bool inventory_take(struct inventory *inventory, const struct cluster *cluster,
                    struct error *error);
void inventory_free(struct inventory *inventory);

#endif
