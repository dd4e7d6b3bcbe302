#include "tests/scenarios/world/watches.h"

#include "kube/feed.h"
#include "kube/names.h"
#include "tests/scenarios/world/world.h"

static const char *or_dash(const char *text)
{
    return text ? text : "-";
}

static void trace_change(struct world *world, const json_t *object, bool removed)
{
    const char *name = name_of(object), *version = field_text(object, "metadata.resourceVersion");
    if (removed)
        world_trace(world, "    %s %s is gone", field_text(object, "kind"), name);
    else if (kind_of(object) == KIND_POD)
        world_trace(world, "    Pod %s v%s %s%s%s nominated=%s node=%s", name, version,
                    field_text(object, "status.phase"), pod_json_is_gated(object) ? " gated" : "",
                    pod_json_is_deleting(object) ? " deleting" : "",
                    or_dash(pod_json_nomination(object)), or_dash(pod_json_node(object)));
    else if (kind_of(object) == KIND_JOB)
        world_trace(world, "    Job %s v%s %s state=%s succeeded=%d %s", name, version,
                    field_true(object, "spec.suspend") ? "suspended" : "resumed",
                    or_dash(object_annotation(object, STAMP_STATE)),
                    (int)field_integer(object, "status.succeeded", 0),
                    or_dash(job_json_outcome(object)));
    else
        world_trace(world, "    %s %s v%s", field_text(object, "kind"), name, version);
}

static void enqueue(struct world *world, json_t *object, bool removed, bool listed)
{
    struct kind_watch *watch = &world->watches.of[kind_of(object)];
    ARRAY_PUSH(&watch->events, {json_incref(object), world->now, removed, listed});
}

void watches_announce(struct world *world, json_t *object, bool removed)
{
    world->busy = true;
    trace_change(world, object, removed);
    enqueue(world, object, removed, false);
}

static json_t *under_real_name(json_t *object)
{
    if (kind_of(object) != KIND_JOB_QUEUE)
        return json_incref(object);
    json_t *copy = json_deep_copy(object);
    set_at(copy, "metadata name", json_string(JOBQUEUE_NAME));
    return copy;
}

static void deliver(struct world *world, const struct watch_event *event)
{
    json_t *object = event->object;
    const struct feed *feed = feed_for_kind(field_text(object, "kind"));
    if (event->sent < world->now)
        world_trace(world, "  late: %s v%s%s", name_of(object),
                    field_text(object, "metadata.resourceVersion"), event->removed ? " gone" : "");
    world->busy = true;
    if (event->removed) {
        struct kube_identity identity = {namespace_of(object), name_of(object), uid_of(object)};
        feed_remove(feed, world->daemon.engine, &identity, event->listed ? NULL : object);
        objects_remove(&world->watches.seen, object);
        return;
    }
    struct error error;
    json_auto_t *real = under_real_name(object);
    if (!feed_put(feed, world->daemon.engine, real, &error))
        world_trace(world, "  unreadable: %s: %s", name_of(object), error.text);
    objects_put(&world->watches.seen, object);
}

void watches_deliver(struct world *world)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        struct kind_watch *watch = &world->watches.of[kind];
        while (!watch->paused && watch->events.count > 0 &&
               world_reached(world, watch->events.items[0].sent + watch->lag)) {
            deliver(world, &watch->events.items[0]);
            json_decref(watch->events.items[0].object);
            ARRAY_REMOVE(&watch->events, 0);
        }
    }
}

void watches_drop(struct world *world)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        ARRAY_EACH (event, &world->watches.of[kind].events)
            json_decref(event->object);
        ARRAY_FREE(&world->watches.of[kind].events);
    }
}

void watches_relist(struct world *world)
{
    watches_drop(world);
    for (enum object_kind kind = 0; kind < KIND_COUNT; kind++) {
        EACH_OBJECT (object, &world->watches.seen, kind) {
            if (!objects_find_uid(&world->objects, kind, name_of(object), uid_of(object)))
                enqueue(world, object, true, true);
        }
        /* Newest first, so that an engine which takes a list's order for arrival is found out. */
        json_auto_t *objects = objects_list(&world->objects, kind);
        for (size_t i = json_array_size(objects); i-- > 0;)
            enqueue(world, json_array_get(objects, i), false, true);
    }
}

bool watches_are_listing(const struct world *world)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        const struct kind_watch *watch = &world->watches.of[kind];
        if (watch->events.count > 0 && watch->events.items[0].listed)
            return true;
    }
    return false;
}

bool watches_are_drained(const struct world *world)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        if (world->watches.of[kind].events.count > 0)
            return false;
    }
    return true;
}
