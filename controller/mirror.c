#include "controller/mirror.h"

#include "base/log.h"
#include "kube/feed.h"
#include "kube/json.h"

struct reflection {
    struct mirror *mirror;
    const struct feed *feed;
    struct kube_watch *watch;
};

struct mirror {
    struct engine *engine;
    struct event *wake;
    size_t count;
    struct reflection *reflections;
};

static void on_change(void *context)
{
    const struct reflection *reflection = context;
    event_active(reflection->mirror->wake, EV_TIMEOUT, 0);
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
    on_change(context);
}

static void on_remove(const struct kube_identity *identity, const json_t *last, void *context)
{
    const struct reflection *reflection = context;
    feed_remove(reflection->feed, reflection->mirror->engine, identity, last);
    on_change(context);
}

static void on_unreadable(const struct kube_identity *identity, const char *why, void *context)
{
    warn_of(context, identity->ns, identity->name, why);
}

struct mirror *mirror_start(struct kube_client *client, struct engine *engine, struct event *wake)
{
    struct mirror *mirror = NEW(struct mirror);
    *mirror = (struct mirror){engine, wake, feed_count(),
                              xcalloc(feed_count(), sizeof *mirror->reflections)};
    for (size_t i = 0; i < mirror->count; i++) {
        struct reflection *reflection = &mirror->reflections[i];
        *reflection = (struct reflection){.mirror = mirror, .feed = feed_at(i)};
        char *path = feed_path(reflection->feed);
        reflection->watch = kube_watch_start(client, path,
                                             &(struct kube_listener){.put = on_put,
                                                                     .remove = on_remove,
                                                                     .unreadable = on_unreadable,
                                                                     .freshness_changed = on_change,
                                                                     .context = reflection});
        free(path);
    }
    return mirror;
}

void mirror_stop(struct mirror *mirror)
{
    if (!mirror)
        return;
    for (size_t i = 0; i < mirror->count; i++)
        kube_watch_stop(mirror->reflections[i].watch);
    free(mirror->reflections);
    free(mirror);
}

const char *mirror_stale_kind(const struct mirror *mirror)
{
    for (size_t i = 0; i < mirror->count; i++) {
        if (!kube_watch_is_current(mirror->reflections[i].watch))
            return feed_kind(mirror->reflections[i].feed);
    }
    return NULL;
}
