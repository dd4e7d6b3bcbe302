/* The step language of scenarios and random runs, which README.md describes. */
#ifndef MUSTER_TESTS_SCENARIOS_STEPS_H
#define MUSTER_TESTS_SCENARIOS_STEPS_H

#include "tests/scenarios/world/world.h"

struct play {
    struct world *world;
    struct engine_counters marked; /* what `counters` counts from */
    struct engine_counters marked_before;
};

/* Does each of the step's keys in turn. Nothing reacts in between, except under an expectation. */
void play_step(struct play *play, json_t *step);

/* The expectations. */
void play_expect_gangs(struct play *play, json_t *expected);
void play_expect_counters(struct play *play, json_t *expected);
void play_expect_totals(struct play *play, json_t *expected);
void play_expect_policy(struct play *play, json_t *expected);
void play_expect_order(struct play *play, json_t *expected);

/* Fails unless the value is a map with no keys but these, which end with NULL. */
void play_allow_keys(struct world *world, json_t *map, const char *const *keys);

/* The place of the name among `count` names, where it must be. */
size_t play_choose(struct world *world, const char *name, const char *const *names, size_t count);

duration_t play_duration(struct world *world, const json_t *value);

#endif
