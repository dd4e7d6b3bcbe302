#include "kube/rules/additions.h"

#include "kube/decode/parts.h"
#include "kube/json.h"
#include "kube/kinds/computed.h"
#include "kube/names.h"
#include "queue/objects/rules.h"
#include "queue/objects/scheduler_config.h"

enum {
    LONGEST_RECORD = 256 * 1024 /* all of an object's annotations may be no longer */
};

enum layout {
    LAYOUT_TEXT,
    LAYOUT_MAP,
    LAYOUT_LIST,
};

static const struct place {
    const char *name;
    enum layout layout;
    const char *identity; /* the field by which a list's items are told apart */
} places[ADD_FIELD_COUNT] = {
    [ADD_PRIORITY_CLASS] = {"priorityClassName", LAYOUT_TEXT},
    [ADD_SCHEDULER] = {"schedulerName", LAYOUT_TEXT},
    [ADD_RUNTIME_CLASS] = {"runtimeClassName", LAYOUT_TEXT},
    [ADD_NODE_SELECTOR] = {"nodeSelector", LAYOUT_MAP},
    [ADD_TOLERATION] = {"tolerations", LAYOUT_LIST},
    [ADD_VOLUME] = {"volumes", LAYOUT_LIST, "name"},
    [ADD_VARIABLE] = {"env", LAYOUT_LIST, "name"},
    [ADD_MOUNT] = {"volumeMounts", LAYOUT_LIST, "mountPath"},
};

static bool is_of_container(enum addition_field where)
{
    return where >= ADD_VARIABLE;
}

static struct tolerations read_tolerations(const json_t *list)
{
    struct error left_to_the_api_server;
    struct cursor root = cursor_root(list, &left_to_the_api_server);
    return decode_tolerations(&root, "");
}

static bool is_tolerated(const json_t *list, const json_t *value)
{
    json_t *alone = json_pack("[o]", json_deep_copy(value));
    struct tolerations own = read_tolerations(list);
    struct tolerations wanted = read_tolerations(alone);
    bool covered = !wanted.count || tolerations_cover(&own, &wanted.items[0]);
    tolerations_free(&wanted);
    tolerations_free(&own);
    json_decref(alone);
    return covered;
}

bool addition_is_forestalled(const json_t *holder, enum addition_field where, const json_t *value)
{
    const struct place *place = &places[where];
    const json_t *own = field(holder, place->name);
    switch (place->layout) {
    case LAYOUT_TEXT:
        /* The API server has filled this name in before any webhook is asked. */
        return field_text(holder, place->name) &&
               !(where == ADD_SCHEDULER && field_is(holder, place->name, DEFAULT_SCHEDULER));
    case LAYOUT_MAP:
        return json_object_get(own, json_object_iter_key(json_object_iter((json_t *)value))) !=
               NULL;
    default:
        if (!place->identity)
            return is_tolerated(own, value);
        return list_find(own, place->identity, field_text(value, place->identity)) != NULL;
    }
}

bool addition_make(json_t *holder, enum addition_field where, const json_t *value)
{
    if (!json_is_object(holder) || addition_is_forestalled(holder, where, value))
        return false;
    const struct place *place = &places[where];
    json_t *copy = json_deep_copy(value);
    if (place->layout == LAYOUT_LIST)
        computed_append(holder, place->name, copy);
    else if (place->layout == LAYOUT_MAP && field(holder, place->name))
        json_object_update_new(field(holder, place->name), copy);
    else
        json_object_set_new(holder, place->name, copy);
    return true;
}

json_t *addition_entry(const json_t *holder, enum addition_field where, const json_t *value)
{
    const char *container = is_of_container(where) ? field_text(holder, "name") : NULL;
    return json_pack("[sso]", container ? container : "", places[where].name,
                     json_deep_copy(value));
}

json_t *additions_read(const json_t *object)
{
    const char *text = object_annotation(object, MARK_ADDED);
    return text && strlen(text) <= LONGEST_RECORD ? json_loads(text, 0, NULL) : NULL;
}

static struct pod_templates find_heirs(const struct workload_kind *kind, const json_t *object)
{
    struct pod_templates heirs = {0};
    if (kind->render_child)
        kind->find_templates(kind, object, &heirs);
    return heirs;
}

