/*
 * Finding the pieces of JSON text without parsing them. This is what keeps a page's tree out of
 * memory, and lets us name an object that jansson refuses. Any input is safe.
 */
#ifndef MUSTER_KUBE_API_SCAN_H
#define MUSTER_KUBE_API_SCAN_H

#include "base/error.h"
#include "base/text.h"

/* Borrowed text. A zeroed span stands for a value that is missing. */
struct span {
    const char *start;
    size_t length;
};

static inline bool is_json_space(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

/* The value with which the text begins. */
struct span span_first_value(struct span text);

/* The value of a member of an object, which need not be complete beyond that member. */
struct span span_member(struct span object, const char *key);

/* The same, decoded; "" unless it is a string. The caller frees it. */
__attribute__((returns_nonnull)) char *span_member_text(struct span object, const char *key);

struct json_extent {
    size_t values; /* an empty map or list counts as two */
    size_t depth;
};

/* What parsing it would take. */
struct json_extent span_measure(struct span text);

typedef bool frame_fn(struct span object, void *context, struct error *error);

/* Cuts objects out of text that arrives in pieces. Set the first three fields and zero the rest. */
struct framer {
    size_t frame_depth; /* brackets around each object: 0 in a watch, 2 in a list */
    frame_fn *found;
    void *context;
    struct text envelope; /* in a list, the text around the items */
    struct text partial;  /* the start of an object that is cut off */
    size_t depth;
    bool in_array; /* the bracket last opened outside a frame is a square one */
    bool in_frame;
    bool in_string;
    bool escaped;
};

bool framer_feed(struct framer *framer, const char *bytes, size_t length, struct error *error);

/* Frees what it holds and makes it ready for another text. */
void framer_reset(struct framer *framer);

#endif
