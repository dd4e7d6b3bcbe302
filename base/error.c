#include "base/error.h"

#include <stdarg.h>
#include <string.h>

#include "base/text.h"

static void error_take(struct error *error, struct text *text)
{
    char *message = text_message(text_string(text), sizeof error->text - 1);
    memcpy(error->text, message, strlen(message) + 1);
    free(message);
    text_free(text);
}

void error_format(struct error *error, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    error_take(error, &text);
}

void error_prefix(struct error *error, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    text_printf(&text, ": %s", error->text);
    error_take(error, &text);
}
