/* A parsed expression, for the parser and the evaluator alone. */
#ifndef MUSTER_QUEUE_CEL_SYNTAX_H
#define MUSTER_QUEUE_CEL_SYNTAX_H

#include "queue/cel/expression.h"
#include "queue/cel/token.h"

enum term_kind {
    TERM_GAP,
    TERM_BOOL,
    TERM_INT,
    TERM_STRING,
    TERM_QUANTITY,
    TERM_DEVICE,
    TERM_VARIABLE, /* `number` counts the bindings between it and its own */
    TERM_BIND,     /* a value, and a body in which it has a name */
    TERM_LIST,
    TERM_CHOICE,
    TERM_OR,
    TERM_AND,
    TERM_IN_LIST,

    /* From here on they have one or two operands, and fail if one of those does. */
    TERM_NOT,
    TERM_INDEX, /* a.b is a["b"] */
    TERM_HAS,
    TERM_IN,
    TERM_EQUAL,
    TERM_UNEQUAL,
    TERM_LESS,
    TERM_AT_MOST,
    TERM_GREATER,
    TERM_AT_LEAST,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_REMAINDER,
    TERM_SEMVER,
    TERM_MAJOR,
    TERM_MINOR,
    TERM_PATCH,
    TERM_COMPARE_TO,
    TERM_IS_GREATER_THAN,
    TERM_IS_LESS_THAN,
    TERM_STARTS_WITH,
    TERM_ENDS_WITH,
    TERM_CONTAINS,
    TERM_MATCHES,
    TERM_LOWER_ASCII,
    TERM_UPPER_ASCII,
};

struct term {
    amount_t number;
    enum term_kind kind;
    char *text;
    struct term *first; /* operand */
    struct term *next;  /* among its parent's */
};

struct expression {
    const struct term *root;
    ARRAY(struct term *) terms;
    char *gap;
};

#endif
