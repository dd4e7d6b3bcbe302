/* A trace's cells, besides numbers. Each error quotes the value and says what would be valid. */
#ifndef MUSTER_CLI_SIMULATION_VALUES_H
#define MUSTER_CLI_SIMULATION_VALUES_H

#include "base/instant.h"
#include "cli/values.h"

/* Seconds, or a duration such as 90m or 01:30:00. */
bool value_duration(const char *text, duration_t *duration, struct error *error);

/* Seconds since the trace began, Unix time, or a date and time (UTC unless it says otherwise). */
bool value_instant(const char *text, instant_t *instant, struct error *error);

/* true, yes, 1 or their opposites, in any case. */
bool value_truth(const char *text, bool *truth, struct error *error);

#endif
