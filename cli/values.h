/* Numbers in flags and traces. Each error quotes the value and says what would be valid. */
#ifndef MUSTER_CLI_VALUES_H
#define MUSTER_CLI_VALUES_H

#include <stdint.h>

#include "base/error.h"

/* It has no character that a number could not have. */
bool value_looks_numeric(const char *text);

/* With a decimal point or comma. 1,234 is refused: it could mean either of two numbers. */
bool value_number(const char *text, double *number, struct error *error);

/* Whether the mark stands once, where it could as well set off the thousands. */
bool value_may_be_grouped(const char *text, char mark);

bool value_whole(const char *text, int64_t least, int64_t most, int64_t *whole,
                 struct error *error);

#endif
