#include "queue/effects.h"

void memo_free(struct memo *memo)
{
    free(memo->met);
    ARRAY_FREE(&memo->granted);
}

static void order_destroy(struct node_order *order)
{
    if (!order)
        return;
    ARRAY_EACH (set, &order->pod_sets) {
        resources_free(&set->request);
        pod_spec_release(set->spec);
        labels_free(&set->labels);
        labels_free(&set->node_selector);
        tolerations_free(&set->tolerations);
        selector_free(&set->confinement);
    }
    ARRAY_FREE(&order->pod_sets);
    labels_free(&order->parameters);
    free(order->gang);
    free(order->owner);
    free(order->provisioning_class);
    free(order);
}

void write_free(struct write *write)
{
    free(write->uid);
    free(write->ns);
    free(write->name);
    free(write->version);
    memo_free(&write->memo);
    free(write->node);
    selector_free(&write->confinement);
    free(write->request);
    free(write->request_class);
    order_destroy(write->order);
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
