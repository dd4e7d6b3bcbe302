#include "controller/webhook/hearing.h"

#include "base/text.h"
#include "kube/annotations.h"
#include "kube/json.h"
#include "kube/kinds/gate.h"
#include "kube/kinds/marks.h"
#include "kube/rules/additions.h"

enum {
    MOST_QUEUED_ROLES = 1000
};

static struct pod_templates templates_of(const struct hearing *hearing, const json_t *object)
{
    struct pod_templates templates = {0};
    if (object)
        hearing->kind->find_templates(hearing->kind, object, &templates);
    return templates;
}

/* The old object's pod specs, by role since a list of roles may have been reordered. */
static json_t *old_specs_of(const struct hearing *hearing)
{
    struct pod_templates old = templates_of(hearing, hearing->old);
    json_t *specs = json_object();
    ARRAY_EACH (template, &old) {
        if (!json_object_get(specs, pod_template_key(template)))
            json_object_set_nocheck(specs, pod_template_key(template),
                                    pointer_find(hearing->old, template->spec));
    }
    pod_templates_free(&old);
    return specs;
}

bool hearing_check_role_count(struct hearing *hearing)
{
    struct pod_templates templates = templates_of(hearing, hearing->object);
    size_t count = templates.count;
    pod_templates_free(&templates);
    return count <= MOST_QUEUED_ROLES ||
           FAIL(&hearing->refusal, "this %s has %zu roles, and a queued one may have at most %d",
                hearing->kind->name, count, MOST_QUEUED_ROLES);
}

bool hearing_read_annotations(struct hearing *hearing)
{
    return peers_translate(&hearing->terms->peers, hearing->kind, hearing->object, hearing->old,
                           &hearing->warnings, &hearing->refusal) &&
           annotations_check_changes(hearing->object, hearing->old, &hearing->refusal);
}

bool hearing_check_no_node_named(struct hearing *hearing)
{
    struct pod_templates templates = templates_of(hearing, hearing->object);
    json_t *old_specs = old_specs_of(hearing);
    bool allowed = true;
    ARRAY_EACH (template, &templates) {
        const char *node = field_text(pointer_find(hearing->object, template->spec), "nodeName");
        const json_t *old_spec = json_object_get(old_specs, pod_template_key(template));
        if (allowed && node && !field_is(old_spec, "nodeName", node))
            allowed = FAIL(&hearing->refusal,
                           "a queued %s may not set nodeName (at %s), which bypasses the "
                           "scheduler. Use a nodeSelector on kubernetes.io/hostname instead",
                           hearing->kind->name, template->spec);
    }
    json_decref(old_specs);
    pod_templates_free(&templates);
    return allowed;
}

void hearing_restore_stamps(struct hearing *hearing)
{
    for (const char *const *stamp = annotation_stamps; *stamp; stamp++)
        object_annotate(hearing->object, *stamp, object_annotation(hearing->old, *stamp));
}

/*
 * A gate returns to its old index, because a started workload's template may be frozen. For the
 * same reason a Job or a pod that has lost its gate does not get it back.
 */
static void set_gates(struct hearing *hearing, bool queued)
{
    struct pod_templates templates = templates_of(hearing, hearing->object);
    json_t *old_specs = old_specs_of(hearing);
    ARRAY_EACH (template, &templates) {
        json_t *spec = pointer_find(hearing->object, template->spec);
        const json_t *old_spec = json_object_get(old_specs, pod_template_key(template));
        size_t index;
        if (gate_find(old_spec, &index))
            gate_add(spec, index);
        else if (queued && (!old_spec || hearing->kind->is_custom))
            gate_add(spec, SIZE_MAX);
        else
            gate_remove(spec);
    }
    json_decref(old_specs);
    pod_templates_free(&templates);
}

void hearing_claim_templates(struct hearing *hearing, const char *id)
{
    set_gates(hearing, true);
    marks_write(hearing->kind, hearing->object, id);
}

void hearing_disown_templates(struct hearing *hearing)
{
    set_gates(hearing, false);
    marks_write(hearing->kind, hearing->object, NULL);
    additions_write(hearing->kind, hearing->object, NULL);
}

bool hearing_is_suspended(const struct hearing *hearing, const json_t *object)
{
    return hearing->kind->suspend_path && field_true(object, hearing->kind->suspend_path);
}
