/* Collects the start estimates that users would have seen, to hold them against what happened. */
#ifndef MUSTER_CLI_SIMULATION_PROMISES_H
#define MUSTER_CLI_SIMULATION_PROMISES_H

#include "cli/simulation/replay.h"

/* Adds one for each of the first gangs of every line. Call it after a step. */
bool promises_collect(struct promises *promises, struct engine *engine, instant_t now,
                      struct error *error);

/* Fills in when each job did start. */
void promises_settle(struct replay *replay);

#endif
