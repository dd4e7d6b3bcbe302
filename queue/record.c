#include "queue/record.h"

void gang_record_free(struct gang_record *record)
{
    free(record->uid);
    free(record->ns);
    free(record->name);
    free(record->kind);
    free(record->submitter);
    free(record->progress.setback_message);
    ARRAY_EACH (slot, &record->slots)
        free(slot->node);
    ARRAY_FREE(&record->slots);
    *record = (struct gang_record){0};
}

void gang_records_free(struct gang_records *records)
{
    ARRAY_EACH (record, records)
        gang_record_free(record);
    ARRAY_FREE(records);
}

void gang_ending_free(struct gang_ending *ending)
{
    gang_record_free(&ending->record);
    resources_free(&ending->resources);
}

void usage_records_free(struct usage_records *records)
{
    ARRAY_EACH (record, records) {
        free(record->ns);
        usage_free(&record->usage);
    }
    ARRAY_FREE(records);
}
