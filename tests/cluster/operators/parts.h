/* Reading and building the objects that operators deal in. Results last until the pass ends. */
#ifndef MUSTER_TESTS_CLUSTER_OPERATORS_PARTS_H
#define MUSTER_TESTS_CLUSTER_OPERATORS_PARTS_H

#include "tests/cluster/operators/reconcile.h"

/* Declares `item` as each item of a JSON array in turn. NULL is an empty one. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be bracketed. */
#define EACH_OF(item, array)                                                                       \
    for (struct cursor item##_at = {(array), 0}; item##_at.items; item##_at.items = NULL)          \
        for (json_t * item; (item = json_array_get(item##_at.items, item##_at.index));             \
             item##_at.index++)
/* NOLINTEND(bugprone-macro-parentheses) */

struct cursor {
    const json_t *items;
    size_t index;
};

const char *name_of(const json_t *object);
bool is_being_deleted(const json_t *object);

/* The item of a list whose field has this text, or NULL. */
json_t *item_with(const json_t *list, const char *path, const char *text);

/* Whether the condition of this type is True. */
bool holds(const json_t *object, const char *condition);
void set_condition(json_t *status, const char *type, bool truth);

bool pod_is_ready(const json_t *pod);
bool pod_has_ended(const json_t *pod);

/* An empty map for NULL. */
json_t *copy_of(const json_t *value);

/* The map at this dotted path, which is made if it is missing. */
json_t *section(json_t *object, const char *path);

void set_text(json_t *map, const char *key, const char *text);
void set_label(json_t *object, const char *key, const char *text);
void set_number_label(json_t *object, const char *key, int64_t number);

/* From YAML. */
void add_init_container(json_t *pod, const char *container);

/* Copies the labels and annotations of one object onto another. */
void copy_metadata(json_t *object, const json_t *source);

/* With the template's labels, annotations and spec, and controlled by the owner. */
json_t *new_child(const char *kind, const json_t *owner, const char *name, const json_t *template);

#endif
