/*
 * A watch that the server ends on time is resumed from the last version, and stays current. After
 * any other end we list again rather than resume: a resumed watch never says when it has caught
 * up, and one from a version that a restored server has not reached stays silent for ever.
 */
#include "kube/watch.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/log.h"
#include "kube/api/comparison.h"
#include "kube/api/pager.h"
#include "kube/batch.h"
#include "kube/timer.h"

#define FIRST_PAUSE (50 * MILLISECOND)
#define LONGEST_PAUSE (2 * SECOND)
#define LONGEST_PAUSE_IF_LISTS_WORK (10 * SECOND) /* each such retry costs a whole list */
#define SHORTEST_HEALTHY_WATCH (500 * MILLISECOND)

enum {
    SILENT_PERIODS_BEFORE_A_LIST = 15,
    /* A new CRD is served a moment after it is seen, or 5 s where there are several servers. */
    LISTS_BEFORE_A_VERSION_IS_MISSING = 10,
};

struct kube_watch {
    struct kube_client *client;
    char *path;
    char *other_path; /* may be NULL */
    bool tried_other_path;
    struct catalog catalog;
    struct pager pager;
    struct comparison *comparison; /* NULL unless one is under way */
    struct event *pause;           /* before the next list */
    struct event *overdue;         /* for as long as we stay current with no watch open */
    bool optional;
    bool missing;          /* it is optional, and was not served when last asked for */
    unsigned missed_lists; /* since its CRD changed */
    bool current;
    unsigned failed_lists; /* in a row */
    unsigned failed_watches;
    bool complained;
    struct error failure;    /* if it has complained */
    duration_t last_news_at; /* monotonic; of a list or an event */
    duration_t alive_at;     /* monotonic; when it was started, or a stream was last accepted */
    char *version;           /* to resume from */

    struct kube_exchange *stream;
    struct framer framer;
    duration_t accepted_at; /* monotonic, or 0 */
    bool heard_event;
    bool ended_by_server; /* as a change to its CRD does */
    bool expired;         /* the server no longer has our version, which is routine */
};

static void set_current(struct kube_watch *watch, bool current)
{
    const struct kube_listener *listener = &watch->catalog.listener;
    if (watch->current == current)
        return;
    watch->current = current;
    if (listener->freshness_changed)
        listener->freshness_changed(listener->context);
}

static void set_missing(struct kube_watch *watch, bool missing)
{
    const struct kube_listener *listener = &watch->catalog.listener;
    bool has_changed = watch->missing != missing;
    watch->missing = missing;
    if (has_changed && listener->service_changed)
        listener->service_changed(listener->context);
}

static void end_comparison(struct kube_watch *watch, bool completed)
{
    const struct kube_listener *listener = &watch->catalog.listener;
    if (!watch->comparison)
        return;
    comparison_free(watch->comparison);
    watch->comparison = NULL;
    if (listener->compared)
        listener->compared(completed, listener->context);
}

/* Up to a quarter of `span`, so that watches which began together drift apart. */
static duration_t jitter(duration_t span)
{
    return clock_monotonic() * 7919 % (span / 4 + 1);
}

static duration_t grace_of(const struct kube_watch *watch)
{
    return MAX_OF(kube_client_watch_period(watch->client) / 4, SECOND);
}

static void recover(struct kube_watch *watch, const struct kube_response *response,
                    unsigned *failures, duration_t longest_pause)
{
    bool withdrawn = watch->optional && (response->status == 404 || watch->ended_by_server);
    bool routine = (watch->expired || response->status == 410 || withdrawn) && !*failures;
    watch->failure = response->error;
    end_comparison(watch, false);
    if (!routine && !watch->complained) {
        log_warn("cannot follow %s, and will keep trying: %s", watch->path, response->error.text);
        watch->complained = true;
    }
    duration_t pause = MIN_OF(FIRST_PAUSE << MIN_OF(*failures, 16), longest_pause);
    ++*failures;
    timer_arm(watch->pause, MAX_OF(pause - jitter(pause), response->retry_after));
    set_current(watch, false);
}

static bool read_error_event(struct kube_watch *watch, struct span status, struct error *error)
{
    struct span code = span_member(status, "code");
    watch->expired = code.length == 3 && text_starts_with(code.start, "410");
    char *message = span_member_text(status, "message");
    error_format(error, "the API server ended the watch: %s", message);
    free(message);
    return false;
}

static void note_progress(struct kube_watch *watch, struct span object)
{
    char *version = span_member_text(span_member(object, "metadata"), "resourceVersion");
    if (*version)
        replace_string(&watch->version, version);
    free(version);
    watch->heard_event = true;
    watch->last_news_at = clock_monotonic();
}

