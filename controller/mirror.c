/*
 * A collection that comes with a CRD is asked for only while that CRD exists. If it cannot be
 * listed although the rest of the cluster can, it is set aside: the engine goes on with what it
 * last knew of it, so that one broken operator does not stop every queue.
 */
#include "controller/mirror.h"

#include "base/log.h"
#include "kube/feed.h"
#include "kube/json.h"
#include "kube/peers/collections.h"
#include "kube/timer.h"
#include "queue/device_events.h"

#define DEFINITIONS_PATH "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

enum {
    SECONDS_OF_FAILURE_TO_SET_ASIDE = 5
};

struct reflection {
    struct mirror *mirror;
    const struct feed *feed;
    const struct workload_kind
        *kind; /* by which its objects were read; NULL if they are no workloads */
    struct kube_watch *watch;
    char *definition;        /* the name of its CRD, if it has one */
    bool definition_changed; /* and the watch has not been told */
    unsigned seconds_failing;
    bool set_aside;
};

struct mirror {
    struct kube_client *client;
    struct engine *engine;
    struct event *wake;
    struct kube_watch *definitions;
    struct event *review;
    struct event *patience;
    ARRAY(struct reflection *) reflections;
    size_t feeds_followed;
    bool has_been_whole;
    struct mirror_comparisons comparisons;
    struct {
        size_t pending; /* collections, as is the next */
        size_t completed;
        size_t differences;
    } comparing;
};

static void wake_daemon(const struct mirror *mirror)
{
    event_active(mirror->wake, EV_TIMEOUT, 0);
}

static void warn_of(const struct reflection *reflection, const char *ns, const char *name,
                    const char *why)
{
    log_warn("cannot read %s %s%s%s: %s", feed_kind(reflection->feed), ns ? ns : "",
             ns && *ns ? "/" : "", name ? name : "", why);
}

static void note_change(const struct reflection *reflection)
{
    wake_daemon(reflection->mirror);
    if (!feed_is_optional(reflection->feed))
        return;
    ARRAY_EACH (each, &reflection->mirror->reflections) {
        if (feed_depends_on((*each)->feed, reflection->feed))
            kube_watch_read_again((*each)->watch);
    }
}

static void on_put(const json_t *object, void *context)
{
    const struct reflection *reflection = context;
    struct error error;
    if (!feed_put(reflection->feed, reflection->mirror->engine, object, &error))
        warn_of(reflection, field_text(object, "metadata.namespace"),
                field_text(object, "metadata.name"), error.text);
    note_change(reflection);
}

static void on_remove(const struct kube_identity *identity, const json_t *last, void *context)
{
    const struct reflection *reflection = context;
    feed_remove(reflection->feed, reflection->mirror->engine, identity, last);
    note_change(reflection);
}

static void on_unreadable(const struct kube_identity *identity, const char *why, void *context)
{
    warn_of(context, identity->ns, identity->name, why);
}

static void on_differs(const struct kube_identity *identity, enum kube_difference difference,
                       void *context)
{
    static const char *const faults[] = {[KUBE_MISSED] = "was missing from",
                                         [KUBE_OUTDATED] = "was out of date in",
                                         [KUBE_PHANTOM] = "had gone, but was still in"};
    const struct reflection *reflection = context;
    reflection->mirror->comparisons.differences[difference]++;
    reflection->mirror->comparing.differences++;
    log_warn("%s %s%s%s %s the cache; listing again", feed_kind(reflection->feed), identity->ns,
             *identity->ns ? "/" : "", identity->name, faults[difference]);
}

static void on_compared(bool completed, void *context)
{
    const struct reflection *reflection = context;
    struct mirror *mirror = reflection->mirror;
    mirror->comparing.completed += completed;
    if (--mirror->comparing.pending)
        return;
    mirror->comparisons.completed++;
    log_info("compared %zu collections with the cluster: %zu difference%s",
             mirror->comparing.completed, mirror->comparing.differences,
             text_plural(mirror->comparing.differences));
}

void mirror_compare(struct mirror *mirror)
{
    if (mirror->comparing.pending)
        return;
    mirror->comparing.completed = mirror->comparing.differences = 0;
    ARRAY_EACH (each, &mirror->reflections)
        mirror->comparing.pending += kube_watch_compare((*each)->watch);
    if (!mirror->comparing.pending)
        log_warn("nothing can be compared with the cluster while no watch is open");
}

const struct mirror_comparisons *mirror_comparisons(const struct mirror *mirror)
{
    return &mirror->comparisons;
}

