/* Muster's promises, checked in every scenario and random run. A broken one fails the test. */
#ifndef MUSTER_TESTS_SCENARIOS_WORLD_INVARIANTS_H
#define MUSTER_TESTS_SCENARIOS_WORLD_INVARIANTS_H

#include "tests/scenarios/world/world.h"

/* After a step's commit, when `effects->saves` holds the records that were replaced. */
void check_step(struct world *world, const struct effects *effects);
void check_ending(struct world *world, const struct gang_ending *ending);

/* Parts of check_step. `before` is the old record of a gang that grows, and NULL for a new one. */
void check_order(struct world *world, const struct gang_record *record);
void check_terms(struct world *world, const struct gang_record *record,
                 const struct gang_record *before);
void check_evictions(struct world *world, const struct effects *effects);

/* The text, which may be NULL, is for this namespace. It must name no Job of another. */
void check_discretion(struct world *world, const char *ns, const char *text);

/* After a write has taken effect. */
void check_applied_write(struct world *world, const struct write *write);

/* When Muster has seen everything and has nothing left to do. */
void check_at_rest(struct world *world);

#endif
