/* All that binds one namespace's work: its own rules over the cluster's, and the presets. */
#ifndef MUSTER_QUEUE_RULES_CHARTER_H
#define MUSTER_QUEUE_RULES_CHARTER_H

#include "queue/objects/classes.h"
#include "queue/objects/rules.h"

/* It only borrows, from an engine or a rulebook. Any pointer may be NULL: zeroed binds nothing. */
struct charter {
    const struct rules *own;
    const struct rules *cluster;
    const struct presets *presets;

    /* Why each of those three could not be read whole. */
    const char *own_problem;
    const char *cluster_problem;
    const char *presets_problem;

    /* What Kubernetes itself writes into a pod, and so is no breach. */
    const char *usual_class; /* the PriorityClass that is the global default */
    const struct runtime_class *runtime_classes;
    size_t runtime_class_count;
};

bool charter_has_rules(const struct charter *charter);
bool charter_has_presets(const struct charter *charter);

/* The rules in which to look this one up. Never NULL. */
const struct rules *charter_on(const struct charter *charter, enum rule rule);

/* "policy.maxGangSize of the cluster's QueueConfig". The caller frees it. */
char *charter_cite(const struct charter *charter, enum rule rule);

/* How long work that states this run time, or 0, is expected to run. 0 if that is unknown. */
duration_t charter_runtime(const struct charter *charter, duration_t stated);

#endif
