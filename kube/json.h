/* Reading fields by dotted path, as in "metadata.name". Every function accepts a NULL object. */
#ifndef MUSTER_KUBE_JSON_H
#define MUSTER_KUBE_JSON_H

#include <jansson.h>
#include <stdbool.h>

#include "base/instant.h"

/*
 * Parses what the API server has sent. It accepts NUL in the keys of free-form maps, and jansson
 * does not; such a pod must still be counted, so each NUL in that object becomes U+FFFD.
 * `problem` may be NULL.
 */
json_t *json_read_served(const char *bytes, size_t length, json_error_t *problem);

/* Borrowed; NULL if it is missing or null. */
json_t *field(const json_t *object, const char *path);

/* NULL if it is missing, empty or not a string. */
const char *field_text(const json_t *object, const char *path);

bool field_is(const json_t *object, const char *path, const char *text);
bool field_true(const json_t *object, const char *path);
int64_t field_integer(const json_t *object, const char *path, int64_t fallback);

/* 0 if it is missing or not RFC 3339. */
instant_t field_instant(const json_t *object, const char *path);

/* Borrowed: the first item with this text at `path`. NULL if none has it, or if `text` is NULL. */
json_t *list_find(const json_t *list, const char *path, const char *text);

/* Whether some item equals the value. */
bool list_contains(const json_t *list, const json_t *value);

/* The value of one of an object's annotations or labels, whose keys hold dots; NULL if absent. */
const char *object_annotation(const json_t *object, const char *key);
const char *object_label(const json_t *object, const char *key);

/* Borrowed: the owner reference that is the object's controller, or NULL. */
const json_t *object_controller(const json_t *object);

/* Takes the value, and makes the objects on the way to it. */
void field_set(json_t *object, const char *path, json_t *value);

/* A NULL value removes it. */
void object_annotate(json_t *object, const char *key, const char *value);

/* Borrowed: the value at a JSON pointer such as "/spec/roles/0", or NULL if missing or null. */
json_t *pointer_find(const json_t *root, const char *pointer);

/* Borrowed: the object there, made with those on the way if need be. NULL if it cannot be made. */
json_t *pointer_make(json_t *root, const char *pointer);

/* The pointer to this key of the object at `pointer`. The caller frees it. */
char *pointer_extend(const char *pointer, const char *key);

#endif
