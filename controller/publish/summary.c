/*
 * A round takes one survey and goes through its parts, one per turn of the loop, writing those
 * whose digest differs from the cluster's. The more a round or a part costs, the longer it rests.
 */
#include "controller/publish/summary.h"

#include <uthash.h>

#include "base/clock.h"
#include "base/log.h"
#include "kube/json.h"
#include "kube/summary.h"
#include "kube/watch.h"

#define ROUND_PAUSE SECOND

enum {
    REST_PER_WORK = 25,
    PART_BYTES_PER_SECOND = 10000,
};

/* One that the cluster holds. */
struct part {
    char *name;
    char *digest; /* may be NULL */
    duration_t not_before;
    uint64_t round; /* the latest that had it */
    UT_hash_handle hh;
};

struct summary_publisher {
    struct kube_client *client;
    struct engine *engine;
    struct write_budget budget;
    struct kube_watch *watch; /* NULL once it is destroyed; the reply then frees it */
    struct event *timer;
    struct part *parts;
    bool enabled;
    bool awaits_step;

    uint64_t revision;
    duration_t wanted_at; /* the next round */
    duration_t rest_until;
    duration_t back_off;

    bool in_round;
    uint64_t round;
    struct survey survey;
    instant_t surveyed_at;
    size_t next_part;
    duration_t work;

    struct part sent; /* its name is set while a write is in flight; a deletion has no digest */
};

static void set_timer(struct summary_publisher *publisher)
{
    duration_t due = publisher->in_round ? publisher->budget.next_write_at
                                         : MAX_OF(publisher->wanted_at, publisher->rest_until);
    bool may_go = publisher->enabled && !publisher->sent.name && publisher->watch &&
                  kube_watch_is_current(publisher->watch);
    timer_set_for(publisher->timer, may_go ? due : INSTANT_NEVER);
}

static void want_round(struct summary_publisher *publisher, duration_t when)
{
    publisher->wanted_at = MIN_OF(publisher->wanted_at, when);
}

static void note_change(void *context)
{
    want_round(context, clock_monotonic() + SETTLE_TIME);
    set_timer(context);
}

static struct part *find_part(const struct summary_publisher *publisher, const char *name)
{
    struct part *part;
    HASH_FIND_STR(publisher->parts, name, part);
    return part;
}

static struct part *obtain_part(struct summary_publisher *publisher, const char *name)
{
    struct part *part = find_part(publisher, name);
    if (!part) {
        part = NEW(struct part);
        *part = (struct part){.name = xstrdup(name), .round = publisher->round};
        HASH_ADD_STR(publisher->parts, name, part);
    }
    return part;
}

static void clear_part(struct part *part)
{
    free(part->name);
    free(part->digest);
    *part = (struct part){0};
}

static void forget_part(struct summary_publisher *publisher, const char *name)
{
    struct part *part = find_part(publisher, name);
    if (!part)
        return;
    HASH_DEL(publisher->parts, part);
    clear_part(part);
    free(part);
}

static void end_round(struct summary_publisher *publisher)
{
    survey_free(&publisher->survey);
    publisher->in_round = false;
    publisher->rest_until = clock_monotonic() + MAX_OF(MAX_OF(ROUND_PAUSE, publisher->back_off),
                                                       publisher->work * REST_PER_WORK);
}

static void note_result(struct summary_publisher *publisher, const struct kube_response *response)
{
    const struct part *sent = &publisher->sent;
    if (!sent->digest && (kube_succeeded(response) || response->status == 404)) {
        forget_part(publisher, sent->name);
    } else if (kube_succeeded(response)) {
        struct part *part = obtain_part(publisher, sent->name);
        replace_string(&part->digest, sent->digest);
        part->not_before = sent->not_before;
        publisher->back_off = 0;
    } else {
        publisher->back_off = longer_back_off(publisher->back_off);
        log_warn("cannot publish the cluster summary, trying again in %s: %s",
                 duration_format(publisher->back_off).text, response->error.text);
        want_round(publisher, 0);
    }
}

static void on_reply(const struct kube_response *response, void *context)
{
    struct summary_publisher *publisher = context;
    if (publisher->watch)
        note_result(publisher, response);
    clear_part(&publisher->sent);
    if (publisher->watch)
        set_timer(publisher);
    else
        free(publisher);
}

/* Sends `publisher->sent`. */
static void send_part(struct summary_publisher *publisher, enum kube_verb verb, const json_t *body)
{
    char *path = summary_path(verb == KUBE_CREATE ? NULL : publisher->sent.name);
    struct kube_request request = {.verb = verb, .path = path, .body = body, .ignore_reply = true};
    write_budget_spend(&publisher->budget);
    kube_send(publisher->client, &request, on_reply, publisher);
    free(path);
}

/* Unlike a replacement it needs no resourceVersion, and unlike a merge it leaves nothing behind. */
static json_t *patch_for(json_t *object)
{
    json_t *patch = json_array();
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (strcmp(key, "metadata") != 0)
            json_array_append_new(
                patch, json_pack("{ss ss+ sO}", "op", "add", "path", "/", key, "value", value));
    }
    return patch;
}

