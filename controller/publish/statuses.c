/*
 * A change in the engine puts every namespace in a line, and each in turn has its report built and
 * compared, by hash, with what the cluster holds. A report is built only when it could be sent at
 * once, so none waits in memory, and one that is sent is never stale. A namespace that was served
 * rejoins at the back, so a busy one cannot starve the others.
 */
#include "controller/publish/statuses.h"

#include <uthash.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/log.h"
#include "kube/jobqueue.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/watch.h"

#define NAMESPACE_PAUSE SECOND
#define LONGEST_PAUSE (5 * SECOND)      /* for a large status that keeps changing */
#define LONGEST_TURN (10 * MILLISECOND) /* after which the loop gets on with admissions */

enum {
    LARGEST_STATUS = 600 * 1024, /* etcd takes 1.5 MiB */
    BYTES_PER_SECOND = 8 * 1024, /* the API server checks each row, which competes with hand-offs */
    MOST_NODES = 1024,
    FEWEST_NODES = 16,
};

static const struct report_limits usual_limits = {
    .leading = 100, .max_gangs = 1000, .max_groups = 100};

/* One namespace's JobQueue. Times are monotonic, but for `sent_stamp`. */
struct outlet {
    char *ns;
    struct status_publisher *publisher; /* NULL once that is destroyed; the reply then frees this */
    bool has_gangs;
    bool exists;
    uint64_t stored_hash; /* of the status that the cluster holds */
    uint64_t sent_hash;
    instant_t sent_stamp;
    bool in_flight;
    duration_t not_before;
    struct write_budget budget; /* its own, spaced by the size of its status */
    duration_t back_off;
    struct outlet *prev, *next; /* in the line if `prev` is set */
    UT_hash_handle hh;
};

struct status_publisher {
    struct kube_client *client;
    struct engine *engine;
    struct kube_watch *watch;
    struct event *timer;
    struct outlet *outlets;
    struct outlet *line;
    uint64_t empty_hash;
    uint64_t revision;
    duration_t survey_at; /* INSTANT_NEVER if nothing has changed */
    struct write_budget *budget;
    bool enabled;
    bool awaits_step;
};

static struct outlet *find_outlet(struct status_publisher *publisher, const char *ns)
{
    struct outlet *outlet;
    HASH_FIND_STR(publisher->outlets, ns, outlet);
    if (outlet)
        return outlet;
    outlet = NEW(struct outlet);
    outlet->ns = xstrdup(ns);
    outlet->publisher = publisher;
    outlet->stored_hash = publisher->empty_hash;
    HASH_ADD_STR(publisher->outlets, ns, outlet);
    return outlet;
}

static void free_outlet(struct outlet *outlet)
{
    free(outlet->ns);
    free(outlet);
}

static void join_line(struct outlet *outlet)
{
    if (!outlet->prev)
        DL_APPEND(outlet->publisher->line, outlet);
}

static void leave_line(struct outlet *outlet)
{
    if (outlet->prev)
        DL_DELETE(outlet->publisher->line, outlet);
    outlet->prev = outlet->next = NULL;
}

static bool may_publish(const struct status_publisher *publisher)
{
    return publisher->enabled && publisher->watch && kube_watch_is_current(publisher->watch);
}

static duration_t turn_of(const struct outlet *outlet)
{
    duration_t funded_at =
        MAX_OF(outlet->budget.next_write_at, outlet->publisher->budget->next_write_at);
    return outlet->in_flight ? INSTANT_NEVER : MAX_OF(outlet->not_before, funded_at);
}

static void set_timer(struct status_publisher *publisher)
{
    duration_t due = publisher->survey_at;
    const struct outlet *outlet;
    DL_FOREACH (publisher->line, outlet)
        due = MIN_OF(due, turn_of(outlet));
    timer_set_for(publisher->timer, may_publish(publisher) ? due : INSTANT_NEVER);
}

static void note_change(struct status_publisher *publisher)
{
    publisher->survey_at = MIN_OF(publisher->survey_at, clock_monotonic() + SETTLE_TIME);
    set_timer(publisher);
}

static void retry_later(struct outlet *outlet, const struct kube_response *response)
{
    outlet->back_off = longer_back_off(outlet->back_off);
    outlet->not_before = clock_monotonic() + outlet->back_off;
    join_line(outlet);
    log_warn("cannot publish the queue of namespace %s, trying again in %s: %s", outlet->ns,
             duration_format(outlet->back_off).text, response->error.text);
}

/* False if the publisher is gone, and with it the outlet. */
static bool take_reply(struct outlet *outlet)
{
    outlet->in_flight = false;
    if (outlet->publisher)
        return true;
    free_outlet(outlet);
    return false;
}

