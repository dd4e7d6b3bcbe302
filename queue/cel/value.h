/* What terms come to, and the operations that need all of their operands. */
#ifndef MUSTER_QUEUE_CEL_VALUE_H
#define MUSTER_QUEUE_CEL_VALUE_H

#include "queue/cel/syntax.h"

enum value_type {
    VALUE_UNKNOWN,
    VALUE_ERROR, /* `text` says why */
    VALUE_BOOL,
    VALUE_INT,
    VALUE_STRING,
    VALUE_VERSION,
    VALUE_QUANTITY,
    VALUE_DEVICE,  /* from here on they are maps */
    VALUE_DOMAINS, /* device.attributes or, if `number` is 1, device.capacity */
    VALUE_DOMAIN,  /* one entry of those, named by `text` */
};

struct value {
    amount_t number;
    enum value_type type;
    char text[LONGEST_STRING + 1];
};

/* Unknown if the text is too long. It may be NULL. */
struct value value_of(enum value_type type, amount_t number, const char *text);
struct value value_of_bool(bool truth);
struct value value_error(const char *format, ...) PRINTF_LIKE(1, 2);
struct value value_mismatch(void);

/* For TERM_NOT, and the kinds from TERM_EQUAL on. With one operand, `b` is the same as `a`. */
struct value value_operate(enum term_kind kind, const struct value *a, const struct value *b);

#endif