static void add_health(struct watch_healths *healths, const char *kind,
                       const struct kube_watch *watch)
{
    struct watch_health health = {kind, kube_watch_age(watch), !kube_watch_is_current(watch)};
    ARRAY_EACH (namesake, healths) {
        if (text_equal(namesake->kind, kind)) {
            namesake->age = MAX_OF(namesake->age, health.age);
            namesake->is_stale |= health.is_stale;
            return;
        }
    }
    ARRAY_PUSH(healths, health);
}

struct watch_healths mirror_watch_healths(const struct mirror *mirror)
{
    struct watch_healths healths = {0};
    add_health(&healths, "CustomResourceDefinition", mirror->definitions);
    ARRAY_EACH (each, &mirror->reflections) {
        if (kube_watch_is_served((*each)->watch) || !kube_watch_is_current((*each)->watch))
            add_health(&healths, feed_kind((*each)->feed), (*each)->watch);
    }
    return healths;
}

/* After start-up, an empty optional collection has told the engine nothing that could be stale. */
static bool is_awaited(const struct reflection *reflection)
{
    bool is_harmless = feed_is_optional(reflection->feed) && reflection->mirror->has_been_whole &&
                       kube_watch_is_empty(reflection->watch);
    return !is_harmless && !reflection->set_aside && !kube_watch_is_current(reflection->watch);
}

static bool awaits_companion(const struct reflection *reflection)
{
    ARRAY_EACH (each, &reflection->mirror->reflections) {
        if (feed_depends_on(reflection->feed, (*each)->feed) && is_awaited(*each))
            return true;
    }
    return false;
}

static void review_soon(void *context)
{
    const struct mirror *mirror = context;
    event_active(mirror->review, EV_TIMEOUT, 0);
}

static const char *stale_kind(const struct mirror *mirror, bool optional)
{
    ARRAY_EACH (each, &mirror->reflections) {
        if (feed_is_optional((*each)->feed) == optional && is_awaited(*each))
            return feed_kind((*each)->feed);
    }
    return NULL;
}

static void note_whether_devices_are_seen(const struct mirror *mirror)
{
    bool unseen = false;
    ARRAY_EACH (each, &mirror->reflections) {
        unseen |= feed_is_about_devices((*each)->feed) &&
                  ((*each)->set_aside || !kube_watch_is_served((*each)->watch));
    }
    engine_set_devices_unseen(mirror->engine, unseen);
}

static void set_aside(struct reflection *reflection, bool aside)
{
    reflection->set_aside = aside;
    if (reflection->kind)
        engine_set_kind_unseen(reflection->mirror->engine, reflection->kind->name, aside);
    note_whether_devices_are_seen(reflection->mirror);
    review_soon(reflection->mirror);
}

static void on_patience(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct mirror *mirror = context;
    bool server_answers = !stale_kind(mirror, false);
    ARRAY_EACH (each, &mirror->reflections) {
        struct reflection *reflection = *each;
        const char *failure = is_awaited(reflection) ? kube_watch_failure(reflection->watch) : NULL;
        reflection->seconds_failing =
            server_answers && failure ? reflection->seconds_failing + 1 : 0;
        if (reflection->seconds_failing < SECONDS_OF_FAILURE_TO_SET_ASIDE)
            continue;
        log_error("going on without %s objects, which cannot be listed: %s",
                  feed_kind(reflection->feed), failure);
        set_aside(reflection, true);
    }
    if (mirror_stale_kind(mirror))
        timer_arm(mirror->patience, SECOND);
}

static void on_freshness_changed(void *context)
{
    struct reflection *reflection = context;
    struct mirror *mirror = reflection->mirror;
    if (reflection->set_aside && kube_watch_is_current(reflection->watch)) {
        log_info("%s objects are in view again", feed_kind(reflection->feed));
        set_aside(reflection, false);
    }
    note_whether_devices_are_seen(mirror);
    if (!evtimer_pending(mirror->patience, NULL))
        timer_arm(mirror->patience, SECOND);
    review_soon(mirror);
}

static void pass_on_definition(struct reflection *reflection)
{
    const struct kube_watch *definitions = reflection->mirror->definitions;
    if (!reflection->definition_changed || !kube_watch_is_current(definitions) ||
        awaits_companion(reflection))
        return;
    reflection->definition_changed = false;
    kube_watch_set_defined(reflection->watch,
                           !reflection->definition ||
                               kube_watch_has(definitions, reflection->definition));
}

static void on_review(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct mirror *mirror = context;
    ARRAY_EACH (each, &mirror->reflections)
        pass_on_definition(*each);
    mirror->has_been_whole = mirror->has_been_whole || !mirror_stale_kind(mirror);
    wake_daemon(mirror);
}

