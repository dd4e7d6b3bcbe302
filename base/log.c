#include "base/log.h"

#include <jansson.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"

enum {
    LONGEST_LINE = 2000
};

static const char *const level_names[] = {"debug", "info", "warn", "error", "off"};
static enum log_level threshold = LOG_LEVEL_INFO;
static enum log_format line_format = LOG_FORMAT_TEXT;

void log_set_level(enum log_level level)
{
    threshold = level;
}

bool log_level_parse(const char *name, enum log_level *level)
{
    for (size_t i = 0; i < COUNT_OF(level_names); i++) {
        if (text_equal(name, level_names[i])) {
            *level = (enum log_level)i;
            return true;
        }
    }
    return false;
}

void log_set_format(enum log_format format)
{
    line_format = format;
}

bool log_format_parse(const char *name, enum log_format *format)
{
    *format = text_equal(name, "json") ? LOG_FORMAT_JSON : LOG_FORMAT_TEXT;
    return *format == LOG_FORMAT_JSON || text_equal(name, "text");
}

static void add_field(json_t *line, const char *key, const char *value)
{
    if (!value)
        return;
    char *safe = text_message(value, LONGEST_LINE);
    json_object_set_new(line, key, json_string(safe));
    free(safe);
}

static void print_json(enum log_level level, const struct log_event *event, const char *message)
{
    json_t *line = json_object();
    add_field(line, "time", instant_format(clock_now()).text);
    add_field(line, "level", level_names[level]);
    add_field(line, "event", event->type);
    add_field(line, "namespace", event->ns);
    add_field(line, "name", event->name);
    add_field(line, "kind", event->kind);
    add_field(line, "cause", event->cause);
    add_field(line, "message", message);
    char *encoded = json_dumps(line, JSON_COMPACT);
    if (encoded)
        fprintf(stderr, "%s\n", encoded);
    free(encoded);
    json_decref(line);
}

static void print_text(enum log_level level, const struct log_event *event, const char *message)
{
    char *whole = event->ns && event->name ? xasprintf("%s/%s: %s", event->ns, event->name, message)
                                           : xstrdup(message);
    char *line = text_message(whole, LONGEST_LINE);
    fprintf(stderr, "%s %-5s %s\n", instant_format(clock_now()).text, level_names[level], line);
    free(line);
    free(whole);
}

static void print_line(enum log_level level, const struct log_event *event, const char *message)
{
    if (line_format == LOG_FORMAT_JSON)
        print_json(level, event, message);
    else
        print_text(level, event, message);
}

void log_requested(const char *message)
{
    print_line(LOG_LEVEL_INFO, &(struct log_event){0}, message);
}

PRINTF_LIKE(3, 0)
static void print_if_shown(enum log_level level, const struct log_event *event, const char *format,
                           va_list arguments)
{
    if (level < threshold)
        return;
    struct text text = {0};
    text_vprintf(&text, format, arguments);
    print_line(level, event, text_string(&text));
    text_free(&text);
}

void log_at(enum log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_if_shown(level, &(struct log_event){0}, format, arguments);
    va_end(arguments);
}

void log_event(enum log_level level, const struct log_event *event, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_if_shown(level, event, format, arguments);
    va_end(arguments);
}
