/*
 * The writes that would make a gang's workload and pods match what has been decided. They follow
 * from the state alone, so a lost write, a lost reply and a restart all mend themselves.
 */
#ifndef MUSTER_QUEUE_HANDOFF_WRITES_H
#define MUSTER_QUEUE_HANDOFF_WRITES_H

#include "queue/gang.h"

void writes_send_due(struct engine *engine, struct gang *gang);

/* Takes out of this step's effects the writes that would start the gang, or shrink it. */
void writes_retract(struct engine *engine, struct gang *gang);

/* Asks why the workload's pods are missing. */
void writes_inquire(struct engine *engine, struct gang *gang);

/* Takes the message, which may be NULL. */
void writes_notify(struct engine *engine, struct gang *gang, enum notice_kind kind, char *message);

void writes_finished(struct engine *engine, const struct write *write, enum write_result result,
                     const char *message);

/* Whether the slot's pod has yet to be seen with the nomination that it should have. */
bool writes_owe_nomination(const struct engine *engine, const struct slot *slot);

#endif
