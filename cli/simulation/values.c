#include "cli/simulation/values.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "base/text.h"
#include "cli/simulation/trace.h"

#define DIGITS "0123456789"
#define LONGEST_SECONDS (3650.0 * 86400)

/* No trace spans 31 years, so a count of seconds between these two is a date: 2001 to 2128. */
#define FIRST_UNIX_SECOND 1e9
#define LAST_UNIX_SECOND 5e9

static bool looks_numeric(const char *text)
{
    return !text[strspn(text, DIGITS ".,+-eE")];
}

bool value_may_be_grouped(const char *text, char mark)
{
    size_t leading = strspn(text, DIGITS);
    return leading >= 1 && leading <= 3 && text[0] != '0' && text[leading] == mark &&
           strspn(text + leading + 1, DIGITS) == 3 && !text[leading + 4];
}

bool value_number(const char *text, double *number, struct error *error)
{
    char plain[64];
    bool fits = snprintf(plain, sizeof plain, "%s", text) < (int)sizeof plain;
    char *comma = strchr(plain, ',');
    if (comma)
        *comma = '.';
    char *end;
    *number = strtod(plain, &end);
    if (fits && looks_numeric(text) && end > plain && !*end && !value_may_be_grouped(text, ','))
        return true;
    return FAIL(error, "\"%.40s\" is not a plain number; write one like 1500, with no %s", text,
                strpbrk(text, ",.' ") ? "thousands separator" : "unit");
}

bool value_whole(const char *text, int64_t least, int64_t most, int64_t *whole, struct error *error)
{
    double number;
    if (!value_number(text, &number, error))
        return false;
    if (number != floor(number) || number < (double)least || number > (double)most)
        return FAIL(error, "\"%.40s\" is not a whole number from %lld to %lld", text,
                    (long long)least, (long long)most);
    *whole = (int64_t)number;
    return true;
}

bool value_duration(const char *text, duration_t *duration, struct error *error)
{
    if (!looks_numeric(text))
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
    if (!looks_numeric(text))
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
