/* Lists the workloads of every kind that the cluster serves, with the user's own rights. */
#ifndef MUSTER_CLI_INVENTORY_H
#define MUSTER_CLI_INVENTORY_H

#include "cli/cluster.h"
#include "kube/batch.h"
#include "kube/kinds/kind.h"

struct inventory {
    /* Set by the caller, who zeroes the rest. */
    const char *selector; /* of labels, as kubectl's -l; may be NULL */
    /* Called for each that is no part of another. The object is lent. */
    void (*put)(const struct workload_kind *kind, const json_t *object, void *context);
    void *context;
    bool leaves_out_pods; /* most are not queued; inventory_list_pods adds those of some places */

    ARRAY(const struct workload_kind *) refused; /* kinds that the user may not list */
    struct strings warnings;                     /* about what else is left out */

    const struct kube_response *discovery; /* as the batch has them */
    const struct kube_response *configuration;
};

/*
 * In the cluster's namespace. It registers the configured kinds first, and reads the companions.
 * Free the inventory either way.
 */
bool inventory_take(struct inventory *inventory, const struct cluster *cluster,
                    struct error *error);
void inventory_free(struct inventory *inventory);

/* The same in two steps, for a caller with reads of its own. It waits for the batch in between. */
void inventory_prepare(struct inventory *inventory, struct kube_batch *batch);
bool inventory_list(struct inventory *inventory, const struct cluster *cluster,
                    struct error *error);

bool inventory_list_pods(struct inventory *inventory, const struct cluster *cluster,
                         const struct strings *namespaces, struct error *error);

/* For a command that lists nothing. If it fails, only the built-in kinds are known. */
void inventory_register_kinds(const struct cluster *cluster);

enum kinds_result {
    KINDS_COMPLETE, /* also if none is configured */
    KINDS_UNREAD,   /* the ConfigMap could not be fetched */
    KINDS_INVALID,  /* a description in it is left out */
};

/* The same, for a command that must not miss a kind. The error is set unless they are complete. */
enum kinds_result inventory_require_kinds(const struct cluster *cluster, struct error *error);

/* "you lack the right to list jobs, jobsets in namespace a", or NULL. The caller frees it. */
char *inventory_describe_refusals(const struct inventory *inventory, const char *ns);

#endif