static void on_created(const struct kube_response *response, void *context)
{
    struct outlet *outlet = context;
    if (!take_reply(outlet))
        return;
    if (kube_succeeded(response) || response->status == 409) {
        outlet->exists = true;
        outlet->not_before = 0;
        join_line(outlet);
    } else if (namespace_is_ending(response)) {
        outlet->not_before = clock_monotonic() + LONGEST_BACK_OFF;
    } else {
        retry_later(outlet, response);
    }
    set_timer(outlet->publisher);
}

static void on_patched(const struct kube_response *response, void *context)
{
    struct outlet *outlet = context;
    if (!take_reply(outlet))
        return;
    if (kube_succeeded(response)) {
        outlet->stored_hash = outlet->sent_hash;
        outlet->back_off = 0;
    } else if (response->status == 404) {
        outlet->exists = false;
        outlet->not_before = clock_monotonic() + NAMESPACE_PAUSE;
        join_line(outlet);
    } else {
        retry_later(outlet, response);
    }
    set_timer(outlet->publisher);
}

/* Takes the body. `below` follows the path of the namespace's collection. */
static void send_write(struct outlet *outlet, enum kube_verb verb, const char *below, json_t *body,
                       kube_reply_fn *reply)
{
    struct status_publisher *publisher = outlet->publisher;
    write_budget_spend(publisher->budget);
    outlet->in_flight = true;

    char *collection = jobqueue_collection_path(outlet->ns);
    char *path = xasprintf("%s%s", collection, below);
    struct kube_request request = {.verb = verb, .path = path, .body = body, .ignore_reply = true};
    kube_send(publisher->client, &request, reply, outlet);
    free(path);
    free(collection);
    json_decref(body);
}

/* Gives up node names first, then rows, until the object is small enough. */
static struct jobqueue_status build_status(struct engine *engine, const char *ns,
                                           struct jobqueue_digest *digest)
{
    struct report_limits limits = usual_limits;
    struct jobqueue_status status = {.report = engine_report(engine, ns, &limits),
                                     .node_limit = MOST_NODES};
    for (;;) {
        *digest = jobqueue_status_digest(&status);
        if (digest->bytes <= LARGEST_STATUS || limits.max_gangs == 0)
            return status;
        if (status.node_limit > FEWEST_NODES) {
            status.node_limit /= 8;
            continue;
        }
        limits = (struct report_limits){.leading = limits.leading / 2,
                                        .max_gangs = limits.max_gangs / 2,
                                        .max_groups = limits.max_groups / 2};
        queue_report_free(&status.report);
        status.report = engine_report(engine, ns, &limits);
    }
}

static void publish_if_changed(struct outlet *outlet)
{
    struct engine *engine = outlet->publisher->engine;
    struct jobqueue_digest digest;
    struct jobqueue_status status = build_status(engine, outlet->ns, &digest);
    if (digest.hash != outlet->stored_hash) {
        outlet->budget.spacing =
            MIN_OF((duration_t)digest.bytes * SECOND / BYTES_PER_SECOND, LONGEST_PAUSE);
        write_budget_spend(&outlet->budget);
        status.published = outlet->sent_stamp = clock_now();
        status.gpus = engine_gpu_summary(engine);
        outlet->sent_hash = digest.hash;
        /* A merge patch would leave behind what the new status no longer says. */
        json_t *patch = json_pack("[{ss ss so}]", "op", "add", "path", "/status", "value",
                                  jobqueue_status_encode(&status));
        send_write(outlet, KUBE_JSON_PATCH, "/" JOBQUEUE_NAME "/status", patch, on_patched);
    }
    queue_report_free(&status.report);
}

static void serve(struct outlet *outlet, duration_t now)
{
    leave_line(outlet);
    outlet->not_before = now + NAMESPACE_PAUSE;
    if (outlet->exists)
        publish_if_changed(outlet);
    else if (outlet->has_gangs)
        send_write(outlet, KUBE_CREATE, "", jobqueue_new(outlet->ns), on_created);
}

/* Lines up every namespace that has gangs or still shows some, and forgets those with nothing. */
static void survey(struct status_publisher *publisher)
{
    struct outlet *outlet, *next;
    HASH_ITER (hh, publisher->outlets, outlet, next)
        outlet->has_gangs = false;
    struct strings namespaces = engine_namespaces(publisher->engine);
    ARRAY_EACH (ns, &namespaces)
        find_outlet(publisher, *ns)->has_gangs = true;
    strings_free(&namespaces);

    HASH_ITER (hh, publisher->outlets, outlet, next) {
        if (outlet->has_gangs || outlet->in_flight ||
            (outlet->exists && outlet->stored_hash != publisher->empty_hash)) {
            join_line(outlet);
        } else if (!outlet->exists) {
            leave_line(outlet);
            HASH_DEL(publisher->outlets, outlet);
            free_outlet(outlet);
        }
    }
    publisher->survey_at = INSTANT_NEVER;
}