void additions_write(const struct workload_kind *kind, json_t *object, const json_t *record)
{
    char *text =
        json_object_size(record) ? json_dumps(record, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
    object_annotate(object, MARK_ADDED, text);
    struct pod_templates heirs = find_heirs(kind, object);
    ARRAY_EACH (heir, &heirs) {
        if (text)
            json_object_set_new(pointer_make(object, heir->annotations), MARK_ADDED,
                                json_string(text));
        else
            json_object_del(pointer_find(object, heir->annotations), MARK_ADDED);
    }
    pod_templates_free(&heirs);
    free(text);
}

bool additions_are_handed_down(const struct workload_kind *kind, const json_t *object)
{
    struct pod_templates heirs = find_heirs(kind, object);
    bool agree = true;
    ARRAY_EACH (heir, &heirs) {
        const json_t *copy = json_object_get(pointer_find(object, heir->annotations), MARK_ADDED);
        agree &= text_equal(json_string_value(copy), object_annotation(object, MARK_ADDED));
    }
    pod_templates_free(&heirs);
    return agree;
}

static json_t *find_container(const json_t *pod_spec, const char *name)
{
    json_t *container = computed_find_named(field(pod_spec, "containers"), name);
    return container ? container : computed_find_named(field(pod_spec, "initContainers"), name);
}

static void repeat_entry(json_t *pod_spec, const json_t *entry)
{
    const char *container = json_string_value(json_array_get(entry, 0));
    const char *name = json_string_value(json_array_get(entry, 1));
    const json_t *value = json_array_get(entry, 2);
    for (enum addition_field where = 0; value && where < ADD_FIELD_COUNT; where++) {
        if (text_equal(places[where].name, name))
            addition_make(is_of_container(where) ? find_container(pod_spec, container) : pod_spec,
                          where, value);
    }
}

void additions_repeat(json_t *pod_spec, const json_t *entries)
{
    for (size_t i = 0; i < json_array_size(entries); i++)
        repeat_entry(pod_spec, json_array_get(entries, i));
}

/* The entry's value, or NULL if it is for another place. */
static const json_t *value_for(const json_t *entry, enum addition_field where)
{
    bool matches = text_equal(json_string_value(json_array_get(entry, 1)), places[where].name);
    return matches ? json_array_get(entry, 2) : NULL;
}

static json_t *container_for(const json_t *pod_spec, const json_t *entry)
{
    return find_container(pod_spec, json_string_value(json_array_get(entry, 0)));
}

/* A value that the user has changed since is the user's, and stays. */
static void withdraw(json_t *holder, enum addition_field where, const json_t *value)
{
    json_t *list = field(holder, places[where].name);
    for (size_t i = json_array_size(list); i-- > 0;) {
        if (json_equal(json_array_get(list, i), value))
            json_array_remove(list, i);
    }
    if (!json_array_size(list))
        json_object_del(holder, places[where].name);
}

static bool any_mounts(const json_t *containers, const char *volume)
{
    for (size_t i = 0; i < json_array_size(containers); i++) {
        if (computed_find_named(field(json_array_get(containers, i), "volumeMounts"), volume))
            return true;
    }
    return false;
}

/* Returns the mounts that went. */
static json_t *withdraw_mounts(json_t *pod_spec, json_t *entries, const json_t *appended)
{
    json_t *gone = json_array();
    for (size_t i = json_array_size(entries); i-- > 0;) {
        const json_t *entry = json_array_get(entries, i);
        const json_t *mount = value_for(entry, ADD_MOUNT);
        if (mount && (addition_is_forestalled(container_for(appended, entry), ADD_MOUNT, mount) ||
                      addition_is_forestalled(appended, ADD_VOLUME, mount))) {
            withdraw(container_for(pod_spec, entry), ADD_MOUNT, mount);
            json_array_append_new(gone, json_deep_copy(mount));
            json_array_remove(entries, i);
        }
    }
    return gone;
}

void additions_give_way(json_t *pod_spec, json_t *entries, const json_t *appended)
{
    json_t *gone = withdraw_mounts(pod_spec, entries, appended);
    for (size_t i = json_array_size(entries); i-- > 0;) {
        const json_t *volume = value_for(json_array_get(entries, i), ADD_VOLUME);
        const char *name = field_text(volume, "name");
        bool is_unused = computed_find_named(gone, name) &&
                         !any_mounts(field(pod_spec, "containers"), name) &&
                         !any_mounts(field(pod_spec, "initContainers"), name);
        if (is_unused || addition_is_forestalled(appended, ADD_VOLUME, volume)) {
            withdraw(pod_spec, ADD_VOLUME, volume);
            json_array_remove(entries, i);
        }
    }
    json_decref(gone);
}

void additions_replay(const struct workload_kind *kind, json_t *object, const json_t *bearer)
{
    json_t *record = additions_read(bearer);
    struct pod_templates templates = {0};
    if (record)
        kind->find_templates(kind, object, &templates);
    ARRAY_EACH (template, &templates)
        additions_repeat(pointer_find(object, template->spec),
                         json_object_get(record, pod_template_key(template)));
    pod_templates_free(&templates);
    json_decref(record);
}
