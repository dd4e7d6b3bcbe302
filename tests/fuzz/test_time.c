/* Durations and instants read back from how they are shown. */
#include "base/instant.h"
#include "tests/fuzz/fuzz.h"

static void check_duration(const char *text)
{
    duration_t duration;
    duration_t shown;
    struct error error = {""};
    if (!fuzz_explained(duration_parse(text, &duration, &error), &error))
        return;
    HOLDS(duration >= 0 && duration <= 3650 * DAY);
    HOLDS(duration_parse(duration_format(duration).text, &shown, &error));
    HOLDS(shown <= duration && duration - shown <= MAX_OF(duration / 2, MILLISECOND));
}

static void check_instant(const char *text)
{
    instant_t instant;
    instant_t again;
    if (!instant_parse(text, &instant))
        return;
    HOLDS(instant_parse(instant_format(instant).text, &again));
    HOLDS(again == instant);
}

int fuzz_one(const char *bytes, size_t length)
{
    char *text = xstrndup(bytes, length);
    check_duration(text);
    check_instant(text);
    free(text);
    return 0;
}