static bool on_event(struct span event, void *context, struct error *error)
{
    struct kube_watch *watch = context;
    struct span object = span_member(event, "object");
    if (!object.length || *object.start != '{')
        return FAIL(error, "a watch event has no object");
    char *type = span_member_text(event, "type");
    bool ok = true;
    if (text_equal(type, "ADDED") || text_equal(type, "MODIFIED"))
        catalog_put(&watch->catalog, object, (struct span){0});
    else if (text_equal(type, "DELETED"))
        catalog_remove(&watch->catalog, object);
    else if (text_equal(type, "ERROR"))
        ok = read_error_event(watch, object, error);
    else if (!text_equal(type, "BOOKMARK"))
        ok = FAIL(error, "a watch event has the unknown type \"%s\"", type);
    if (ok && watch->comparison)
        comparison_note_event(watch->comparison, object);
    if (ok)
        note_progress(watch, object);
    free(type);
    return ok;
}

static bool on_piece(const char *bytes, size_t length, void *context, struct error *error)
{
    struct kube_watch *watch = context;
    if (!watch->current)
        return FAIL(error, "the API server was slow to accept the watch");
    if (!watch->accepted_at) {
        watch->alive_at = watch->accepted_at = clock_monotonic();
        evtimer_del(watch->overdue);
    }
    return framer_feed(&watch->framer, bytes, length, error);
}

static void open_stream(struct kube_watch *watch);

static void on_stream_end(const struct kube_response *response, void *context)
{
    struct kube_watch *watch = context;
    watch->stream = NULL;
    watch->ended_by_server = kube_succeeded(response);
    evtimer_del(watch->overdue);
    bool worked =
        watch->heard_event ||
        (watch->accepted_at && clock_monotonic() - watch->accepted_at >= SHORTEST_HEALTHY_WATCH);
    if (worked) {
        watch->failed_watches = 0;
        watch->complained = false;
    }
    duration_t silence = clock_monotonic() - watch->last_news_at;
    if (!kube_succeeded(response)) {
        recover(watch, response, &watch->failed_watches, LONGEST_PAUSE_IF_LISTS_WORK);
    } else if (!worked || watch->framer.in_frame) {
        struct kube_response early = {0};
        error_format(&early.error, "the watch was cut short");
        recover(watch, &early, &watch->failed_watches, LONGEST_PAUSE_IF_LISTS_WORK);
    } else if (silence >= SILENT_PERIODS_BEFORE_A_LIST * kube_client_watch_period(watch->client)) {
        /* Only a list tells a quiet collection from a server that has gone back in time. */
        timer_arm(watch->pause, 0);
        timer_arm(watch->overdue, grace_of(watch));
    } else {
        open_stream(watch);
    }
}

static void on_overdue(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    set_current(context, false);
}

static void open_stream(struct kube_watch *watch)
{
    duration_t period = kube_client_watch_period(watch->client);
    duration_t grace = grace_of(watch);
    long seconds = (long)MAX_OF((period + jitter(period)) / SECOND, 1);
    char query[96];
    snprintf(query, sizeof query,
             "watch=true&allowWatchBookmarks=true&timeoutSeconds=%ld&resourceVersion=", seconds);
    char *path = path_with_query(watch->path, query, watch->version);
    framer_reset(&watch->framer);
    watch->accepted_at = 0;
    watch->heard_event = false;
    const char *accept =
        watch->catalog.listener.touched ? ACCEPT_ONLY("PartialObjectMetadata") : NULL;
    watch->stream = kube_stream_open(watch->client, path, accept, seconds * SECOND + grace,
                                     on_piece, on_stream_end, watch);
    timer_arm(watch->overdue, grace);
    free(path);
}

static void note_missing(struct kube_watch *watch)
{
    catalog_begin_list(&watch->catalog);
    catalog_end_list(&watch->catalog);
    evtimer_del(watch->overdue);
    set_missing(watch, true);
    watch->complained = false;
    watch->failed_lists = watch->failed_watches = 0;
    set_current(watch, true);
}

static void on_not_served(struct kube_watch *watch)
{
    watch->tried_other_path = watch->other_path && !watch->tried_other_path;
    if (watch->tried_other_path) {
        char *tried = watch->path;
        watch->pager.path = watch->path = watch->other_path;
        watch->other_path = tried;
        timer_arm(watch->pause, 0);
        return;
    }
    if (++watch->missed_lists < LISTS_BEFORE_A_VERSION_IS_MISSING)
        timer_arm(watch->pause, FIRST_PAUSE << (watch->missed_lists - 1));
    note_missing(watch);
}

static void on_listed(const struct kube_response *response, void *context)
{
    struct kube_watch *watch = context;
    if (watch->optional && response->status == 404) {
        on_not_served(watch);
        return;
    }
    watch->tried_other_path = false;
    set_missing(watch, false);
    if (!kube_succeeded(response)) {
        recover(watch, response, &watch->failed_lists, LONGEST_PAUSE);
        return;
    }
    catalog_end_list(&watch->catalog);
    replace_string(&watch->version, watch->pager.version ? watch->pager.version : "");
    watch->failed_lists = 0;
    watch->last_news_at = clock_monotonic();
    open_stream(watch);
    set_current(watch, true);
}

