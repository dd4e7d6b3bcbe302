/*
 * A scheduler extender on loopback and the test bed's loop. It shares no code with musterd's
 * caller.
 *
 * The extender is configured twice. Under /names it is sent node names for pods that ask for a
 * SEAT, and refuses those that start with "dusty". Under /nodes it is sent whole Nodes for pods
 * that ask for a DESK, and gives each the score in its label `score`. A pod's annotation
 * `testbed/extender` makes it `hang` or `babble`.
 */
#ifndef MUSTER_TESTS_CLUSTER_EXTENDER_H
#define MUSTER_TESTS_CLUSTER_EXTENDER_H

#include <jansson.h>
#include <stdbool.h>

#define SEAT "example.com/seat"
#define DESK "example.com/desk"

/* Before the test bed starts: takes a port, and writes the scheduler's configuration to `path`. */
void extender_prepare(const char *path);

/* For one test. The second drops the calls that hang. */
void extender_open(void);
void extender_close(void);

/* From now on it answers every pod properly. */
void extender_recover(void);

/* An array of the calls so far, each {path, by: "musterd" or "scheduler", arguments}. */
const json_t *extender_calls(void);

#endif
