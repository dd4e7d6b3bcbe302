#include "base/array.h"

void *array_extend(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count == *capacity) {
        *capacity = count ? count * 2 : 1;
        items = xreallocarray(items, *capacity, item_size);
    }
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

void strings_add(struct strings *strings, const char *text)
{
    ARRAY_PUSH(strings, xstrdup(text));
}

bool strings_contain(const struct strings *strings, const char *text)
{
    ARRAY_EACH (item, strings) {
        if (strcmp(*item, text) == 0)
            return true;
    }
    return false;
}

void strings_free(struct strings *strings)
{
    ARRAY_EACH (item, strings)
        free(*item);
    ARRAY_FREE(strings);
}
