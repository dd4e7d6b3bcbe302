/* The pieces that several kinds of object share. The caller frees what is returned. */
#ifndef MUSTER_KUBE_DECODE_PARTS_H
#define MUSTER_KUBE_DECODE_PARTS_H

#include "kube/decode/cursor.h"
#include "queue/objects/pod_spec.h"

#define REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"
#define PREFERRED "preferredDuringSchedulingIgnoredDuringExecution"

/*
 * Never NULL. A manifest may lack what the API server would add: its namespace is then "default",
 * its name is its generateName, and its UID is "namespace/name".
 */
char *decode_name(const struct cursor *object);
char *decode_namespace(const struct cursor *object);
char *decode_uid(const struct cursor *object);

/* A quantity that cannot be read is set to zero. */
amount_t decode_quantity(const struct cursor *cursor);
struct resources decode_resources(const struct cursor *parent, const char *path);
struct requests_and_limits decode_requests_and_limits(const struct cursor *parent,
                                                      const char *path);

struct labels decode_labels(const struct cursor *parent, const char *path);
struct strings decode_strings(const struct cursor *parent, const char *path);

/* From {matchLabels, matchExpressions}. */
struct selector decode_label_selector(const struct cursor *parent, const char *path);

struct node_term decode_node_term(const struct cursor *parent, const char *path);

/* From {nodeSelectorTerms}. */
struct node_terms decode_node_terms(const struct cursor *parent, const char *path);

enum taint_effect decode_taint_effect(const struct cursor *taint);
void decode_taints(const struct cursor *parent, const char *path, struct node_info *node);
struct tolerations decode_tolerations(const struct cursor *parent, const char *path);

/* Borrowed: the entry of this type in status.conditions, or NULL. */
const json_t *find_condition(const json_t *object, const char *type);
bool condition_holds(const json_t *object, const char *type);

#endif
