#include "tests/unit/json_literal.h"

#include "base/text.h"
#include "tests/unit/unit.h"

json_t *json_literal(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] == '\'')
            text.bytes[i] = '"';
    json_error_t error;
    json_t *value = json_loads(text_string(&text), JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (!value)
        fail_now("%s in %s", error.text, text_string(&text));
    text_free(&text);
    return value;
}

void assert_same_json(const char *name, const json_t *actual, json_t *expected)
{
    const size_t flags = JSON_ENCODE_ANY | JSON_SORT_KEYS;
    if (!json_equal(actual, expected))
        fail_now("%s:\n     got %s\nexpected %s", name,
                 actual ? json_dumps(actual, flags) : "nothing", json_dumps(expected, flags));
    json_decref(expected);
}
