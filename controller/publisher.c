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

struct publisher *publisher_create(struct kube_client *client, struct engine *engine)
{
    struct publisher *publisher = NEW(struct publisher);
    publisher->budget = write_budget_whole();
    publisher->statuses = status_publisher_create(client, engine, &publisher->budget);
    publisher->summary = summary_publisher_create(client, engine, &publisher->budget);
    publisher->records = record_publisher_create(client, engine, &publisher->budget);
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

void publisher_set_store(struct publisher *publisher, struct store *store)
{
    record_publisher_set_store(publisher->records, store);
}

void publisher_flush(struct publisher *publisher)
{
    status_publisher_set_enabled(publisher->statuses, false);
    summary_publisher_set_enabled(publisher->summary, false);
    record_publisher_flush(publisher->records);
}

bool publisher_is_flushed(const struct publisher *publisher)
{
    return record_publisher_is_flushed(publisher->records);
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
