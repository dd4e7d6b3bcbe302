/* How often the publishers may write, and what they do when a write fails. Times are monotonic. */
#ifndef MUSTER_CONTROLLER_PUBLISH_PACING_H
#define MUSTER_CONTROLLER_PUBLISH_PACING_H

#include "kube/client.h"

#define SETTLE_TIME (300 * MILLISECOND) /* lets a burst of changes share one write */
#define LONGEST_BACK_OFF (30 * SECOND)

struct write_budget {
    duration_t spacing; /* between writes, once a short burst is used up */
    duration_t next_write_at;
    struct write_budget *whole; /* of which this is a share, or NULL */
};

struct write_budget write_budget_whole(void);

/*
 * A quarter of it. A share waits only for itself, and what it spends delays those who wait for the
 * whole, so neither can starve the other.
 */
struct write_budget write_budget_share(struct write_budget *whole);

void write_budget_spend(struct write_budget *budget);

/* The pause after a failure, given the one before it or 0. */
duration_t longer_back_off(duration_t back_off);

/* Whether a creation was refused because its namespace is gone or going. */
bool namespace_is_ending(const struct kube_response *response);

/* INSTANT_NEVER stops the timer. */
void timer_set_for(struct event *timer, duration_t due);

#endif
