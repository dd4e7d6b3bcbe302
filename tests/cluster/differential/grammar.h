/*
 * Seeded random YAML. A rule is text in which $rule stands for another rule, <a|b|c> for one of its
 * parts, <30?a> for a in 30 cases of 100, and <30?a|b> for that or else b. They nest.
 */
#ifndef MUSTER_TESTS_CLUSTER_DIFFERENTIAL_GRAMMAR_H
#define MUSTER_TESTS_CLUSTER_DIFFERENTIAL_GRAMMAR_H

#include <jansson.h>
#include <stdint.h>

#include "base/memory.h"

struct grammar {
    json_t *rules; /* by name */
    uint64_t dice;
};

struct grammar grammar_read(const char *path);
void grammar_free(struct grammar *grammar);

void grammar_set(struct grammar *grammar, const char *rule, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The caller owns it. */
json_t *grammar_generate(struct grammar *grammar, const char *rule);

#endif