static void write_if_changed(struct summary_publisher *publisher, const struct part *stored,
                             json_t *object)
{
    const char *digest = field_text(object, "digest");
    if (stored && text_equal(stored->digest, digest))
        return;
    duration_t bytes = (duration_t)json_dumpb(object, NULL, 0, JSON_COMPACT);
    publisher->sent =
        (struct part){.name = xstrdup(field_text(object, "metadata.name")),
                      .digest = xstrdup(digest),
                      .not_before = clock_monotonic() + bytes * SECOND / PART_BYTES_PER_SECOND};
    json_t *body = stored ? patch_for(object) : json_incref(object);
    send_part(publisher, stored ? KUBE_JSON_PATCH : KUBE_CREATE, body);
    json_decref(body);
}

static void serve_part(struct summary_publisher *publisher, size_t number)
{
    char *name = summary_part_name(&publisher->survey, number);
    struct part *stored = find_part(publisher, name);
    free(name);
    if (stored)
        stored->round = publisher->round;
    if (stored && stored->not_before > clock_monotonic()) {
        want_round(publisher, stored->not_before);
        return;
    }
    json_t *object = summary_part_encode(&publisher->survey, number, publisher->surveyed_at);
    write_if_changed(publisher, stored, object);
    json_decref(object);
}

/* False if the cluster holds no part beyond this round's. */
static bool delete_a_leftover(struct summary_publisher *publisher)
{
    struct part *part = publisher->parts;
    while (part && part->round == publisher->round)
        part = part->hh.next;
    if (!part)
        return false;
    part->round = publisher->round;
    publisher->sent.name = xstrdup(part->name);
    send_part(publisher, KUBE_DELETE, NULL);
    return true;
}

static void begin_round(struct summary_publisher *publisher)
{
    instant_t now = clock_now();
    publisher->survey = engine_survey(publisher->engine, now);
    publisher->revision = engine_survey_revision(publisher->engine);
    publisher->surveyed_at = now;
    publisher->in_round = true;
    publisher->round++;
    publisher->next_part = 0;
    publisher->work = 0;
    /* At midnight a day drops out of the recent GPU-hours. */
    publisher->wanted_at = clock_monotonic() + period_end(PERIOD_DAY, now) - now + SECOND;
}

static void take_turn(struct summary_publisher *publisher)
{
    duration_t started = clock_monotonic();
    publisher->awaits_step = false;
    if (!publisher->in_round)
        begin_round(publisher);
    else if (publisher->next_part < summary_part_count(&publisher->survey))
        serve_part(publisher, publisher->next_part++);
    else if (!delete_a_leftover(publisher))
        end_round(publisher);
    publisher->work += clock_monotonic() - started;
    set_timer(publisher);
}

static void on_timer(evutil_socket_t socket, short events, void *context)
{
    (void)socket, (void)events;
    struct summary_publisher *publisher = context;
    if (!publisher->in_round && engine_next_step(publisher->engine) == 0)
        publisher->awaits_step = true;
    else
        take_turn(publisher);
}

static void on_put(const json_t *object, void *context)
{
    struct summary_publisher *publisher = context;
    const char *name = field_text(object, "metadata.name");
    const char *digest = field_text(object, "digest");
    if (!name)
        return;
    struct part *part = obtain_part(publisher, name);
    bool is_known =
        digest && (text_equal(digest, part->digest) || text_equal(digest, publisher->sent.digest));
    replace_string(&part->digest, digest);
    if (!is_known)
        note_change(publisher);
}

static void on_remove(const struct kube_identity *identity, const json_t *last, void *context)
{
    (void)last;
    forget_part(context, identity->name);
    note_change(context);
}

struct summary_publisher *summary_publisher_create(struct kube_client *client,
                                                   struct engine *engine,
                                                   struct write_budget *budget)
{
    struct summary_publisher *publisher = NEW(struct summary_publisher);
    publisher->client = client;
    publisher->engine = engine;
    publisher->budget = write_budget_share(budget);
    publisher->timer = evtimer_new(kube_client_loop(client), on_timer, publisher);
    struct kube_listener listener = {
        .put = on_put, .remove = on_remove, .freshness_changed = note_change, .context = publisher};
    char *path = summary_path(NULL);
    publisher->watch = kube_watch_start(client, path, &listener);
    free(path);
    return publisher;
}

void summary_publisher_destroy(struct summary_publisher *publisher)
{
    kube_watch_stop(publisher->watch);
    publisher->watch = NULL;
    event_free(publisher->timer);
    survey_free(&publisher->survey);
    while (publisher->parts)
        forget_part(publisher, publisher->parts->name);
    if (!publisher->sent.name)
        free(publisher);
}

void summary_publisher_set_enabled(struct summary_publisher *publisher, bool enabled)
{
    if (publisher->enabled == enabled)
        return;
    publisher->enabled = enabled;
    publisher->awaits_step = false;
    if (publisher->in_round)
        end_round(publisher);
    note_change(publisher);
}

void summary_publisher_poke(struct summary_publisher *publisher)
{
    uint64_t revision = engine_survey_revision(publisher->engine);
    if (revision != publisher->revision && publisher->wanted_at > clock_monotonic() + SETTLE_TIME)
        note_change(publisher);
    publisher->revision = revision;
    if (publisher->awaits_step && !publisher->in_round)
        take_turn(publisher);
}
