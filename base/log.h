/* One line per message on standard error, from any thread. Control characters never get through. */
#ifndef MUSTER_BASE_LOG_H
#define MUSTER_BASE_LOG_H

#include <stdbool.h>

#include "base/memory.h"

enum log_level {
    LOG_LEVEL_DEBUG,
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARN,
    LOG_LEVEL_ERROR,
    LOG_LEVEL_OFF,
};

enum log_format {
    LOG_FORMAT_TEXT,
    LOG_FORMAT_JSON,
};

/* Call these two before any thread starts. The defaults are info and text. */
void log_set_level(enum log_level level);
void log_set_format(enum log_format format);

bool log_format_parse(const char *name, enum log_format *format);
bool log_level_parse(const char *name, enum log_level *level);

void log_at(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

/* What programs look for in a line. Each is a field in JSON; all but the first may be NULL. */
struct log_event {
    const char *type;
    const char *ns; /* with the name, it begins the message in text */
    const char *name;
    const char *kind;
    const char *cause;
};

/* One that is about no object. */
#define LOG_EVENT(its_type) (&(struct log_event){.type = (its_type)})

void log_event(enum log_level level, const struct log_event *event, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* At level info, even if that is not shown: for what someone has asked to see. */
void log_requested(const char *message);

#define log_debug(...) log_at(LOG_LEVEL_DEBUG, __VA_ARGS__)
#define log_info(...) log_at(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warn(...) log_at(LOG_LEVEL_WARN, __VA_ARGS__)
#define log_error(...) log_at(LOG_LEVEL_ERROR, __VA_ARGS__)

#endif
