/* Points and spans of time, in microseconds, and their text forms. Nothing here reads a clock. */
#ifndef MUSTER_BASE_INSTANT_H
#define MUSTER_BASE_INSTANT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

typedef int64_t instant_t; /* since the Unix epoch; 0 means "not set" */
typedef int64_t duration_t;

#define INSTANT_NEVER INT64_MAX
#define MILLISECOND INT64_C(1000)
#define SECOND (1000 * MILLISECOND)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* Returned by value, so that it can be used inside a printf argument list. */
struct time_text {
    char text[40];
};

/* RFC 3339 in UTC with microseconds: 2026-01-31T09:30:00.000000Z. */
struct time_text instant_format(instant_t instant);

/* RFC 3339 with any fraction and offset. */
bool instant_parse(const char *text, instant_t *instant);

/* The two largest units: 500ms, 45s, 12m5s, 3h20m, 2d4h. */
struct time_text duration_format(duration_t duration);

/* 90m, 1h30m, 1.5h, 2d, 250ms, or Slurm's [days-]hours:minutes:seconds. At most ten years. */
bool duration_parse(const char *text, duration_t *duration, struct error *error);

#endif
