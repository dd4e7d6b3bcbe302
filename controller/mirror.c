/*
 * A collection that comes with a CRD is asked for only while that CRD exists. If it cannot be
 * listed although the rest of the cluster can, it is set aside: the engine goes on with what it
 * last knew of it, so that one broken operator does not stop every queue.
 */
#include "controller/mirror.h"

#include "base/log.h"
#include "kube/feed.h"
#include "kube/json.h"
#include "kube/timer.h"

#define DEFINITIONS_PATH "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

enum {
    SECONDS_OF_FAILURE_TO_SET_ASIDE = 5
};

struct reflection {
    struct mirror *mirror;
    const struct feed *feed;
    struct kube_watch *watch;
    char *definition;        /* the name of its CRD, if it is optional */
    bool definition_changed; /* and the watch has not been told */
    unsigned seconds_failing;
    bool set_aside;
};

struct mirror {
    struct kube_client *client;
    struct engine *engine;
    struct event *wake;
    struct kube_watch *definitions;
    struct event *redefine;
    struct event *patience;
    ARRAY(struct reflection *) reflections;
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

static void on_put(const json_t *object, void *context)
{
    const struct reflection *reflection = context;
    struct error error;
    if (!feed_put(reflection->feed, reflection->mirror->engine, object, &error))
        warn_of(reflection, field_text(object, "metadata.namespace"),
                field_text(object, "metadata.name"), error.text);
    wake_daemon(reflection->mirror);
}

static void on_remove(const struct kube_identity *identity, const json_t *last, void *context)
{
    const struct reflection *reflection = context;
    feed_remove(reflection->feed, reflection->mirror->engine, identity, last);
    wake_daemon(reflection->mirror);
}

static void on_unreadable(const struct kube_identity *identity, const char *why, void *context)
{
    warn_of(context, identity->ns, identity->name, why);
}

static bool is_awaited(const struct reflection *reflection)
{
    return !reflection->set_aside && !kube_watch_is_current(reflection->watch);
}

static const char *stale_kind(const struct mirror *mirror, bool optional)
{
    ARRAY_EACH (each, &mirror->reflections) {
        if (feed_is_optional((*each)->feed) == optional && is_awaited(*each))
            return feed_kind((*each)->feed);
    }
    return NULL;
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
        reflection->set_aside = true;
        wake_daemon(mirror);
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
        reflection->set_aside = false;
    }
    if (!evtimer_pending(mirror->patience, NULL))
        timer_arm(mirror->patience, SECOND);
    wake_daemon(mirror);
}

static void on_redefine(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    const struct mirror *mirror = context;
    wake_daemon(mirror);
    if (!kube_watch_is_current(mirror->definitions))
        return;
    ARRAY_EACH (each, &mirror->reflections) {
        struct reflection *reflection = *each;
        if (reflection->definition_changed)
            kube_watch_set_defined(reflection->watch,
                                   kube_watch_has(mirror->definitions, reflection->definition));
        reflection->definition_changed = false;
    }
}

static void on_definitions_changed(void *context)
{
    const struct mirror *mirror = context;
    event_active(mirror->redefine, EV_TIMEOUT, 0);
}

static void on_definition_touched(const struct kube_identity *identity, void *context)
{
    const struct mirror *mirror = context;
    ARRAY_EACH (each, &mirror->reflections) {
        if (text_equal((*each)->definition, identity->name)) {
            (*each)->definition_changed = true;
            on_definitions_changed(context);
        }
    }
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
    *reflection = (struct reflection){.mirror = mirror, .feed = feed};
    struct kube_listener listener = {.put = on_put,
                                     .remove = on_remove,
                                     .unreadable = on_unreadable,
                                     .freshness_changed = on_freshness_changed,
                                     .context = reflection};
    char *path = feed_path(feed);
    if (feed_is_optional(feed)) {
        reflection->definition = feed_definition_name(feed);
        reflection->definition_changed = true;
        reflection->watch = kube_watch_start_optional(mirror->client, path, &listener);
    } else {
        reflection->watch = kube_watch_start(mirror->client, path, &listener);
    }
    ARRAY_PUSH(&mirror->reflections, reflection);
    free(path);
}

struct mirror *mirror_start(struct kube_client *client, struct engine *engine, struct event *wake)
{
    struct mirror *mirror = NEW(struct mirror);
    *mirror = (struct mirror){.client = client, .engine = engine, .wake = wake};
    mirror->redefine = evtimer_new(kube_client_loop(client), on_redefine, mirror);
    mirror->patience = evtimer_new(kube_client_loop(client), on_patience, mirror);
    mirror->definitions =
        kube_watch_start(client, DEFINITIONS_PATH,
                         &(struct kube_listener){.touched = on_definition_touched,
                                                 .remove = on_definition_removed,
                                                 .freshness_changed = on_definitions_changed,
                                                 .context = mirror});
    for (size_t i = 0; i < feed_count(); i++)
        reflect(mirror, feed_at(i));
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
    event_free(mirror->redefine);
    event_free(mirror->patience);
    free(mirror);
}

const char *mirror_stale_kind(const struct mirror *mirror)
{
    const char *required = stale_kind(mirror, false);
    if (required)
        return required;
    return kube_watch_is_current(mirror->definitions) ? stale_kind(mirror, true)
                                                      : "CustomResourceDefinition";
}
