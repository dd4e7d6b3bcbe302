/* An engine that is told what the scheduler knows, and whose verdicts are held against it. */
#ifndef MUSTER_TESTS_CLUSTER_DIFFERENTIAL_WITNESS_H
#define MUSTER_TESTS_CLUSTER_DIFFERENTIAL_WITNESS_H

#include <jansson.h>

#include "queue/objects/scheduler_config.h"
#include "queue/what_if.h"

/* What a witness is made to overlook, to show that the test would notice. */
struct blind_spot {
    const char *name;
    enum plugin plugin; /* switched off in its copy of the scheduler's configuration */
    bool nominations;
};

struct witness {
    struct blind_spot blind_spot;
    struct engine *engine;
    struct node_verdicts verdicts; /* on the latest pod */
    unsigned disagreements;
};

/* Begins with an empty cluster. */
void witness_reset(struct witness *witness, const char *scheduler_config);
void witness_free(struct witness *witness);

void witness_tell(struct witness *witness, const json_t *objects);

/* Sets the verdicts on a Job's only pod. Fails the test if the gang search says otherwise. */
void witness_ask(struct witness *witness, const json_t *job);

/* Whether the verdicts explain what the scheduler did. Either node may be NULL, for none. */
bool witness_agrees(const struct witness *witness, const char *nominated, const char *landed);

#endif
