/* Keeps the engine's estimates fresh. Each forecast runs in a forked child, and delays no pass. */
#ifndef MUSTER_CONTROLLER_FORECASTER_H
#define MUSTER_CONTROLLER_FORECASTER_H

#include <event2/event.h>

#include "queue/forecast.h"

struct forecaster;

/* It activates `wake` whenever it wants to be poked. */
struct forecaster *forecaster_create(struct engine *engine, struct event *wake);

/* Accepts NULL. */
void forecaster_destroy(struct forecaster *forecaster);

/* Call it after each engine step, unless the engine is paused. It may put estimates. */
void forecaster_poke(struct forecaster *forecaster);

/* Its first forecast is in, or is overdue. Reports made before that would lose their estimates. */
bool forecaster_is_warm(const struct forecaster *forecaster);

/*
 * Gives each of `fresh` its time in `shown` if it has hardly moved, so that a status is not written
 * for nothing. True if some difference is left. It sorts `fresh`, as `shown` once was.
 */
bool estimates_steady(struct estimates *fresh, const struct estimates *shown, instant_t now);

#endif
