/*
 * One record at a time is read, merged with what this daemon knows, and written back if that adds
 * anything. So a daemon with an empty database erases nothing, and no record is kept in memory.
 */
#include "controller/publish/records.h"

#include <assert.h>
#include <uthash.h>

#include "base/clock.h"
#include "base/log.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/path.h"
#include "kube/records.h"
#include "queue/survey.h"

#define RECORD_PAUSE MINUTE

struct record_publisher;
struct record;

struct record_kind {
    const char *plural;
    /* The object that should replace `stored`, which may be NULL; or NULL if that will do. */
    json_t *(*update)(struct record_publisher *publisher, struct record *record,
                      const json_t *stored);
};

/* One that has news, or had some a short while ago. Times are monotonic. */
struct record {
    char *path;
    char *ns;
    const struct record_kind *kind;
    duration_t wanted_at; /* INSTANT_NEVER if there is no news */
    duration_t not_before;
    duration_t back_off;
    UT_hash_handle hh;
};

struct record_publisher {
    struct kube_client *client;
    struct engine *engine;
    struct store *store;
    struct write_budget budget;
    struct event *timer; /* NULL once it is destroyed; the reply then frees it */
    struct record *records;
    struct record *in_flight;
    uint64_t revision;
    int64_t history_seen;
    duration_t gather_at;
    bool enabled;
    bool flushing;
};

static void want(struct record *record, duration_t when)
{
    record->wanted_at = MIN_OF(record->wanted_at, when);
}

static json_t *update_usage(struct record_publisher *publisher, struct record *record,
                            const json_t *stored)
{
    instant_t now = clock_now();
    struct usage_report known = queue_usage_decode(stored);
    struct usage_report report = engine_usage_report(publisher->engine, record->ns, now, &known);
    duration_t age = now - known.usage.as_of;
    usage_extend(&known.usage, &known.held, now);
    bool has_news = !holdings_equal(&known.held, &report.held) ||
                    usage_exceeds(&report.usage, &known.usage) ||
                    (report.held.count && age >= STEADY_USE_PAUSE);
    if (report.held.count)
        want(record, clock_monotonic() + STEADY_USE_PAUSE - (has_news ? 0 : age) + SECOND);
    json_t *object = has_news ? queue_usage_encode(record->ns, &report) : NULL;
    usage_report_free(&known);
    usage_report_free(&report);
    return object;
}

static json_t *update_history(struct record_publisher *publisher, struct record *record,
                              const json_t *stored)
{
    struct gang_endings endings;
    struct error error;
    if (!store_read_history(publisher->store, record->ns, PUBLISHED_ENDINGS + 1, &endings,
                            &error)) {
        log_warn("%s", error.text);
        return NULL;
    }
    bool truncated = queue_history_decode(stored, &endings);
    gang_endings_sort(&endings);
    json_t *object = queue_history_encode(record->ns, &endings, truncated);
    gang_endings_free(&endings);
    if (!json_equal(field(object, "gangs"), field(stored, "gangs")))
        return object;
    json_decref(object);
    return NULL;
}

static const struct record_kind usage_kind = {USAGE_PLURAL, update_usage};
static const struct record_kind history_kind = {HISTORY_PLURAL, update_history};

static duration_t turn_of(const struct record *record)
{
    return MAX_OF(record->wanted_at, record->not_before);
}

/* The one that has been due for longest, or will be first; NULL if there is none. */
static struct record *next_record(const struct record_publisher *publisher)
{
    struct record *first = publisher->records;
    for (struct record *record = first; record; record = record->hh.next)
        first = turn_of(record) < turn_of(first) ? record : first;
    return first;
}

static duration_t next_turn(const struct record_publisher *publisher)
{
    const struct record *next = next_record(publisher);
    if (!next)
        return INSTANT_NEVER;
    return MAX_OF(turn_of(next), publisher->flushing ? 0 : publisher->budget.next_write_at);
}

static void set_timer(struct record_publisher *publisher)
{
    duration_t due = next_turn(publisher);
    bool may_go = publisher->enabled && !publisher->in_flight;
    timer_set_for(publisher->timer, may_go ? MIN_OF(due, publisher->gather_at) : INSTANT_NEVER);
}

static void drop_record(struct record_publisher *publisher, struct record *record)
{
    assert(publisher->records && (record == publisher->records) == !record->hh.prev);
    HASH_DEL(publisher->records, record);
    free(record->path);
    free(record->ns);
    free(record);
}

/* The record that was in flight; NULL if the publisher has been destroyed, and is now freed. */
static struct record *take_reply(struct record_publisher *publisher)
{
    struct record *record = publisher->in_flight;
    publisher->in_flight = NULL;
    if (publisher->timer)
        return record;
    free(publisher);
    return NULL;
}

static void retry_later(struct record *record, const struct kube_response *response)
{
    record->back_off = longer_back_off(record->back_off);
    record->not_before = clock_monotonic() + record->back_off;
    want(record, 0);
    log_warn("cannot publish to the %s of namespace %s, trying again in %s: %s",
             record->kind->plural, record->ns, duration_format(record->back_off).text,
             response->error.text);
}

static void on_written(const struct kube_response *response, void *context)
{
    struct record_publisher *publisher = context;
    struct record *record = take_reply(publisher);
    if (!record)
        return;
    if (kube_succeeded(response)) {
        record->back_off = 0;
        record->not_before = publisher->flushing ? 0 : clock_monotonic() + RECORD_PAUSE;
    } else if (namespace_is_ending(response)) {
        drop_record(publisher, record);
    } else {
        retry_later(record, response);
    }
    set_timer(publisher);
}

