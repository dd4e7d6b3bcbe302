/* Which labels of pods can change where a pod fits. The rest need not tell two pods apart. */
#ifndef MUSTER_QUEUE_CLUSTER_LABEL_KEYS_H
#define MUSTER_QUEUE_CLUSTER_LABEL_KEYS_H

#include "queue/cluster/shape.h"

struct label_key {
    char *key;
    size_t references;
    UT_hash_handle hh;
};

/* For each shape as it comes and goes. */
void label_keys_add(struct cluster *cluster, const struct pod_rules *rules);
void label_keys_remove(struct cluster *cluster, const struct pod_rules *rules);

/* Whether no live shape's rule can tell the two apart. */
bool labels_look_alike(const struct cluster *cluster, const struct labels *a,
                       const struct labels *b);

/*
 * Appends to `key` a text that is equal for two pods if no rule can tell their labels
 * apart. That holds until the cluster's label_epoch moves.
 */
void labels_that_matter(struct text *key, const struct cluster *cluster,
                        const struct labels *labels);

#endif
