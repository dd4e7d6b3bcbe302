/*
 * Work done in a forked child, on its copy-on-write copy of our memory, while the loop goes on.
 *
 * The child has only the thread that forked it, and no descriptor but its pipe and standard error.
 * So the work may compute and allocate, but must not log, or use the database or the network.
 */
#ifndef MUSTER_CONTROLLER_FORKED_TASK_H
#define MUSTER_CONTROLLER_FORKED_TASK_H

#include <event2/event.h>

#include "base/instant.h"

struct forked_task;

/* Runs in the child. What it returns is the result. */
typedef char *forked_work_fn(void *context);

/* `wake` is activated once the task is over. The child is killed if it takes longer than `limit`.
 */
struct forked_task *forked_task_start(forked_work_fn *work, void *context, duration_t limit,
                                      struct event *wake, struct error *error);

bool forked_task_is_over(const struct forked_task *task);

/* Once it is over. Borrowed; NULL if the child did not finish. */
const char *forked_task_result(const struct forked_task *task, struct error *error);

/* Once it is over: the processor time that the child used. */
duration_t forked_task_cost(const struct forked_task *task);

/* Kills a child that still runs. Accepts NULL. */
void forked_task_destroy(struct forked_task *task);

#endif
