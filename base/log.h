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

/* Call before any thread starts. The default is info. */
void log_set_level(enum log_level level);
bool log_level_parse(const char *name, enum log_level *level);

void log_at(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

/* At level info, even if that is not shown: for what someone has asked to see. */
void log_requested(const char *message);

#define log_debug(...) log_at(LOG_LEVEL_DEBUG, __VA_ARGS__)
#define log_info(...) log_at(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warn(...) log_at(LOG_LEVEL_WARN, __VA_ARGS__)
#define log_error(...) log_at(LOG_LEVEL_ERROR, __VA_ARGS__)

#endif
