/* An error is a sentence for a person. The caller lends the buffer; each layer adds its context. */
#ifndef MUSTER_BASE_ERROR_H
#define MUSTER_BASE_ERROR_H

#include <stdbool.h>

#include "base/memory.h"

struct error {
    char text[512]; /* valid UTF-8 */
};

void error_format(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Turns the text into "context: text". */
void error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool error_result(void)
{
    return false;
}

/* The same two, yielding false, for `return FAIL(error, "...")`. */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), error_result())
#define FAIL_IN(error, ...) (error_prefix(error, __VA_ARGS__), error_result())

#endif
