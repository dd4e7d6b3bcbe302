/* Arrays of objects that are kept sorted by their `name`. */
#ifndef MUSTER_QUEUE_CLUSTER_NAMED_H
#define MUSTER_QUEUE_CLUSTER_NAMED_H

#include "base/array.h"

/* For the macros: where the name is or belongs, among names that lie `stride` bytes apart. */
size_t named_position(char *const *first_name, size_t stride, size_t count, const char *name);

#define NAMED_POSITION(array, wanted)                                                              \
    named_position((array)->count ? &(array)->items->name : NULL, sizeof *(array)->items,          \
                   (array)->count, wanted)

#define NAMED_IS_AT(array, index, wanted)                                                          \
    ((index) < (array)->count && strcmp((array)->items[index].name, wanted) == 0)

/* Points `found` at the item, or at NULL. */
#define FIND_NAMED(array, wanted, found)                                                           \
    do {                                                                                           \
        size_t found_ = NAMED_POSITION(array, wanted);                                             \
        (found) = NAMED_IS_AT(array, found_, wanted) ? &(array)->items[found_] : NULL;             \
    } while (0)

#define REMOVE_NAMED(array, wanted, free_item)                                                     \
    do {                                                                                           \
        size_t found_ = NAMED_POSITION(array, wanted);                                             \
        if (NAMED_IS_AT(array, found_, wanted)) {                                                  \
            free_item(&(array)->items[found_]);                                                    \
            ARRAY_REMOVE(array, found_);                                                           \
        }                                                                                          \
    } while (0)

/* Takes the item's contents. */
#define PUT_NAMED(array, item, free_item)                                                          \
    do {                                                                                           \
        size_t place_ = NAMED_POSITION(array, (item)->name);                                       \
        if (NAMED_IS_AT(array, place_, (item)->name)) {                                            \
            free_item(&(array)->items[place_]);                                                    \
            (array)->items[place_] = *(item);                                                      \
        } else {                                                                                   \
            ARRAY_INSERT(array, place_, *(item));                                                  \
        }                                                                                          \
        memset(item, 0, sizeof *(item));                                                           \
    } while (0)

#define FREE_NAMED(array, free_item)                                                               \
    do {                                                                                           \
        ARRAY_EACH (freed_, array)                                                                 \
            free_item(freed_);                                                                     \
        ARRAY_FREE(array);                                                                         \
    } while (0)

#endif
