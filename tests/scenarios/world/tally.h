/*
 * What is in use as far as Muster can know: the objects it has been told of, and the slots in its
 * saved records. Counted afresh on each call, without the engine.
 */
#ifndef MUSTER_TESTS_SCENARIOS_WORLD_TALLY_H
#define MUSTER_TESTS_SCENARIOS_WORLD_TALLY_H

#include "tests/scenarios/world/model.h"
#include "tests/scenarios/world/world.h"

/* A terminating pod may still fill its slot, or be charged beside it: both are safe. */
enum tally_mode {
    TALLY_LEAST,
    TALLY_MOST,
    TALLY_WITHOUT_QUEUED_WORK, /* as if every Job had ended */
};

/* The record's Job as Muster has seen it, or NULL. */
const json_t *tally_job(const struct world *world, const struct gang_record *record);

/* The namespace's JobQueue likewise. */
const json_t *tally_queue(const struct world *world, const char *ns);

bool tally_has_maintenance(const struct world *world);
bool record_has_slots(const struct gang_record *record);

/* A new pod as the Job's template would give it, with defaults; NULL if it would be refused. */
json_t *tally_expected_pod(struct world *world, const json_t *job);

/* What the gang's slots are charged as: a resumed Job's newest gated pod, else the expected one. */
const json_t *tally_slot_pod(struct world *world, const char *job_uid);

/* The value of the class that ranks it. */
int64_t tally_priority(const struct world *world, const json_t *job);

/* How many pods the Job still wants at once. */
int64_t tally_members(struct world *world, const json_t *job);

/* With how many of them it can start. */
int64_t tally_minimum(struct world *world, const json_t *job);

/* The record's slots on this node; on any if it is NULL. */
int64_t tally_slots(const struct gang_record *record, const char *node);

/* Those of them that no pod is bound to; for NULL, those for which no pod exists. */
int64_t tally_empty_slots(struct world *world, const struct gang_record *record, const char *node,
                          enum tally_mode mode);

struct load tally_node(struct world *world, const char *node, enum tally_mode mode);

/* The same for one namespace, or for all if it is NULL. */
struct load tally_share(struct world *world, const char *ns, const char *node,
                        enum tally_mode mode);

/* False, with the reason, if `more` such pods would take one of the quotas over its limit. */
bool tally_quotas_allow(struct world *world, const json_t *pod, int64_t more, enum tally_mode mode,
                        struct error *error);

/* Whether a Job without pods or slots has the nodes and the quota to start. */
bool tally_job_fits(struct world *world, const json_t *job, enum tally_mode mode);

/* Those of the QueueConfig, as Muster has seen it; may be NULL. */
json_t *tally_node_groups(const struct world *world);

#endif
