/* --since and --until. */
#ifndef MUSTER_CLI_PERIOD_H
#define MUSTER_CLI_PERIOD_H

#include "base/instant.h"
#include "cli/arguments.h"

extern const struct flag since_flag;
extern const struct flag until_flag;

struct span {
    instant_t since; /* 0 if it is not given, as is the next */
    instant_t until; /* the first instant after it: a date includes its whole day, in UTC */
};

bool span_read(const struct arguments *arguments, instant_t now, struct span *span,
               struct error *error);

#endif
