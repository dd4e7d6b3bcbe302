/* What Kueue's objects say, in the terms that matter to Muster. Names are borrowed from the JSON.
 */
#ifndef MUSTER_CLI_IMPORT_MODEL_H
#define MUSTER_CLI_IMPORT_MODEL_H

#include "cli/import/kueue.h"
#include "queue/objects/labels.h"
#include "quota/resources.h"

struct flavor {
    const char *name;
    struct labels nodes; /* empty if it stands for any node */
};

/* Of one resource in one flavor. */
struct flavor_quota {
    const char *flavor;
    const struct resource *resource;
    amount_t nominal;
    amount_t most; /* with what may be borrowed, unless it is unlimited */
    bool is_unlimited;
};

struct cluster_queue {
    const char *name;
    ARRAY(struct flavor_quota) quotas;
    amount_t weight;
    bool is_strict;
    bool is_stopped;
    struct strings namespaces; /* that have a LocalQueue on it */
};

struct local_queue {
    const char *ns;
    const char *name;
    const char *cluster_queue;
    bool is_stopped;
};

struct kueue_model {
    const char *default_ns;
    ARRAY(struct flavor) flavors;
    ARRAY(struct cluster_queue) cluster_queues;
    ARRAY(struct local_queue) local_queues;
    struct imported *imported;
};

/* Reads every object. WorkloadPriorityClasses go straight into the result. */
bool kueue_model_read(struct kueue_model *model, const struct manifests *manifests,
                      struct error *error);
void kueue_model_free(struct kueue_model *model);

/* NULL if there is none. */
const struct flavor *find_flavor(const struct kueue_model *model, const char *name);
struct cluster_queue *find_cluster_queue(const struct kueue_model *model, const char *name);

/* Adds a line to what was lost, once. `name` is "NAMESPACE/NAME" for an object that has both. */
void note_loss(const struct kueue_model *model, const char *kind, const char *name,
               const char *format, ...) PRINTF_LIKE(4, 5);

/* The JobQueue for a namespace that is among some ClusterQueue's. */
json_t *make_job_queue(const struct kueue_model *model, const char *ns);

#endif
