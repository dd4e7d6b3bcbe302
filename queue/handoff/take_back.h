/* Undoing an admission. The gang keeps its place in line. */
#ifndef MUSTER_QUEUE_HANDOFF_TAKE_BACK_H
#define MUSTER_QUEUE_HANDOFF_TAKE_BACK_H

#include "queue/gang.h"

/* Frees its slots and has it suspended or evicted, with back-off if it failed. Takes the message.
 */
void take_back(struct engine *engine, struct gang *gang, enum setback setback, char *message);

/* Frees its slots and puts it straight back in line: nothing of it has been released. */
void withdraw(struct engine *engine, struct gang *gang);

/* For a gang that is not yet resumed: withdraws it, and returns false, unless its plan still holds.
 */
bool keep_or_withdraw(struct engine *engine, struct gang *gang);

/* Puts a stopping gang back in line, once it is suspended and its pods are gone. */
void requeue_if_stopped(struct engine *engine, struct gang *gang);

#endif
