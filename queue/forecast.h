/* When gangs should start and end, found by running the engine forward. */
#ifndef MUSTER_QUEUE_FORECAST_H
#define MUSTER_QUEUE_FORECAST_H

#include "queue/engine.h"

struct estimate {
    char *uid;
    instant_t start; /* 0 if it is unknown */
    instant_t end;
    char *note; /* if the start is unknown: why, and whose run time is missing; may be NULL */
};

struct estimates {
    ARRAY_FIELDS(struct estimate);
};

/* False if no gang waits, so that a forecast would say nothing. */
bool engine_has_waiting_gangs(const struct engine *engine);

/*
 * Supposes that nothing more arrives, and that every gang ends when it said. Covers the first
 * `depth` Waiting gangs of each line, as far as a few seconds of work reach. THE ENGINE IS USED UP:
 * afterwards it can only be destroyed, so the daemon calls this in a forked child.
 */
struct estimates engine_forecast(struct engine *engine, instant_t now, size_t depth);

/* Replaces all earlier estimates in the reports. Takes the contents. */
void engine_put_estimates(struct engine *engine, struct estimates *estimates);

void estimates_free(struct estimates *estimates);

#endif
