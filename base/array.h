/*
 * Typed growable arrays, which uthash's utarray does not give. A zeroed array is empty.
 * The macros evaluate `array` more than once, and growing moves the items.
 */
#ifndef MUSTER_BASE_ARRAY_H
#define MUSTER_BASE_ARRAY_H

#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): types and declared names cannot be bracketed. */

/* The members of an array, for a struct with a name of its own. */
#define ARRAY_FIELDS(type)                                                                         \
    type *items;                                                                                   \
    size_t count;                                                                                  \
    size_t capacity

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        ARRAY_FIELDS(type);                                                                        \
    }

/* Declares `item` as a pointer to each item in turn. The array must not grow meanwhile. */
#define ARRAY_EACH(item, array)                                                                    \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         item && item < (array)->items + (array)->count; item++)

/* NOLINTEND(bugprone-macro-parentheses) */

/* Appends a zeroed item and yields its address. */
#define ARRAY_ADD(array)                                                                           \
    ((array)->items =                                                                              \
         array_extend((array)->items, (array)->count, &(array)->capacity, sizeof *(array)->items), \
     &(array)->items[(array)->count++])

#define ARRAY_PUSH(array, ...)                                                                     \
    do {                                                                                           \
        __typeof__(*(array)->items) pushed_ = __VA_ARGS__;                                         \
        *ARRAY_ADD(array) = pushed_;                                                               \
    } while (0)

#define ARRAY_INSERT(array, index, value)                                                          \
    do {                                                                                           \
        size_t at_ = (index);                                                                      \
        (void)ARRAY_ADD(array);                                                                    \
        memmove((array)->items + at_ + 1, (array)->items + at_,                                    \
                ((array)->count - 1 - at_) * sizeof *(array)->items);                              \
        (array)->items[at_] = (value);                                                             \
    } while (0)

/* Keeps the order of the rest. */
#define ARRAY_REMOVE(array, index)                                                                 \
    do {                                                                                           \
        size_t at_ = (index);                                                                      \
        (array)->count--;                                                                          \
        memmove((array)->items + at_, (array)->items + at_ + 1,                                    \
                ((array)->count - at_) * sizeof *(array)->items);                                  \
    } while (0)

#define ARRAY_SORT(array, compare)                                                                 \
    do {                                                                                           \
        if ((array)->count > 1)                                                                    \
            qsort((array)->items, (array)->count, sizeof *(array)->items, compare);                \
    } while (0)

/* Frees the storage, not what the items point to, and leaves the array empty. */
#define ARRAY_FREE(array)                                                                          \
    do {                                                                                           \
        free((array)->items);                                                                      \
        (array)->items = NULL;                                                                     \
        (array)->count = (array)->capacity = 0;                                                    \
    } while (0)

/* For ARRAY_ADD: makes room for, and zeroes, the item at `count`. */
__attribute__((returns_nonnull)) void *array_extend(void *items, size_t count, size_t *capacity,
                                                    size_t item_size);

/* A list of owned strings. */
struct strings {
    ARRAY_FIELDS(char *);
};

void strings_add(struct strings *strings, const char *text);
struct strings strings_copy(const struct strings *strings);
bool strings_contain(const struct strings *strings, const char *text);
void strings_free(struct strings *strings);

#endif
