#include "queue/effects.h"

void memo_free(struct memo *memo)
{
    free(memo->met);
    ARRAY_FREE(&memo->granted);
}

void write_free(struct write *write)
{
    free(write->uid);
    free(write->ns);
    free(write->name);
    free(write->version);
    memo_free(&write->memo);
    free(write->node);
    free(write->domain_key);
    free(write->domain_value);
    pod_spec_release(write->spec);
    *write = (struct write){0};
}

static void notice_free(struct notice *notice)
{
    free(notice->uid);
    free(notice->ns);
    free(notice->name);
    free(notice->message);
}

void effects_free(struct effects *effects)
{
    ARRAY_EACH (record, &effects->saves)
        gang_record_free(record);
    ARRAY_EACH (ending, &effects->endings)
        gang_ending_free(ending);
    ARRAY_EACH (write, &effects->writes)
        write_free(write);
    ARRAY_EACH (notice, &effects->notices)
        notice_free(notice);
    usage_records_free(&effects->usages);
    ARRAY_FREE(&effects->saves);
    ARRAY_FREE(&effects->endings);
    ARRAY_FREE(&effects->writes);
    ARRAY_FREE(&effects->notices);
}
