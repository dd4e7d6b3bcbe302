/* The two halves of engine_survey. */
#ifndef MUSTER_QUEUE_SURVEY_PARTS_H
#define MUSTER_QUEUE_SURVEY_PARTS_H

#include "queue/state.h"
#include "queue/survey.h"

/* Adds the nodes, the pools and the totals to an empty survey. */
void survey_add_nodes(const struct engine *engine, struct survey *survey);

/* Adds the teams, in no order. */
void survey_add_teams(struct engine *engine, instant_t now, struct survey *survey);

#endif
