/* Labels, and the selectors that match them. */
#ifndef MUSTER_QUEUE_OBJECTS_LABELS_H
#define MUSTER_QUEUE_OBJECTS_LABELS_H

#include "base/array.h"

/* Zeroed is empty. One allocation, sorted by key, which copies share: every pod has one. */
struct labels {
    struct label_bytes *bytes;
};

struct label {
    const char *key;
    const char *value;
};

void labels_set(struct labels *labels, const char *key, const char *value);

/* In bytes: each key and value with its NUL. */
size_t labels_size(const struct labels *labels);

/* NULL if the key is absent. */
const char *labels_get(const struct labels *labels, const char *key);

/* for (struct label label = {0}; labels_next(labels, &label);) */
bool labels_next(const struct labels *labels, struct label *label);

/* Whether each of `wanted` is there with the same value, as a nodeSelector demands. */
bool labels_include(const struct labels *labels, const struct labels *wanted);

bool labels_equal(const struct labels *a, const struct labels *b);
struct labels labels_copy(const struct labels *labels);

/* If the two are equal, makes `labels` a copy of `like`, so that they are stored once. */
bool labels_share(struct labels *labels, const struct labels *like);
void labels_free(struct labels *labels);

enum requirement_operator {
    REQUIRE_IN,
    REQUIRE_NOT_IN,
    REQUIRE_EXISTS,
    REQUIRE_DOES_NOT_EXIST,
    REQUIRE_GREATER,
    REQUIRE_LESS,
};

struct requirement {
    char *key;
    enum requirement_operator op;
    struct strings values;
};

/* All must hold, so an empty one matches everything. */
struct selector {
    ARRAY_FIELDS(struct requirement);
};

/* Adds the requirement to have this label. */
void selector_require(struct selector *selector, struct label label);

/* `value` is that of the requirement's key, NULL if absent. */
bool requirement_accepts(const struct requirement *requirement, const char *value);
bool selector_matches(const struct selector *selector, const struct labels *labels);
void selector_free(struct selector *selector);

#endif
