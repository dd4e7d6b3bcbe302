/* Muster's side of the differential test: its verdicts, those of blinded engines, and the score. */
#ifndef MUSTER_TESTS_CLUSTER_DIFFERENTIAL_JURY_H
#define MUSTER_TESTS_CLUSTER_DIFFERENTIAL_JURY_H

#include <jansson.h>
#include <stdint.h>

#include "base/array.h"

#define SCHEDULER_CONFIG "tests/cluster/differential/scheduler.yaml"

struct jury;

/* `switched_off` names a rule that Muster itself is to overlook, or is NULL or empty. */
struct jury *jury_create(uint64_t seed, const char *switched_off, bool has_devices);
void jury_destroy(struct jury *jury);

/* The API paths of all that the engine is fed. The caller frees them. */
struct strings jury_feed_paths(void);

void jury_forget_cluster(struct jury *jury);
void jury_tell(struct jury *jury, const json_t *objects);

/* Judges a Job's only pod. Returns the node to nominate it for, or NULL if it fits none. */
const char *jury_ask(struct jury *jury, const json_t *job);

/* Scores that pod's verdicts, and says whether Muster's was right. `landed` is NULL for no node. */
bool jury_hear(struct jury *jury, const char *landed);

void jury_print_verdicts(const struct jury *jury);

void jury_print_counts(const struct jury *jury);

/* Whether none of those counts is zero, so that every rule has been put to the test. */
bool jury_has_seen_all(const struct jury *jury);

#endif
