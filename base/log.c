#include "base/log.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"

enum {
    LONGEST_LINE = 2000
};

static const char *const level_names[] = {"debug", "info", "warn", "error", "off"};
static enum log_level threshold = LOG_LEVEL_INFO;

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

static void print_line(enum log_level level, const char *message)
{
    char *line = text_message(message, LONGEST_LINE);
    fprintf(stderr, "%s %-5s %s\n", instant_format(clock_now()).text, level_names[level], line);
    free(line);
}

void log_requested(const char *message)
{
    print_line(LOG_LEVEL_INFO, message);
}

void log_at(enum log_level level, const char *format, ...)
{
    if (level < threshold)
        return;
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    print_line(level, text_string(&text));
    text_free(&text);
}
