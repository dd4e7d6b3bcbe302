#include "base/clock.h"

#include <time.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

instant_t clock_now(void)
{
    return read_clock(CLOCK_REALTIME);
}

duration_t clock_monotonic(void)
{
    return read_clock(CLOCK_BOOTTIME);
}

struct timeval clock_timeval(duration_t duration)
{
    duration = MAX_OF(duration, 0);
    return (struct timeval){.tv_sec = duration / SECOND, .tv_usec = duration % SECOND};
}