static void on_definition_touched(const struct kube_identity *identity, void *context)
{
    const struct mirror *mirror = context;
    ARRAY_EACH (each, &mirror->reflections) {
        if (text_equal((*each)->definition, identity->name)) {
            (*each)->definition_changed = true;
            review_soon(context);
        }
    }
}

/* An upgrade restarts the API server, which interrupts this watch, and may bring new kinds. */
static void on_definitions_freshness_changed(void *context)
{
    const struct mirror *mirror = context;
    ARRAY_EACH (each, &mirror->reflections)
        (*each)->definition_changed |= feed_is_optional((*each)->feed) && !(*each)->definition;
    review_soon(context);
}

static void on_definition_removed(const struct kube_identity *identity, const json_t *last,
                                  void *context)
{
    (void)last;
    on_definition_touched(identity, context);
}

static void reflect(struct mirror *mirror, const struct feed *feed)
{
    struct reflection *reflection = NEW(struct reflection);
    *reflection =
        (struct reflection){.mirror = mirror, .feed = feed, .kind = feed_workload_kind(feed)};
    struct kube_listener listener = {.put = on_put,
                                     .remove = on_remove,
                                     .unreadable = on_unreadable,
                                     .differs = on_differs,
                                     .compared = on_compared,
                                     .freshness_changed = on_freshness_changed,
                                     .service_changed = on_freshness_changed,
                                     .context = reflection};
    char *path = feed_path(feed);
    if (feed_is_optional(feed)) {
        reflection->definition = feed_definition_name(feed);
        reflection->definition_changed = true;
        char *older_path = feed_older_path(feed);
        reflection->watch = kube_watch_start_optional(mirror->client, path, older_path, &listener);
        free(older_path);
    } else {
        reflection->watch = kube_watch_start(mirror->client, path, &listener);
    }
    ARRAY_PUSH(&mirror->reflections, reflection);
    free(path);
}

void mirror_follow_kinds(struct mirror *mirror)
{
    while (mirror->feeds_followed < feed_count())
        reflect(mirror, feed_at(mirror->feeds_followed++));
    ARRAY_EACH (each, &mirror->reflections) {
        struct reflection *reflection = *each;
        if (reflection->kind != feed_workload_kind(reflection->feed))
            kube_watch_read_again(reflection->watch);
        reflection->kind = feed_workload_kind(reflection->feed);
    }
    review_soon(mirror);
}

void mirror_distrust(struct mirror *mirror)
{
    kube_watch_distrust(mirror->definitions);
    ARRAY_EACH (each, &mirror->reflections)
        kube_watch_distrust((*each)->watch);
}

struct mirror *mirror_start(struct kube_client *client, struct engine *engine,
                            const struct peers *peers, struct event *wake)
{
    struct mirror *mirror = NEW(struct mirror);
    *mirror = (struct mirror){.client = client, .engine = engine, .wake = wake};
    mirror->review = evtimer_new(kube_client_loop(client), on_review, mirror);
    mirror->patience = evtimer_new(kube_client_loop(client), on_patience, mirror);
    mirror->definitions = kube_watch_start(
        client, DEFINITIONS_PATH,
        &(struct kube_listener){.touched = on_definition_touched,
                                .remove = on_definition_removed,
                                .freshness_changed = on_definitions_freshness_changed,
                                .context = mirror});
    for (size_t i = 0; i < peer_collection_count(); i++) {
        if (peers->enabled[peer_collection_at(i)->peer])
            reflect(mirror, feed_of_peer_collection(i));
    }
    mirror_follow_kinds(mirror);
    return mirror;
}

void mirror_stop(struct mirror *mirror)
{
    if (!mirror)
        return;
    ARRAY_EACH (each, &mirror->reflections) {
        kube_watch_stop((*each)->watch);
        free((*each)->definition);
        free(*each);
    }
    ARRAY_FREE(&mirror->reflections);
    kube_watch_stop(mirror->definitions);
    event_free(mirror->review);
    event_free(mirror->patience);
    free(mirror);
}

bool mirror_knows(const struct mirror *mirror, const char *kind)
{
    ARRAY_EACH (each, &mirror->reflections) {
        if (text_equal(feed_kind((*each)->feed), kind) && is_awaited(*each))
            return false;
    }
    return true;
}

const char *mirror_stale_kind(const struct mirror *mirror)
{
    const char *required = stale_kind(mirror, false);
    if (required)
        return required;
    return kube_watch_is_current(mirror->definitions) ? stale_kind(mirror, true)
                                                      : "CustomResourceDefinition";
}
