/* Whole Kubernetes objects from a few words, such as {name: a, pods: 2, gpu: 4}. */
#ifndef MUSTER_TESTS_SCENARIOS_SHORTHAND_H
#define MUSTER_TESTS_SCENARIOS_SHORTHAND_H

#include "tests/scenarios/world/world.h"

/* The kind that a word such as "job" or "limit-range" stands for; KIND_COUNT if none. */
enum object_kind shorthand_kind(const char *word);

/* Creates the object, or edits the one with that name. False if the API server refuses it. */
bool shorthand_apply(struct world *world, enum object_kind kind, json_t *words,
                     struct error *error);

#endif
