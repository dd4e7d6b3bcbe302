/*
 * The rules that bind a whole gang, and not a pod's shape, to some nodes: the GPUs that it asks
 * for, what extenders say, and which prospects it may count on. Every search and every check of a
 * plan goes by them.
 *
 * They leave alternatives, which are tried in turn: each model on the nodes that are there, then
 * each model with the prospects of one way of provisioning.
 */
#ifndef MUSTER_QUEUE_SUITABILITY_H
#define MUSTER_QUEUE_SUITABILITY_H

#include "queue/gang.h"
#include "queue/gpu_stock.h"

struct suitability {
    const struct engine *engine;
    const struct gang *gang;
    enum view view;
    bool minds_gpus;
    bool binds_all_roles; /* since none of them requests a GPU */
    struct model_list models;
    size_t chosen; /* of those */
    bool only_present;
    const struct node_group *way; /* groups that are provisioned like it may be used; or NULL */
};

/* A gang that has slots keeps their model, and their way of provisioning. */
struct suitability suitability_first(struct engine *engine, const struct gang *gang, enum view view,
                                     bool only_present);
/* False when there is no other. */
bool suitability_next(struct suitability *suitability);
void suitability_rewind(struct suitability *suitability);
/* The alternative that lets in the most nodes of the best model. */
void suitability_widen(struct suitability *suitability);
void suitability_free(struct suitability *suitability);

/* False if it allows every node, whatever the alternative. */
bool suitability_narrows(const struct suitability *suitability);
/* Under the present alternative: NULL, or what completes "3 nodes are ...". */
const char *suitability_refusal(const struct suitability *suitability, size_t role,
                                const struct node *node);
/* Whether the node would do under some alternative, by its GPUs and by the extenders. */
bool suitability_ever_allows(const struct suitability *suitability, size_t role,
                             const struct node *node);

/* Takes the explanation of why the widest alternative failed, and returns a fuller one. */
char *suitability_explain(const struct suitability *suitability, char *why);

/* Adds a text that is equal for gangs to which the same rules apply. */
void suitability_key(struct text *key, const struct gang *gang);
/* What the slot's pod must require of any node, for the choices that were made to hold. */
struct selector suitability_confinement(const struct engine *engine, const struct slot *slot);

#endif
