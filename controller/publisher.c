#include "controller/publisher.h"

#include "controller/publish/records.h"
#include "controller/publish/statuses.h"
#include "controller/publish/summary.h"

struct publisher {
    struct write_budget budget;
    struct status_publisher *statuses;
    struct summary_publisher *summary;
    struct record_publisher *records;
};

struct publisher *publisher_create(struct kube_client *client, struct engine *engine,
                                   struct store *store)
{
    struct publisher *publisher = NEW(struct publisher);
    publisher->budget = write_budget_whole();
    publisher->statuses = status_publisher_create(client, engine, &publisher->budget);
    publisher->summary = summary_publisher_create(client, engine, &publisher->budget);
    publisher->records = record_publisher_create(client, engine, store, &publisher->budget);
    return publisher;
}

void publisher_destroy(struct publisher *publisher)
{
    if (!publisher)
        return;
    status_publisher_destroy(publisher->statuses);
    summary_publisher_destroy(publisher->summary);
    record_publisher_destroy(publisher->records);
    free(publisher);
}

void publisher_set_enabled(struct publisher *publisher, bool enabled)
{
    status_publisher_set_enabled(publisher->statuses, enabled);
    summary_publisher_set_enabled(publisher->summary, enabled);
    record_publisher_set_enabled(publisher->records, enabled);
}

void publisher_poke(struct publisher *publisher)
{
    status_publisher_poke(publisher->statuses);
    summary_publisher_poke(publisher->summary);
    record_publisher_poke(publisher->records);
}
