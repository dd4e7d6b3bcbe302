/* Carries out the engine's effects, and keeps the rule that a commit comes before its writes. */
#ifndef MUSTER_CONTROLLER_EXECUTOR_H
#define MUSTER_CONTROLLER_EXECUTOR_H

#include "controller/decisions.h"
#include "kube/client.h"
#include "queue/engine.h"
#include "storage/store.h"

/* Fill in the first four. It must outlive the client, which answers every write that it was given.
 */
struct executor {
    struct engine *engine;
    struct store *store; /* NULL while the disk has trouble; effects are then dropped */
    struct kube_client *client;
    struct event *wake; /* activated when a write has finished */

    instant_t commit_at;               /* when executor_run must next be called, or 0 */
    uint64_t writes[WRITE_FAILED + 1]; /* by result */
    uint64_t commits;
    struct decisions decisions;
};

/* engine_step, timed for the metrics. */
struct effects executor_step(struct executor *executor, instant_t now);

/* Frees the effects. A failure is the database's; their writes are then reported as failed. */
bool executor_run(struct executor *executor, struct effects *effects, instant_t now,
                  struct error *error);

#endif