static void write_record(struct record_publisher *publisher, struct record *record,
                         const json_t *stored, json_t *object)
{
    json_object_set_new(object, "published", json_string(instant_format(clock_now()).text));
    if (stored)
        json_object_set(object, "metadata", field(stored, "metadata"));
    json_object_del(field(object, "metadata"), "managedFields");
    char *collection = kube_path(JOBQUEUE_API_VERSION, record->ns, record->kind->plural, NULL);
    struct kube_request request = {.verb = stored ? KUBE_REPLACE : KUBE_CREATE,
                                   .path = stored ? record->path : collection,
                                   .body = object,
                                   .ignore_reply = true};
    write_budget_spend(&publisher->budget);
    publisher->in_flight = record;
    kube_send(publisher->client, &request, on_written, publisher);
    free(collection);
}

static void reconcile(struct record_publisher *publisher, struct record *record,
                      const json_t *stored)
{
    /* A predecessor's last write counts toward the pause too. */
    duration_t age = clock_now() - field_instant(stored, "published");
    if (age >= 0 && age < RECORD_PAUSE && !publisher->flushing) {
        record->not_before = clock_monotonic() + RECORD_PAUSE - age;
        return;
    }
    record->wanted_at = INSTANT_NEVER;
    json_t *object = record->kind->update(publisher, record, stored);
    if (object)
        write_record(publisher, record, stored, object);
    json_decref(object);
}

static void on_read(const struct kube_response *response, void *context)
{
    struct record_publisher *publisher = context;
    struct record *record = take_reply(publisher);
    if (!record)
        return;
    bool found = kube_succeeded(response) && field(response->body, "metadata");
    if (!found && response->status != 404)
        retry_later(record, response);
    else if (publisher->enabled)
        reconcile(publisher, record, found ? response->body : NULL);
    set_timer(publisher);
}

/* Frees the list. */
static void note_news(struct record_publisher *publisher, const struct record_kind *kind,
                      struct strings *namespaces)
{
    ARRAY_EACH (ns, namespaces) {
        char *path = kube_path(JOBQUEUE_API_VERSION, *ns, kind->plural, JOBQUEUE_NAME);
        struct record *record;
        HASH_FIND_STR(publisher->records, path, record);
        if (!record) {
            record = NEW(struct record);
            *record =
                (struct record){xstrdup(path), xstrdup(*ns), kind, .wanted_at = INSTANT_NEVER};
            HASH_ADD_STR(publisher->records, path, record);
        }
        want(record, clock_monotonic());
        free(path);
    }
    strings_free(namespaces);
}

static void gather_news(struct record_publisher *publisher)
{
    publisher->gather_at = INSTANT_NEVER;
    struct strings namespaces = engine_take_usage_news(publisher->engine);
    note_news(publisher, &usage_kind, &namespaces);
    struct error error;
    if (!store_history_news(publisher->store, &publisher->history_seen, &namespaces, &error))
        log_warn("%s", error.text);
    note_news(publisher, &history_kind, &namespaces);
    duration_t now = clock_monotonic();
    struct record *record, *next;
    HASH_ITER (hh, publisher->records, record, next) {
        if (record != publisher->in_flight && record->wanted_at == INSTANT_NEVER &&
            record->not_before <= now)
            drop_record(publisher, record);
    }
}

static void on_timer(evutil_socket_t socket, short events, void *context)
{
    (void)socket, (void)events;
    struct record_publisher *publisher = context;
    if (publisher->gather_at <= clock_monotonic())
        gather_news(publisher);
    struct record *record = next_record(publisher);
    if (record && next_turn(publisher) <= clock_monotonic()) {
        publisher->in_flight = record;
        kube_send(publisher->client, &(struct kube_request){.verb = KUBE_GET, .path = record->path},
                  on_read, publisher);
    }
    set_timer(publisher);
}

struct record_publisher *record_publisher_create(struct kube_client *client, struct engine *engine,
                                                 struct write_budget *budget)
{
    struct record_publisher *publisher = NEW(struct record_publisher);
    *publisher = (struct record_publisher){
        .client = client, .engine = engine, .budget = write_budget_share(budget)};
    publisher->timer = evtimer_new(kube_client_loop(client), on_timer, publisher);
    return publisher;
}

void record_publisher_destroy(struct record_publisher *publisher)
{
    event_free(publisher->timer);
    publisher->timer = NULL;
    while (publisher->records)
        drop_record(publisher, publisher->records);
    if (!publisher->in_flight)
        free(publisher);
}

void record_publisher_set_store(struct record_publisher *publisher, struct store *store)
{
    publisher->store = store;
    publisher->history_seen = 0;
}

void record_publisher_flush(struct record_publisher *publisher)
{
    publisher->enabled = publisher->flushing = true;
    gather_news(publisher);
    for (struct record *record = publisher->records; record; record = record->hh.next)
        record->not_before = 0;
    set_timer(publisher);
}

bool record_publisher_is_flushed(const struct record_publisher *publisher)
{
    return !publisher->in_flight && next_turn(publisher) > clock_monotonic();
}

void record_publisher_set_enabled(struct record_publisher *publisher, bool enabled)
{
    if (publisher->enabled == enabled)
        return;
    publisher->enabled = enabled;
    publisher->gather_at = clock_monotonic() + SETTLE_TIME;
    set_timer(publisher);
}

void record_publisher_poke(struct record_publisher *publisher)
{
    uint64_t revision = engine_survey_revision(publisher->engine);
    if (revision != publisher->revision && publisher->gather_at == INSTANT_NEVER) {
        publisher->gather_at = clock_monotonic() + SETTLE_TIME;
        set_timer(publisher);
    }
    publisher->revision = revision;
}
