/* libevent's timers in our unit of time. */
#ifndef MUSTER_KUBE_TIMER_H
#define MUSTER_KUBE_TIMER_H

#include <event2/event.h>

#include "base/clock.h"

/* Replaces any earlier time. */
static inline void timer_arm(struct event *timer, duration_t delay)
{
    struct timeval time = clock_timeval(delay);
    evtimer_add(timer, &time);
}

#endif
