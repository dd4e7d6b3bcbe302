#include "cli/uninstall/freeing.h"

#include "kube/annotations.h"
#include "kube/json.h"
#include "kube/kinds/gate.h"
#include "kube/kinds/marks.h"

/* RFC 7386: maps are compared key by key, and anything else is replaced whole. */
static json_t *merge_patch_between(json_t *before, json_t *after)
{
    if (!json_is_object(before) || !json_is_object(after))
        return json_incref(after);
    json_t *patch = json_object();
    const char *key;
    json_t *value;
    json_object_foreach (before, key, value) {
        if (!json_object_get(after, key))
            json_object_set_new(patch, key, json_null());
    }
    json_object_foreach (after, key, value) {
        json_t *old = json_object_get(before, key);
        if (!json_equal(old, value))
            json_object_set_new(patch, key, merge_patch_between(old, value));
    }
    return patch;
}

static void remove_gates(const struct workload_kind *kind, json_t *object)
{
    struct pod_templates templates = {0};
    kind->find_templates(kind, object, &templates);
    ARRAY_EACH (template, &templates)
        gate_remove(pointer_find(object, template->spec));
    pod_templates_free(&templates);
}

/* A child is its owner's to resume, and what a person has suspended is theirs. */
static void leave_the_queue(const struct workload_kind *kind, json_t *object)
{
    struct workload workload = workload_decode(kind, object);
    if (workload.suspended && !workload_is_suspended_by_user(&workload))
        field_set(object, kind->suspend_path, json_false());
    workload_free(&workload);
    marks_write(kind, object, NULL);
    object_annotate(object, MARK_ADDED, NULL);
    for (const char *const *stamp = annotation_stamps; *stamp; stamp++)
        object_annotate(object, *stamp, NULL);
}

json_t *freeing_patch(const struct workload_kind *kind, const json_t *object)
{
    if (kind->read_outcome(kind, object) != OUTCOME_NONE)
        return NULL;
    json_auto_t *before = json_deep_copy(object);
    json_auto_t *after = json_deep_copy(object);
    if (!workload_is_child(kind, object) && workload_is_queued(kind, object))
        leave_the_queue(kind, after);
    remove_gates(kind, after);
    if (json_equal(before, after))
        return NULL;
    json_t *patch = merge_patch_between(before, after);
    field_set(patch, "metadata.resourceVersion",
              json_incref(field(before, "metadata.resourceVersion")));
    return patch;
}
