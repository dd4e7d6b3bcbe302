#include "controller/webhook/hearing.h"

#include "base/text.h"
#include "kube/annotations.h"
#include "kube/json.h"
#include "kube/kinds/gate.h"
#include "kube/kinds/marks.h"

static struct pod_templates templates_of(const struct hearing *hearing, const json_t *object)
{
    struct pod_templates templates = {0};
    if (object)
        hearing->kind->find_templates(hearing->kind, object, &templates);
    return templates;
}

/* By role, since a list of roles may have been reordered. NULL if the template is new. */
static const json_t *old_spec_of(const struct hearing *hearing, const struct pod_template *template)
{
    struct pod_templates old = templates_of(hearing, hearing->old);
    const json_t *spec = NULL;
    ARRAY_EACH (each, &old) {
        if (!spec && text_equal(each->role, template->role))
            spec = pointer_find(hearing->old, each->spec);
    }
    pod_templates_free(&old);
    return spec;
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
    bool allowed = true;
    ARRAY_EACH (template, &templates) {
        const char *node = field_text(pointer_find(hearing->object, template->spec), "nodeName");
        if (allowed && node && !field_is(old_spec_of(hearing, template), "nodeName", node))
            allowed = FAIL(&hearing->refusal,
                           "a queued %s may not set nodeName (at %s), which bypasses the "
                           "scheduler. Use a nodeSelector on kubernetes.io/hostname instead",
                           hearing->kind->name, template->spec);
    }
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
    ARRAY_EACH (template, &templates) {
        json_t *spec = pointer_find(hearing->object, template->spec);
        const json_t *old_spec = old_spec_of(hearing, template);
        size_t index;
        if (gate_find(old_spec, &index))
            gate_add(spec, index);
        else if (queued && (!old_spec || hearing->kind->is_custom))
            gate_add(spec, SIZE_MAX);
        else
            gate_remove(spec);
    }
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
}

bool hearing_is_suspended(const struct hearing *hearing, const json_t *object)
{
    return hearing->kind->suspend_path && field_true(object, hearing->kind->suspend_path);
}

bool opts_out_of_queue(const json_t *object)
{
    return text_equal(object_annotation(object, ANNOTATION_QUEUED), "false");
}
