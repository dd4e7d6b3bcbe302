#include "queue/cel/value.h"

#include <ctype.h>
#include <stdio.h>

#include "base/text.h"
#include "queue/cel/pattern.h"
#include "queue/cel/version.h"

struct value value_of(enum value_type type, amount_t number, const char *text)
{
    struct value value = {.type = type, .number = number};
    size_t length = text ? strlen(text) : 0;
    if (length > LONGEST_STRING)
        value.type = VALUE_UNKNOWN;
    else if (length)
        memcpy(value.text, text, length + 1);
    return value;
}

struct value value_of_bool(bool truth)
{
    return value_of(VALUE_BOOL, truth, NULL);
}

struct value value_error(const char *format, ...)
{
    struct value value = {.type = VALUE_ERROR};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value.text, sizeof value.text, format, arguments);
    va_end(arguments);
    return value;
}

struct value value_mismatch(void)
{
    return value_error("a value is of the wrong type");
}

/* For two of one type, which is not a map. */
static int order_of(const struct value *a, const struct value *b)
{
    struct version versions[2];
    if (a->type == VALUE_VERSION && version_parse(a->text, &versions[0]) &&
        version_parse(b->text, &versions[1]))
        return version_compare(&versions[0], &versions[1]);
    amount_t difference =
        a->type == VALUE_STRING ? strcmp(a->text, b->text) : a->number - b->number;
    return (difference > 0) - (difference < 0);
}

/* Kubernetes' own types, which have methods in place of < and >. */
static bool is_measure(const struct value *value)
{
    return value->type == VALUE_VERSION || value->type == VALUE_QUANTITY;
}

static struct value equate(bool wants_equal, const struct value *a, const struct value *b)
{
    if (a->type != b->type)
        return wants_equal && is_measure(a) ? value_mismatch() : value_of_bool(!wants_equal);
    if (a->type >= VALUE_DEVICE)
        return (struct value){.type = VALUE_UNKNOWN};
    return value_of_bool((order_of(a, b) == 0) == wants_equal);
}

static struct value compare(enum term_kind kind, const struct value *a, const struct value *b)
{
    if (a->type != b->type || a->type >= VALUE_DEVICE || is_measure(a) != (kind >= TERM_COMPARE_TO))
        return value_mismatch();
    int order = order_of(a, b);
    if (kind == TERM_COMPARE_TO)
        return value_of(VALUE_INT, order, NULL);
    if (!order)
        return value_of_bool(kind == TERM_AT_MOST || kind == TERM_AT_LEAST);
    bool wants_less = kind == TERM_LESS || kind == TERM_AT_MOST || kind == TERM_IS_LESS_THAN;
    return value_of_bool(wants_less == (order < 0));
}

static struct value calculate(enum term_kind kind, amount_t a, amount_t b)
{
    amount_t result = a * b;
    if (kind == TERM_ADD || kind == TERM_SUBTRACT)
        result = kind == TERM_ADD ? a + b : a - b;
    else if (kind != TERM_MULTIPLY && !b)
        return value_error("division by zero");
    else if (kind != TERM_MULTIPLY)
        result = kind == TERM_DIVIDE ? a / b : a % b;
    return result == (int64_t)result ? value_of(VALUE_INT, result, NULL)
                                     : value_error("integer overflow");
}

static struct value in_case(const char *text, int (*change)(int))
{
    struct value value = value_of(VALUE_STRING, 0, text);
    for (char *at = value.text; *at; at++) {
        if (isascii((unsigned char)*at))
            *at = (char)change(*at);
    }
    return value;
}

static struct value operate_on_strings(enum term_kind kind, const char *a, const char *b)
{
    struct version version;
    switch (kind) {
    case TERM_SEMVER:
        return version_parse(a, &version) ? value_of(VALUE_VERSION, 0, a)
                                          : value_error("\"%.64s\" is not a version", a);
    case TERM_STARTS_WITH:
        return value_of_bool(text_starts_with(a, b));
    case TERM_ENDS_WITH:
        return value_of_bool(strlen(a) >= strlen(b) && text_equal(a + strlen(a) - strlen(b), b));
    case TERM_CONTAINS:
        return value_of_bool(strstr(a, b) != NULL);
    case TERM_MATCHES:
        return value_of_bool(pattern_finds(b, a));
    default:
        return in_case(a, kind == TERM_LOWER_ASCII ? tolower : toupper);
    }
}

static bool both_are(enum value_type type, const struct value *a, const struct value *b)
{
    return a->type == type && b->type == type;
}

struct value value_operate(enum term_kind kind, const struct value *a, const struct value *b)
{
    struct version version;
    switch (kind) {
    case TERM_NOT:
        return a->type == VALUE_BOOL ? value_of_bool(!a->number) : value_mismatch();
    case TERM_EQUAL:
    case TERM_UNEQUAL:
        return equate(kind == TERM_EQUAL, a, b);
    case TERM_LESS:
    case TERM_AT_MOST:
    case TERM_GREATER:
    case TERM_AT_LEAST:
    case TERM_COMPARE_TO:
    case TERM_IS_GREATER_THAN:
    case TERM_IS_LESS_THAN:
        return compare(kind, a, b);
    case TERM_ADD:
    case TERM_SUBTRACT:
    case TERM_MULTIPLY:
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        return both_are(VALUE_INT, a, b) ? calculate(kind, a->number, b->number) : value_mismatch();
    case TERM_MAJOR:
    case TERM_MINOR:
    case TERM_PATCH:
        return a->type == VALUE_VERSION && version_parse(a->text, &version)
                   ? value_of(VALUE_INT, version.parts[kind - TERM_MAJOR], NULL)
                   : value_mismatch();
    default:
        return both_are(VALUE_STRING, a, b) ? operate_on_strings(kind, a->text, b->text)
                                            : value_mismatch();
    }
}
