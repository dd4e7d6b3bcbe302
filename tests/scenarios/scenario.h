/* The scenarios in tests/scenarios/cases/ and docs/scheduling.md, found from the top of the tree.
 */
#ifndef MUSTER_TESTS_SCENARIOS_SCENARIO_H
#define MUSTER_TESTS_SCENARIOS_SCENARIO_H

#include "tests/scenarios/world/world.h"

/* A world with the scenario's configuration, and its steps played there. */
struct world *scenario_create_world(json_t *scenario);
void scenario_play(struct world *world, json_t *scenario);

/*
 * Runs `test` as one cmocka test for each scenario whose "FILE: NAME" contains `filter`, and that
 * has the key `flag`. Either may be NULL. The test's state is the scenario. Returns an exit status.
 */
int scenarios_run(void (*test)(void **state), const char *filter, const char *flag);

#endif
