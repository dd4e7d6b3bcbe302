#include "cli/period.h"

#include <time.h>

#include "kube/records.h"

const struct flag since_flag = {"since", "WHEN",
                                "from 2026-01-31, 7d ago, or the start of this month",
                                .choices = CHOICES("day", "week", "month", "quarter")};
const struct flag until_flag = {"until", "WHEN", .summary = "up to then; a date includes its day"};

static instant_t quarter_start(instant_t now)
{
    time_t seconds = (time_t)(now / SECOND);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    parts = (struct tm){.tm_year = parts.tm_year, .tm_mon = parts.tm_mon / 3 * 3, .tm_mday = 1};
    return timegm(&parts) * SECOND;
}

static bool read_period(const char *text, instant_t now, instant_t *start)
{
    for (enum period period = PERIOD_DAY; period <= PERIOD_MONTH; period++) {
        *start = period_start(period, now);
        if (text_equal(text, period_name(period)))
            return true;
    }
    *start = quarter_start(now);
    return text_equal(text, "quarter");
}

static bool read_instant(const struct arguments *arguments, const struct flag *flag, instant_t now,
                         instant_t *instant, struct error *error)
{
    const char *text = arguments_value(arguments, flag);
    int32_t day;
    duration_t ago;
    if (!text)
        *instant = 0;
    else if (day_parse(text, &day))
        *instant = (day + (flag == &until_flag)) * DAY;
    else if (duration_parse(text, &ago, error))
        *instant = now - ago;
    else if (!instant_parse(text, instant) && !read_period(text, now, instant))
        return FAIL(error,
                    "--%s: \"%.40s\" is not a date (2026-01-31), a time ago (7d), or day, week, "
                    "month or quarter",
                    flag->name, text);
    return true;
}

bool span_read(const struct arguments *arguments, instant_t now, struct span *span,
               struct error *error)
{
    return read_instant(arguments, &since_flag, now, &span->since, error) &&
           read_instant(arguments, &until_flag, now, &span->until, error) &&
           (!span->until || span->since < span->until ||
            FAIL(error, "--until must be later than --since"));
}