static void on_list_due(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct kube_watch *watch = context;
    end_comparison(watch, false);
    watch->expired = watch->ended_by_server = false;
    catalog_begin_list(&watch->catalog);
    pager_start(&watch->pager);
}

struct kube_watch *kube_watch_start(struct kube_client *client, const char *path,
                                    const struct kube_listener *listener)
{
    struct kube_watch *watch = NEW(struct kube_watch);
    watch->client = client;
    watch->alive_at = clock_monotonic();
    watch->path = xstrdup(path);
    watch->catalog.listener = *listener;
    watch->pager = (struct pager){.client = client,
                                  .path = watch->path,
                                  .catalog = &watch->catalog,
                                  .done = on_listed,
                                  .context = watch};
    watch->framer = (struct framer){.found = on_event, .context = watch};
    watch->pause = evtimer_new(kube_client_loop(client), on_list_due, watch);
    watch->overdue = evtimer_new(kube_client_loop(client), on_overdue, watch);
    timer_arm(watch->pause, 0);
    return watch;
}

struct kube_watch *kube_watch_start_optional(struct kube_client *client, const char *path,
                                             const char *other_path,
                                             const struct kube_listener *listener)
{
    struct kube_watch *watch = kube_watch_start(client, path, listener);
    watch->other_path = xstrdup(other_path);
    watch->optional = watch->missing = true;
    evtimer_del(watch->pause);
    return watch;
}

static void stop_asking(struct kube_watch *watch)
{
    if (watch->stream)
        kube_stream_cancel(watch->stream);
    watch->stream = NULL;
    pager_cancel(&watch->pager);
    evtimer_del(watch->pause);
    end_comparison(watch, false);
}

void kube_watch_set_defined(struct kube_watch *watch, bool defined)
{
    watch->missed_lists = 0;
    if (!defined) {
        stop_asking(watch);
        note_missing(watch);
    } else if (watch->missing) {
        stop_asking(watch);
        timer_arm(watch->pause, 0);
    }
}

void kube_watch_read_again(struct kube_watch *watch)
{
    if (kube_watch_is_empty(watch))
        return;
    stop_asking(watch);
    catalog_forget_versions(&watch->catalog);
    timer_arm(watch->pause, 0);
    timer_arm(watch->overdue, grace_of(watch));
}

void kube_watch_distrust(struct kube_watch *watch)
{
    if (watch->missing)
        return;
    stop_asking(watch);
    evtimer_del(watch->overdue);
    timer_arm(watch->pause, 0);
    set_current(watch, false);
}

static void on_compared(int differences, void *context)
{
    struct kube_watch *watch = context;
    end_comparison(watch, differences >= 0);
    if (differences > 0)
        kube_watch_distrust(watch);
}

bool kube_watch_compare(struct kube_watch *watch)
{
    if (watch->comparison || !watch->stream)
        return false;
    watch->comparison = comparison_start(&(struct comparison_plan){
        watch->client, watch->path, &watch->catalog, grace_of(watch), on_compared, watch});
    return true;
}

bool kube_watch_is_served(const struct kube_watch *watch)
{
    return !watch->missing;
}

duration_t kube_watch_age(const struct kube_watch *watch)
{
    return clock_monotonic() - MAX_OF(watch->alive_at, watch->last_news_at);
}

bool kube_watch_is_empty(const struct kube_watch *watch)
{
    return !watch->catalog.entries;
}

bool kube_watch_has(const struct kube_watch *watch, const char *name)
{
    return catalog_has(&watch->catalog, name);
}

const char *kube_watch_failure(const struct kube_watch *watch)
{
    return watch->complained ? watch->failure.text : NULL;
}

void kube_watch_stop(struct kube_watch *watch)
{
    if (!watch)
        return;
    watch->catalog.listener.compared = NULL;
    stop_asking(watch);
    pager_free(&watch->pager);
    catalog_free(&watch->catalog);
    framer_reset(&watch->framer);
    event_free(watch->pause);
    event_free(watch->overdue);
    free(watch->version);
    free(watch->other_path);
    free(watch->path);
    free(watch);
}

bool kube_watch_is_current(const struct kube_watch *watch)
{
    return watch->current;
}

struct kube_response kube_list(struct kube_client *client, const char *path,
                               const struct kube_listener *listener)
{
    struct kube_batch batch = {.client = client};
    const struct kube_response *listed = kube_batch_list(&batch, path, listener);
    kube_batch_wait(&batch);
    struct kube_response response = *listed;
    kube_batch_free(&batch);
    return response;
}
