/* JSON in C strings, with ' written for ". */
#ifndef MUSTER_TESTS_UNIT_JSON_LITERAL_H
#define MUSTER_TESTS_UNIT_JSON_LITERAL_H

#include <jansson.h>

#include "base/memory.h"

/* Fails the test if it does not parse. */
json_t *json_literal(const char *format, ...) PRINTF_LIKE(1, 2);

/* Takes `expected`. A failure shows `name` and both values. */
void assert_same_json(const char *name, const json_t *actual, json_t *expected);

#endif
