/*
 * A place in a JSON object that knows how it was reached, so that a complaint can name the field.
 *
 * A bad value does not stop the reading: it yields the fallback, and the first complaint is kept in
 * the error. Missing and null values yield the fallback too, without complaint. A cursor borrows
 * the one that it was made from.
 */
#ifndef MUSTER_KUBE_DECODE_CURSOR_H
#define MUSTER_KUBE_DECODE_CURSOR_H

#include <jansson.h>

#include "base/error.h"
#include "base/instant.h"
#include "base/text.h"

struct cursor {
    json_t *value; /* NULL if it is missing or null */
    const struct cursor *parent;
    const char *key; /* the dotted path from the parent, or NULL for the list item at `index` */
    size_t index;
    struct error *error;
};

/* Clears the error. */
struct cursor cursor_root(const json_t *object, struct error *error);

/* True while nothing under the same root has been complained of. */
bool cursor_ok(const struct cursor *cursor);
void cursor_complain(const struct cursor *cursor, const char *format, ...) PRINTF_LIKE(2, 3);

/* Here and below `path` is dotted, and "" is the cursor's own value. */
struct cursor cursor_at(const struct cursor *cursor, const char *path);

/* for (struct cursor item = {0}; cursor_next_item(&list, &item);) */
bool cursor_next_item(const struct cursor *list, struct cursor *item);
bool cursor_next_member(const struct cursor *map, struct cursor *member);

/* Borrowed. As in Kubernetes, an empty string is the same as none. */
const char *cursor_text(const struct cursor *cursor, const char *path, const char *fallback);
bool cursor_flag(const struct cursor *cursor, const char *path);
int64_t cursor_integer(const struct cursor *cursor, const char *path, int64_t least, int64_t most,
                       int64_t fallback);

/* The index of the value among `names`. No value is spelled "", and 0 is the fallback. */
size_t cursor_choice(const struct cursor *cursor, const char *path, const char *const *names,
                     size_t count);
#define CURSOR_CHOICE(cursor, path, names) cursor_choice(cursor, path, names, COUNT_OF(names))

/* For a field whose default is the first of its names. */
size_t cursor_optional_choice(const struct cursor *cursor, const char *path,
                              const char *const *names, size_t count);
#define CURSOR_OPTIONAL_CHOICE(cursor, path, names)                                                \
    cursor_optional_choice(cursor, path, names, COUNT_OF(names))

/* It must be above zero. The complaint ends with `examples`. */
duration_t cursor_duration(const struct cursor *cursor, const char *path, duration_t fallback,
                           const char *examples);

/* Makes this complaint of a key that is not among `known`, and names the nearest that is. */
void cursor_check_keys(const struct cursor *map, const char *const *known, size_t count,
                       const char *complaint);

#endif
