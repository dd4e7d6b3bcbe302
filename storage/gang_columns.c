#include "storage/gang_columns.h"

void bind_gang(struct query *query, const struct gang_record *record)
{
    query_bind_text(query, record->uid);
    query_bind_text(query, record->ns);
    query_bind_text(query, record->name);
    query_bind_text(query, record->kind);
    query_bind_text(query, record->submitter);
    query_bind_integer(query, record->priority);
    query_bind_integer(query, record->progress.submitted);
    query_bind_integer(query, record->progress.admitted);
    query_bind_integer(query, record->progress.evictions);
    query_bind_integer(query, record->progress.setback);
    query_bind_text(query, record->progress.setback_message);
}

void read_gang(struct query *query, struct gang_record *record)
{
    record->uid = xstrdup(query_text(query));
    record->ns = xstrdup(query_text(query));
    record->name = xstrdup(query_text(query));
    record->kind = xstrdup(query_text(query));
    record->submitter = xstrdup(query_text(query));
    record->priority = (int32_t)query_integer(query);
    record->progress.submitted = query_integer(query);
    record->progress.admitted = query_integer(query);
    record->progress.evictions = (uint32_t)query_integer(query);
    record->progress.setback = (enum setback)query_integer(query);
    record->progress.setback_message = xstrdup(query_text(query));
}