static void take_turn(struct status_publisher *publisher)
{
    publisher->awaits_step = false;
    if (!may_publish(publisher))
        return;
    duration_t started = clock_monotonic();
    if (publisher->survey_at <= started)
        survey(publisher);
    struct outlet *outlet, *next;
    DL_FOREACH_SAFE (publisher->line, outlet, next) {
        if (turn_of(outlet) > started)
            continue;
        duration_t now = clock_monotonic();
        serve(outlet, now);
        if (now - started > LONGEST_TURN)
            break;
    }
    set_timer(publisher);
}

static void on_timer(evutil_socket_t socket, short events, void *context)
{
    (void)socket;
    (void)events;
    struct status_publisher *publisher = context;
    /* Between an event and its step, a report would show gangs that have no verdict yet. */
    if (engine_next_step(publisher->engine) == 0)
        publisher->awaits_step = true;
    else
        take_turn(publisher);
}

static void on_put(const json_t *object, void *context)
{
    struct status_publisher *publisher = context;
    const char *ns = field_text(object, "metadata.namespace");
    if (!ns || !field_is(object, "metadata.name", JOBQUEUE_NAME))
        return;
    struct outlet *outlet = find_outlet(publisher, ns);
    outlet->exists = true;
    /* Our own write is taken on trust: a CRD that prunes a field must not cause endless writes. */
    bool ours =
        outlet->sent_stamp && field_instant(object, "status.published") == outlet->sent_stamp;
    uint64_t hash = outlet->sent_hash;
    if (!ours) {
        struct jobqueue_status status = jobqueue_status_decode(field(object, "status"));
        hash = jobqueue_status_digest(&status).hash;
        queue_report_free(&status.report);
    }
    if (hash != outlet->stored_hash && !(ours && outlet->in_flight)) {
        join_line(outlet);
        set_timer(publisher);
    }
    outlet->stored_hash = hash;
}

static void on_remove(const struct kube_identity *identity, const json_t *last, void *context)
{
    (void)last;
    struct status_publisher *publisher = context;
    if (!text_equal(identity->name, JOBQUEUE_NAME))
        return;
    struct outlet *outlet = find_outlet(publisher, identity->ns);
    /* Until the next survey: it may have been listed only for the policy that has now gone. */
    outlet->has_gangs = false;
    outlet->exists = false;
    outlet->stored_hash = publisher->empty_hash;
    note_change(publisher);
}

static void on_freshness_changed(void *context)
{
    note_change(context);
}

struct status_publisher *status_publisher_create(struct kube_client *client, struct engine *engine,
                                                 struct write_budget *budget)
{
    struct status_publisher *publisher = NEW(struct status_publisher);
    publisher->client = client;
    publisher->engine = engine;
    publisher->budget = budget;
    publisher->timer = evtimer_new(kube_client_loop(client), on_timer, publisher);
    publisher->empty_hash = jobqueue_status_digest(&(struct jobqueue_status){0}).hash;
    publisher->survey_at = INSTANT_NEVER;

    struct kube_listener listener = {.put = on_put,
                                     .remove = on_remove,
                                     .freshness_changed = on_freshness_changed,
                                     .context = publisher};
    char *path = jobqueue_collection_path(NULL);
    publisher->watch = kube_watch_start(client, path, &listener);
    free(path);
    return publisher;
}

void status_publisher_destroy(struct status_publisher *publisher)
{
    kube_watch_stop(publisher->watch);
    event_free(publisher->timer);
    struct outlet *outlet = publisher->outlets;
    HASH_CLEAR(hh, publisher->outlets);
    while (outlet) {
        struct outlet *next = outlet->hh.next;
        outlet->publisher = NULL;
        if (!outlet->in_flight)
            free_outlet(outlet);
        outlet = next;
    }
    free(publisher);
}

void status_publisher_set_enabled(struct status_publisher *publisher, bool enabled)
{
    if (publisher->enabled == enabled)
        return;
    publisher->enabled = enabled;
    note_change(publisher);
}

void status_publisher_poke(struct status_publisher *publisher)
{
    uint64_t revision = engine_counters(publisher->engine)->revision;
    if (revision != publisher->revision && publisher->survey_at == INSTANT_NEVER)
        note_change(publisher);
    publisher->revision = revision;
    if (publisher->awaits_step)
        take_turn(publisher);
}
