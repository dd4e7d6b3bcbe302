/* What would fit once the leaving pods have left, and perhaps once some run times are over. */
#ifndef MUSTER_TESTS_SCENARIOS_WORLD_PROSPECT_H
#define MUSTER_TESTS_SCENARIOS_WORLD_PROSPECT_H

#include "tests/scenarios/world/tally.h"

struct prospect {
    instant_t at; /* gangs that said they would end by then are gone; 0 keeps all */
    const struct gang_record *without; /* one that is supposed not to be there, or NULL */
    const struct gang_record *with;    /* an old record whose slots are back, or NULL */
};

/* Only the nodes count, not the quotas. */
bool prospect_fits(struct world *world, const json_t *job, struct prospect prospect);

/* When the Job would first have nodes, going by the run times; or INSTANT_NEVER. */
instant_t prospect_earliest(struct world *world, const json_t *job,
                            const struct gang_record *without);

/*
 * Whether nodes and run times are all that a waiting Job must reckon with: no quota, terms,
 * maintenance, sidecar or hand-off in doubt, and no other namespace's gang in line that was not
 * evicted in this step. Only then is a prospect exact, and not just hopeful.
 */
bool prospect_is_exact(struct world *world, const json_t *job);

#endif
