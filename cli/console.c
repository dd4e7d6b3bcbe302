#include "cli/console.h"

#include <errno.h>
#include <stdio.h>

#include "kube/yaml.h"

enum {
    LONGEST_LINE = 16 * 1024
};

PRINTF_LIKE(2, 0)
static void add_line(struct text *stream, const char *format, va_list arguments)
{
    struct text line = {0};
    text_vprintf(&line, format, arguments);
    char *safe = text_message(text_string(&line), LONGEST_LINE);
    text_printf(stream, "%s\n", safe);
    free(safe);
    text_free(&line);
}

void console_line(struct console *console, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(&console->out, format, arguments);
    va_end(arguments);
}

void console_blank_line(struct console *console)
{
    text_add(&console->out, "\n");
}

void console_warn(struct console *console, const char *format, ...)
{
    text_printf(&console->err, "%s: ", console->program);
    va_list arguments;
    va_start(arguments, format);
    add_line(&console->err, format, arguments);
    va_end(arguments);
}

void console_data(struct console *console, enum output_format format, json_t *value)
{
    char *text = format == OUTPUT_YAML ? yaml_write(value) : json_dumps(value, JSON_INDENT(4));
    text_add(&console->out, text);
    if (format != OUTPUT_YAML)
        console_blank_line(console);
    free(text);
    json_decref(value);
}

json_t *console_string(const char *text)
{
    if (!text)
        return json_null();
    char *safe = text_message(text, LONGEST_LINE);
    json_t *json = json_string(safe);
    free(safe);
    return json;
}

bool console_flush(struct console *console)
{
    bool ok = (fputs(text_string(&console->out), stdout) != EOF && fflush(stdout) != EOF) ||
              errno == EPIPE;
    if (!ok)
        console_warn(console, "cannot write the output: %s", strerror(errno));
    fputs(text_string(&console->err), stderr);
    text_free(&console->out);
    text_free(&console->err);
    return ok;
}
