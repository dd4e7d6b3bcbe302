/* The machine's clocks. The engine never includes this: it is told the time. */
#ifndef MUSTER_BASE_CLOCK_H
#define MUSTER_BASE_CLOCK_H

#include <sys/time.h>

#include "base/instant.h"

instant_t clock_now(void);

/* Since some fixed point; never set, and it runs on while the machine sleeps. For time-outs. */
duration_t clock_monotonic(void);

/* For libevent's timers. A negative duration is zero. */
struct timeval clock_timeval(duration_t duration);

#endif
