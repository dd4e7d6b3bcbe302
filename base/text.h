/* Building strings, and making other people's strings safe to show. */
#ifndef MUSTER_BASE_TEXT_H
#define MUSTER_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* A growing string. A zeroed one is empty. */
struct text {
    char *bytes;
    size_t length;
    size_t capacity;
};

void text_append(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(struct text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Adds the separator unless the text is still empty. */
void text_separate(struct text *text, const char *separator);

/* Borrowed, never NULL. */
const char *text_string(const struct text *text);

/* Hands the string to the caller and leaves the text empty. */
__attribute__((returns_nonnull)) char *text_take(struct text *text);
void text_free(struct text *text);

/*
 * A copy that is safe in a log line, a terminal and JSON: one line of valid UTF-8 without control
 * characters, cut to `limit` bytes (at least 3) with "..." if it is longer.
 */
__attribute__((returns_nonnull)) char *text_message(const char *string, size_t limit);

/* NULL equals only NULL. */
bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *string, const char *prefix);
bool text_ends_with(const char *string, const char *suffix);

/* "" for 1, else "s". */
const char *text_plural(size_t count);

/* FNV-1a. Start from TEXT_HASH_START and chain; not for secrets or identity. */
#define TEXT_HASH_START UINT64_C(14695981039346656037)
uint64_t text_hash(uint64_t hash, const char *string);

#endif
