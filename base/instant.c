#include "base/instant.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/text.h"

#define LONGEST_DURATION (3650 * DAY)

/* RFC 3339 has only the years 0 to 9999. */
#define START_OF_YEAR_0 (-719528 * DAY)
#define START_OF_YEAR_10000 (2932897 * DAY)

static const struct unit {
    const char *suffix;
    duration_t length;
} units[] = {{"d", DAY}, {"h", HOUR}, {"m", MINUTE}, {"s", SECOND}, {"ms", MILLISECOND}};

struct time_text instant_format(instant_t instant)
{
    struct time_text result = {{0}};
    int64_t fraction = (instant % SECOND + SECOND) % SECOND;
    time_t seconds = (time_t)((instant - fraction) / SECOND);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    size_t length = strftime(result.text, sizeof result.text, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(result.text + length, sizeof result.text - length, ".%06dZ", (int)fraction);
    return result;
}

/* Reads up to nine digits, so that the value fits. */
static bool read_number(const char **at, int64_t *value)
{
    const char *start = *at;
    for (*value = 0; isdigit((unsigned char)**at) && *at - start < 9; (*at)++)
        *value = *value * 10 + (**at - '0');
    return *at > start;
}

static bool skip(const char **at, char expected)
{
    if (**at != expected)
        return false;
    (*at)++;
    return true;
}

/* Reads ".123", if it is there, in millionths. */
static int64_t read_fraction(const char **at)
{
    int64_t fraction = 0;
    if (**at != '.' || !isdigit((unsigned char)(*at)[1]))
        return 0;
    (*at)++;
    for (int64_t worth = 100000; isdigit((unsigned char)**at); (*at)++, worth /= 10)
        fraction += (**at - '0') * worth;
    return fraction;
}

static bool read_offset(const char *at, duration_t *offset)
{
    int64_t hours = 0;
    int64_t minutes = 0;
    bool behind = *at == '-';
    if (!skip(&at, 'Z') && !((skip(&at, '+') || skip(&at, '-')) && read_number(&at, &hours) &&
                             skip(&at, ':') && read_number(&at, &minutes)))
        return false;
    *offset = (behind ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
    return *at == '\0' && hours < 24 && minutes < 60;
}

bool instant_parse(const char *text, instant_t *instant)
{
    struct tm parts = {0};
    const char *at = strptime(text, "%Y-%m-%dT%H:%M:%S", &parts);
    if (!at)
        return false;
    int64_t fraction = read_fraction(&at);
    duration_t offset;
    if (!read_offset(at, &offset))
        return false;
    int day = parts.tm_mday; /* timegm would turn 30 February into a day of March */
    instant_t parsed = timegm(&parts) * SECOND + fraction - offset;
    if (parts.tm_mday != day || parsed < START_OF_YEAR_0 || parsed >= START_OF_YEAR_10000)
        return false;
    *instant = parsed;
    return true;
}

struct time_text duration_format(duration_t duration)
{
    struct time_text result = {"0s"};
    const struct unit *unit = units;
    while (unit->length > MILLISECOND && duration < unit->length)
        unit++;
    if (duration < unit->length)
        return result;
    long long whole = duration / unit->length;
    long long rest = unit->length > SECOND ? duration % unit->length / unit[1].length : 0;
    if (rest)
        snprintf(result.text, sizeof result.text, "%lld%s%d%s", whole, unit->suffix, (int)rest,
                 unit[1].suffix);
    else
        snprintf(result.text, sizeof result.text, "%lld%s", whole, unit->suffix);
    return result;
}

static const struct unit *read_unit(const char **at)
{
    for (size_t i = COUNT_OF(units); i-- > 0;) {
        if (text_starts_with(*at, units[i].suffix)) {
            *at += strlen(units[i].suffix);
            return &units[i];
        }
    }
    return NULL;
}

static bool parse_units(const char *at, duration_t *duration)
{
    *duration = 0;
    do {
        int64_t whole;
        if (!read_number(&at, &whole))
            return false;
        int64_t fraction = read_fraction(&at);
        const struct unit *unit = read_unit(&at);
        if (!unit || whole > LONGEST_DURATION / unit->length || *duration > LONGEST_DURATION)
            return false;
        *duration += whole * unit->length + fraction * unit->length / 1000000;
    } while (*at);
    return true;
}

static bool parse_clock(const char *at, duration_t *duration)
{
    int64_t days = 0;
    int64_t hours;
    int64_t minutes;
    int64_t seconds;
    if (strchr(at, '-') && !(read_number(&at, &days) && skip(&at, '-')))
        return false;
    if (!(read_number(&at, &hours) && skip(&at, ':') && read_number(&at, &minutes) &&
          skip(&at, ':') && read_number(&at, &seconds)))
        return false;
    if (*at || minutes > 59 || seconds > 59 || days > LONGEST_DURATION / DAY)
        return false;
    *duration = days * DAY + hours * HOUR + minutes * MINUTE + seconds * SECOND;
    return true;
}

bool duration_parse(const char *text, duration_t *duration, struct error *error)
{
    bool parsed = strchr(text, ':') ? parse_clock(text, duration) : parse_units(text, duration);
    if (!parsed || *duration > LONGEST_DURATION)
        return FAIL(error, "\"%.40s\" is not a duration; write one like 90m, 1h30m, 2d or 01:30:00",
                    text);
    return true;
}
