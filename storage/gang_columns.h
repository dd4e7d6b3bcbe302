/* The columns that the queue and the history have in common. */
#ifndef MUSTER_STORAGE_GANG_COLUMNS_H
#define MUSTER_STORAGE_GANG_COLUMNS_H

#include "queue/record.h"
#include "storage/sql.h"

#define GANG_COLUMNS                                                                               \
    "uid, namespace, name, kind, submitter, priority, submitted, admitted, evictions, setback, "   \
    "setback_message"
#define GANG_VALUES "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"

void bind_gang(struct query *query, const struct gang_record *record);
void read_gang(struct query *query, struct gang_record *record);

#endif
