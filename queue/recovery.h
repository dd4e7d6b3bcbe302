/* Between gangs and their stored records, and what to do where the records are missing or stale. */
#ifndef MUSTER_QUEUE_RECOVERY_H
#define MUSTER_QUEUE_RECOVERY_H

#include "queue/gang.h"

void recovery_load(struct engine *engine, struct gang_records *records);

/* NULL if none with this UID is still unclaimed. */
const struct gang_record *recovery_peek(const struct engine *engine, const char *uid);

/* Hands over the stored record with this UID, or returns NULL. */
struct gang_record *recovery_claim(struct engine *engine, const char *uid);

/* Ends the stored gang with this UID, so that a new one can have it. */
void recovery_close(struct engine *engine, const char *uid, enum outcome outcome);

/* Once every list is complete: a record that nobody has claimed is of a workload that has gone. */
void recovery_close_unclaimed(struct engine *engine);

/* On a gang's first step: books its stored slots again. */
void recovery_rebook(struct engine *engine, struct gang *gang);

/* On the first step of a gang that has no record. */
void recovery_read_stamps(struct engine *engine, struct gang *gang);

/* Admits a queued gang on the word of its stamps and pods, if they show that it is running. */
void recovery_adopt(struct engine *engine, struct gang *gang);

void recovery_save(struct engine *engine, struct gang *gang);
void recovery_save_ending(struct engine *engine, const struct gang *gang);

#endif
