#include "queue/objects/labels.h"

#include <ctype.h>
#include <errno.h>

static const char *after(const char *string)
{
    return string + strlen(string) + 1;
}

bool labels_next(const struct labels *labels, struct label *label)
{
    const char *key = label->value ? after(label->value) : labels->packed;
    if (!key || key == labels->packed + labels->size)
        return false;
    *label = (struct label){key, after(key)};
    return true;
}

void labels_set(struct labels *labels, const char *key, const char *value)
{
    /* The new label replaces the bytes from `start` to `end`: the old one, or nothing. */
    size_t start = labels->size;
    size_t end = labels->size;
    for (struct label label = {0}; labels_next(labels, &label);) {
        int order = strcmp(label.key, key);
        if (order >= 0) {
            start = (size_t)(label.key - labels->packed);
            end = order == 0 ? (size_t)(after(label.value) - labels->packed) : start;
            break;
        }
    }
    size_t tail = labels->size - end;
    size_t size = start + strlen(key) + 1 + strlen(value) + 1 + tail;
    char *packed = xreallocarray(NULL, size, 1);
    char *rest = stpcpy(stpcpy(packed + start, key) + 1, value) + 1;
    if (labels->packed) {
        memcpy(packed, labels->packed, start);
        memcpy(rest, labels->packed + end, tail);
    }
    free(labels->packed);
    *labels = (struct labels){packed, size};
}

const char *labels_get(const struct labels *labels, const char *key)
{
    for (struct label label = {0}; labels_next(labels, &label);) {
        if (strcmp(label.key, key) == 0)
            return label.value;
    }
    return NULL;
}

bool labels_include(const struct labels *labels, const struct labels *wanted)
{
    for (struct label label = {0}; labels_next(wanted, &label);) {
        const char *value = labels_get(labels, label.key);
        if (!value || strcmp(value, label.value) != 0)
            return false;
    }
    return true;
}

bool labels_equal(const struct labels *a, const struct labels *b)
{
    return a->size == b->size && (a->size == 0 || memcmp(a->packed, b->packed, a->size) == 0);
}

struct labels labels_copy(const struct labels *labels)
{
    struct labels copy = {.size = labels->size};
    if (copy.size)
        copy.packed = memcpy(xreallocarray(NULL, copy.size, 1), labels->packed, copy.size);
    return copy;
}

void labels_free(struct labels *labels)
{
    free(labels->packed);
    *labels = (struct labels){0};
}

static bool parse_integer(const char *text, long long *number)
{
    char *end;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return !errno && end != text && !*end && !isspace((unsigned char)*text);
}

/* Anything but two 64-bit integers is neither greater nor less. */
static bool passes_bound(const struct requirement *requirement, const char *value)
{
    long long number;
    long long bound;
    if (!value || requirement->values.count != 1 || !parse_integer(value, &number) ||
        !parse_integer(requirement->values.items[0], &bound))
        return false;
    return requirement->op == REQUIRE_GREATER ? number > bound : number < bound;
}

bool requirement_accepts(const struct requirement *requirement, const char *value)
{
    switch (requirement->op) {
    case REQUIRE_IN:
        return value && strings_contain(&requirement->values, value);
    case REQUIRE_NOT_IN:
        return !value || !strings_contain(&requirement->values, value);
    case REQUIRE_EXISTS:
        return value != NULL;
    case REQUIRE_DOES_NOT_EXIST:
        return value == NULL;
    case REQUIRE_GREATER:
    case REQUIRE_LESS:
        return passes_bound(requirement, value);
    }
    return false;
}

void selector_require(struct selector *selector, struct label label)
{
    struct requirement *requirement = ARRAY_ADD(selector);
    requirement->key = xstrdup(label.key);
    requirement->op = REQUIRE_IN;
    strings_add(&requirement->values, label.value);
}

bool selector_matches(const struct selector *selector, const struct labels *labels)
{
    ARRAY_EACH (requirement, selector) {
        if (!requirement_accepts(requirement, labels_get(labels, requirement->key)))
            return false;
    }
    return true;
}

void selector_free(struct selector *selector)
{
    ARRAY_EACH (requirement, selector) {
        free(requirement->key);
        strings_free(&requirement->values);
    }
    ARRAY_FREE(selector);
}
