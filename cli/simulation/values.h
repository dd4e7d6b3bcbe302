/* The values in a trace's cells. Each error quotes the value and says what would be valid. */
#ifndef MUSTER_CLI_SIMULATION_VALUES_H
#define MUSTER_CLI_SIMULATION_VALUES_H

#include "base/instant.h"

/* With a decimal point or comma. 1,234 is refused: it could mean either of two numbers. */
bool value_number(const char *text, double *number, struct error *error);

/* Whether the mark stands once, where it could as well set off the thousands. */
bool value_may_be_grouped(const char *text, char mark);

bool value_whole(const char *text, int64_t least, int64_t most, int64_t *whole,
                 struct error *error);

/* Seconds, or a duration such as 90m or 01:30:00. */
bool value_duration(const char *text, duration_t *duration, struct error *error);

/* Seconds since the trace began, Unix time, or a date and time (UTC unless it says otherwise). */
bool value_instant(const char *text, instant_t *instant, struct error *error);

/* true, yes, 1 or their opposites, in any case. */
bool value_truth(const char *text, bool *truth, struct error *error);

#endif
