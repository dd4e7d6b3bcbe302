#include "cli/simulation/values.h"

#include <math.h>
#include <strings.h>

#include "base/text.h"
#include "cli/simulation/trace.h"

#define LONGEST_SECONDS (3650.0 * 86400)

/* No trace spans 31 years, so a count of seconds between these two is a date: 2001 to 2128. */
#define FIRST_UNIX_SECOND 1e9
#define LAST_UNIX_SECOND 5e9

bool value_duration(const char *text, duration_t *duration, struct error *error)
{
    if (!value_looks_numeric(text))
        return duration_parse(text, duration, error) ||
               FAIL(error, "\"%.40s\" is not a duration; write one like 5400, 90m or 01:30:00",
                    text);
    double seconds;
    if (!value_number(text, &seconds, error))
        return false;
    if (seconds < 0 || seconds > LONGEST_SECONDS)
        return FAIL(error, "%.40s seconds is %s", text,
                    seconds < 0 ? "negative" : "over ten years");
    *duration = llround(seconds * (double)SECOND);
    return true;
}

/* Slurm and spreadsheets leave out the zone, and some the T. */
static bool read_date(const char *text, instant_t *instant, struct error *error)
{
    char *zoned = xasprintf("%sZ", text);
    char *space = strchr(zoned, ' ');
    if (space)
        *space = 'T';
    bool ok = instant_parse(zoned, instant);
    zoned[strlen(text)] = '\0';
    ok = (ok || instant_parse(zoned, instant)) && *instant >= DAY;
    free(zoned);
    return ok ||
           FAIL(error, "\"%.40s\" is not a time; write one like 5400 or 2024-03-01T09:30:00", text);
}

bool value_instant(const char *text, instant_t *instant, struct error *error)
{
    if (!value_looks_numeric(text))
        return read_date(text, instant, error);
    double seconds;
    if (!value_number(text, &seconds, error))
        return false;
    if (seconds < 0 || seconds > LAST_UNIX_SECOND)
        return FAIL(error, "%.40s is %s", text,
                    seconds < 0 ? "negative" : "too large for a time in seconds");
    *instant = llround(seconds * (double)SECOND) + (seconds < FIRST_UNIX_SECOND ? TRACE_ORIGIN : 0);
    return true;
}

bool value_truth(const char *text, bool *truth, struct error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *truth = i % 2 == 1;
            return true;
        }
    }
    return FAIL(error, "\"%.40s\" is neither true nor false", text);
}
