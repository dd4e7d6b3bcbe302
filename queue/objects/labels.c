#include "queue/objects/labels.h"

#include <ctype.h>
#include <errno.h>
#include <stdatomic.h>

/* Counted atomically, since the webhook's thread is given copies. */
struct label_bytes {
    atomic_uint references;
    unsigned size;
    char packed[]; /* "key\0value\0" for each */
};

static const char *after(const char *string)
{
    return string + strlen(string) + 1;
}

size_t labels_size(const struct labels *labels)
{
    return labels->bytes ? labels->bytes->size : 0;
}

bool labels_next(const struct labels *labels, struct label *label)
{
    if (!labels->bytes)
        return false;
    const char *key = label->value ? after(label->value) : labels->bytes->packed;
    if (key == labels->bytes->packed + labels_size(labels))
        return false;
    *label = (struct label){key, after(key)};
    return true;
}

void labels_set(struct labels *labels, const char *key, const char *value)
{
    /* The new label replaces the bytes from `start` to `end`: the old one, or nothing. */
    const char *old = labels->bytes ? labels->bytes->packed : "";
    size_t start = labels_size(labels);
    size_t end = labels_size(labels);
    for (struct label label = {0}; labels_next(labels, &label);) {
        int order = strcmp(label.key, key);
        if (order >= 0) {
            start = (size_t)(label.key - old);
            end = order == 0 ? (size_t)(after(label.value) - old) : start;
            break;
        }
    }
    size_t tail = labels_size(labels) - end;
    size_t size = start + strlen(key) + 1 + strlen(value) + 1 + tail;
    struct label_bytes *bytes = xreallocarray(NULL, sizeof *bytes + size, 1);
    atomic_init(&bytes->references, 1);
    bytes->size = (unsigned)size;
    memcpy(bytes->packed, old, start);
    memcpy(stpcpy(stpcpy(bytes->packed + start, key) + 1, value) + 1, old + end, tail);
    labels_free(labels);
    *labels = (struct labels){bytes};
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
    if (!a->bytes || !b->bytes || a->bytes == b->bytes)
        return a->bytes == b->bytes;
    return labels_size(a) == labels_size(b) &&
           memcmp(a->bytes->packed, b->bytes->packed, labels_size(a)) == 0;
}

struct labels labels_copy(const struct labels *labels)
{
    if (labels->bytes)
        labels->bytes->references++;
    return *labels;
}

bool labels_share(struct labels *labels, const struct labels *like)
{
    if (!labels_equal(labels, like))
        return false;
    struct labels shared = labels_copy(like);
    labels_free(labels);
    *labels = shared;
    return true;
}

void labels_free(struct labels *labels)
{
    if (labels->bytes && --labels->bytes->references == 0)
        free(labels->bytes);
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
