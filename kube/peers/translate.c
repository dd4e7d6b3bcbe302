/*
 * Nothing records which annotations came from a peer. On an update, one counts as ours if it is
 * what the old object's keys stood for.
 */
#include "base/text.h"
#include "kube/annotations.h"
#include "kube/json.h"
#include "kube/peers/dialect.h"

#define SCHEDULER "schedulerName"

static const char *peer_scheduler(const struct dialect *dialect, const json_t *object,
                                  const struct pod_template *template)
{
    const json_t *spec = pointer_find(object, template->spec);
    for (const char *const *name = dialect->schedulers; *name; name++)
        if (field_is(spec, SCHEDULER, *name))
            return *name;
    return NULL;
}

static void read_markers(struct reading *reading, const struct dialect *dialect,
                         const struct pod_templates *templates)
{
    for (const char *const *key = dialect->markers; *key; key++)
        if (dialect->marks_templates ? reading_find(reading, *key)
                                     : metadata_value(&reading->own, *key))
            reading_add(reading, "queued", *key, "true");
    ARRAY_EACH (template, templates) {
        if (peer_scheduler(dialect, reading->object, template))
            reading_add(reading, "queued", SCHEDULER, "true");
    }
}

static struct reading read_object(const struct peers *peers, const struct workload_kind *kind,
                                  const json_t *object)
{
    struct pod_templates templates = {0};
    if (object)
        kind->find_templates(kind, object, &templates);
    struct reading reading = reading_start(kind, object, &templates);
    for (enum peer peer = 0; peer < PEER_COUNT; peer++) {
        if (peers->enabled[peer]) {
            read_markers(&reading, dialect_of(peer), &templates);
            dialect_of(peer)->read(&reading);
        }
    }
    pod_templates_free(&templates);
    return reading;
}

struct translation {
    json_t *object;
    const json_t *old;
    struct reading now;
    struct reading before;
};

/* Whether the annotation is ours to write, now that its key stands for `value` (or for nothing). */
static bool follows_peer(const struct translation *translation, const char *name, const char *key,
                         const char *value)
{
    const char *current = object_annotation(translation->object, key);
    const char *previous = object_annotation(translation->old, key);
    const char *derived = reading_meaning(&translation->before, name);
    if (!current)
        return previous || !text_equal(value, derived);
    return text_equal(current, previous) && text_equal(previous, derived);
}

static bool write_meaning(struct translation *translation, const struct meaning *meaning,
                          struct error *error)
{
    char *key = xasprintf(MUSTER_PREFIX "%s", meaning->name);
    const char *current = object_annotation(translation->object, key);
    bool valid = true;
    if (follows_peer(translation, meaning->name, key, meaning->value)) {
        valid = annotation_check(key, meaning->value, error) ||
                FAIL_IN(error, "%s has a bad value", meaning->source);
        object_annotate(translation->object, key, meaning->value);
    } else if (current && !text_equal(current, meaning->value) &&
               !text_equal(meaning->value, reading_meaning(&translation->before, meaning->name))) {
        reading_warn(&translation->now, "%s is ignored, since %s is set", meaning->source, key);
    }
    free(key);
    return valid;
}

/* A rewritten schedulerName no longer stands for `queued`, but a workload never leaves the queue.
 */
static void drop_lost_meanings(struct translation *translation)
{
    ARRAY_EACH (lost, &translation->before.meanings) {
        char *key = xasprintf(MUSTER_PREFIX "%s", lost->name);
        if (!text_equal(key, ANNOTATION_QUEUED) &&
            !reading_meaning(&translation->now, lost->name) &&
            follows_peer(translation, lost->name, key, NULL))
            object_annotate(translation->object, key, NULL);
        free(key);
    }
}

/* A name that the old object has stays, since a template may be immutable. */
static void use_default_scheduler(const struct peers *peers, const struct workload_kind *kind,
                                  json_t *object, const json_t *old)
{
    struct pod_templates templates = {0};
    kind->find_templates(kind, object, &templates);
    ARRAY_EACH (template, &templates) {
        for (enum peer peer = 0; peer < PEER_COUNT; peer++) {
            if (peers->enabled[peer] && peer_scheduler(dialect_of(peer), object, template) &&
                !peer_scheduler(dialect_of(peer), old, template))
                json_object_set_new(pointer_find(object, template->spec), SCHEDULER,
                                    json_string("default-scheduler"));
        }
    }
    pod_templates_free(&templates);
}

static bool write_meanings(struct translation *translation, struct error *error)
{
    const struct reading *now = &translation->now;
    const struct reading *before = &translation->before;
    if (now->refused && !(before->refused && text_equal(now->refusal.text, before->refusal.text)))
        return FAIL(error, "%s", now->refusal.text);
    ARRAY_EACH (meaning, &now->meanings) {
        if (!write_meaning(translation, meaning, error))
            return false;
    }
    drop_lost_meanings(translation);
    return true;
}

bool peers_translate(const struct peers *peers, const struct workload_kind *kind, json_t *object,
                     const json_t *old, struct strings *warnings, struct error *error)
{
    if (annotations_opt_out(object) || (old && !workload_is_queued(kind, old)))
        return true;
    struct translation translation = {object, old, read_object(peers, kind, object),
                                      read_object(peers, kind, old)};
    bool valid = write_meanings(&translation, error);
    use_default_scheduler(peers, kind, object, old);
    ARRAY_EACH (warning, &translation.now.warnings) {
        if (!strings_contain(&translation.before.warnings, *warning))
            strings_add(warnings, *warning);
    }
    reading_free(&translation.now);
    reading_free(&translation.before);
    return valid;
}
