/*
 * The part of the Common Expression Language in which device selectors are usually written.
 *
 * What lies outside that part is a gap, whose value is unknown. So `false && gap` is still false.
 * An evaluation looks at each term at most once, and the number of terms is limited.
 */
#ifndef MUSTER_QUEUE_CEL_EXPRESSION_H
#define MUSTER_QUEUE_CEL_EXPRESSION_H

#include "base/array.h"
#include "quota/quantity.h"

enum fact_type {
    FACT_BOOL,
    FACT_INT,
    FACT_STRING,
    FACT_VERSION,
    FACT_QUANTITY, /* a capacity; the others are attributes */
};

struct fact {
    amount_t number; /* 0 for a string or a version */
    char *domain;
    char *name;
    char *text; /* NULL for any other */
    enum fact_type type;
};

struct facts {
    ARRAY_FIELDS(struct fact);
};

/* NULL if there is none. A NULL name finds any of the domain. */
const struct fact *facts_find(const struct facts *facts, const char *domain, const char *name,
                              bool is_capacity);
void facts_free(struct facts *facts);

struct expression;

/* Never fails: a source that cannot be parsed is one gap. */
struct expression *expression_compile(const char *source);
void expression_free(struct expression *expression);

/* The first thing in it that cannot be evaluated, such as "the function size", or NULL. */
const char *expression_gap(const struct expression *expression);
size_t expression_terms(const struct expression *expression);

enum truth {
    TRUTH_NO,
    TRUTH_YES,
    TRUTH_UNKNOWN,
    TRUTH_ERROR, /* as it would be for the scheduler */
};

/* Sets the error only for TRUTH_ERROR. */
enum truth expression_evaluate(const struct expression *expression, const char *driver,
                               const struct facts *facts, struct error *error);

#endif
