#include "tests/cluster/operators/parts.h"

#include <string.h>

#include "base/clock.h"
#include "tests/testbed/manifest.h"
#include "tests/testbed/session.h"

const char *name_of(const json_t *object)
{
    return field_text(object, "metadata.name");
}

bool is_being_deleted(const json_t *object)
{
    return field(object, "metadata.deletionTimestamp");
}

json_t *item_with(const json_t *list, const char *path, const char *text)
{
    EACH_OF (item, list)
        if (field_is(item, path, text))
            return item;
    return NULL;
}

bool holds(const json_t *object, const char *condition)
{
    return field_is(item_with(field(object, "status.conditions"), "type", condition), "status",
                    "True");
}

/* A condition that has never been true is left out. */
void set_condition(json_t *status, const char *type, bool truth)
{
    json_t *condition = item_with(field(status, "conditions"), "type", type);
    if (field_is(condition, "status", "True") == truth)
        return;
    if (!field(status, "conditions"))
        json_object_set_new(status, "conditions", json_array());
    if (!condition) {
        condition = json_pack("{ss ss}", "type", type, "reason", type);
        json_array_append_new(field(status, "conditions"), condition);
    }
    set_text(condition, "status", truth ? "True" : "False");
    set_text(condition, "lastTransitionTime", instant_format(clock_now()).text);
}

bool pod_is_ready(const json_t *pod)
{
    return holds(pod, "Ready") && !is_being_deleted(pod);
}

bool pod_has_ended(const json_t *pod)
{
    return field_is(pod, "status.phase", "Succeeded") || field_is(pod, "status.phase", "Failed");
}

json_t *copy_of(const json_t *value)
{
    return for_this_pass(value ? json_deep_copy(value) : json_object());
}

json_t *section(json_t *object, const char *path)
{
    size_t length = strcspn(path, ".");
    if (!json_is_object(json_object_getn(object, path, length)))
        json_object_setn_new(object, path, length, json_object());
    json_t *inner = json_object_getn(object, path, length);
    return path[length] ? section(inner, path + length + 1) : inner;
}

void set_text(json_t *map, const char *key, const char *text)
{
    json_object_set_new(map, key, json_string(text));
}

void set_label(json_t *object, const char *key, const char *text)
{
    set_text(section(object, "metadata.labels"), key, text);
}

void set_number_label(json_t *object, const char *key, int64_t number)
{
    set_label(object, key, pass_text("%lld", (long long)number));
}

void add_init_container(json_t *pod, const char *container)
{
    if (!field(pod, "spec.initContainers"))
        json_object_set_new(section(pod, "spec"), "initContainers", json_array());
    json_array_append_new(field(pod, "spec.initContainers"), manifest_parse(container));
}

void copy_metadata(json_t *object, const json_t *source)
{
    json_object_update(section(object, "metadata.labels"), field(source, "metadata.labels"));
    json_object_update(section(object, "metadata.annotations"),
                       field(source, "metadata.annotations"));
}

json_t *new_child(const char *kind, const json_t *owner, const char *name, const json_t *template)
{
    json_t *reference =
        json_pack("{sO sO ss sO sb sb}", "apiVersion", field(owner, "apiVersion"), "kind",
                  field(owner, "kind"), "name", name_of(owner), "uid", field(owner, "metadata.uid"),
                  "controller", true, "blockOwnerDeletion", true);
    json_t *child =
        json_pack("{ss ss s{ss sO s[o]} sO}", "apiVersion", api_version_of(kind), "kind", kind,
                  "metadata", "name", name, "namespace", field(owner, "metadata.namespace"),
                  "ownerReferences", reference, "spec", copy_of(field(template, "spec")));
    copy_metadata(child, template);
    return for_this_pass(child);
}
