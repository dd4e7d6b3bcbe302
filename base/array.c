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

struct strings strings_copy(const struct strings *strings)
{
    struct strings copy = {0};
    ARRAY_EACH (text, strings)
        strings_add(&copy, *text);
    return copy;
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
