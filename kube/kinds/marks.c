#include "kube/kinds/marks.h"

#include "kube/annotations.h"
#include "kube/decode/pod_spec.h"
#include "kube/json.h"
#include "kube/kinds/gate.h"
#include "kube/kinds/job.h"
#include "kube/kinds/pod.h"
#include "kube/kinds/role.h"

#define GROUP_INDEX "kueue.x-k8s.io/pod-group-pod-index"

static const char *gang_of(const json_t *object)
{
    return object_annotation(object, ANNOTATION_GANG);
}

static bool needs_marks(const struct workload_kind *kind, const json_t *object)
{
    return kind->restraint != RESTRAINT_BARE && (kind != &job_kind || gang_of(object));
}

static char *member_of_mark(const json_t *object, const char *id)
{
    return gang_of(object) ? xasprintf("gang:%s", gang_of(object)) : xstrdup(id);
}

static char *role_mark(const json_t *object, const char *id, const char *role)
{
    if (!gang_of(object))
        return xstrdup(role);
    return role ? xasprintf("%s/%s", id, role) : xstrdup(id);
}

/* The namespace keeps one tenant's pods from passing for another's. Takes the mark. */
static char *family_from(const char *ns, char *member_of)
{
    char *family = member_of ? xasprintf("%s/%s", ns, member_of) : NULL;
    free(member_of);
    return family;
}

static const char *mark_on(const json_t *object, const struct pod_template *template,
                           const char *key)
{
    return json_string_value(json_object_get(pointer_find(object, template->annotations), key));
}

/* Takes the value. NULL removes the mark. */
static void set_mark(json_t *object, const struct pod_template *template, const char *key,
                     char *value)
{
    if (value)
        json_object_set_new(pointer_make(object, template->annotations), key, json_string(value));
    else
        json_object_del(pointer_find(object, template->annotations), key);
    free(value);
}

void marks_write(const struct workload_kind *kind, json_t *object, const char *id)
{
    /* A copy, since it may be borrowed from the stamp that it replaces. */
    char *own = needs_marks(kind, object) ? xstrdup(id) : NULL;
    object_annotate(object, STAMP_ID, own);
    struct pod_templates templates = {0};
    kind->find_templates(kind, object, &templates);
    ARRAY_EACH (template, &templates) {
        set_mark(object, template, MARK_MEMBER_OF, own ? member_of_mark(object, own) : NULL);
        set_mark(object, template, MARK_ROLE, own ? role_mark(object, own, template->role) : NULL);
    }
    pod_templates_free(&templates);
    free(own);
}

void marks_set_with_gate(json_t *object, const struct pod_template *template, const char *member_of,
                         const char *role)
{
    set_mark(object, template, MARK_MEMBER_OF, xstrdup(member_of));
    set_mark(object, template, MARK_ROLE, member_of ? xstrdup(role) : NULL);
    if (member_of)
        gate_add(pointer_find(object, template->spec), SIZE_MAX);
    else
        gate_remove(pointer_find(object, template->spec));
}

/* NULL if it lacks nothing. */
static const char *first_loss(const json_t *object, const struct pod_template *template,
                              const char *id)
{
    /* Without a pod spec it only carries the marks to a child, which is gated in its turn. */
    if (!pointer_find(object, template->spec))
        return NULL;
    char *member_of = member_of_mark(object, id);
    char *role = role_mark(object, id, template->role);
    const char *loss = NULL;
    if (!spec_has_our_gate(pointer_find(object, template->spec)))
        loss = "scheduling gate " MUSTER_GATE;
    else if (!text_equal(mark_on(object, template, MARK_MEMBER_OF), member_of))
        loss = "annotation " MARK_MEMBER_OF;
    else if (!text_equal(mark_on(object, template, MARK_ROLE), role))
        loss = "annotation " MARK_ROLE;
    free(role);
    free(member_of);
    return loss;
}

bool marks_check(const struct workload_kind *kind, const json_t *object, struct error *error)
{
    if (!needs_marks(kind, object) || !object_annotation(object, STAMP_SUBMITTED))
        return true;
    const char *id = object_annotation(object, STAMP_ID);
    if (!id)
        return FAIL(error, "the stamp %s is missing. Delete the %s and create it again", STAMP_ID,
                    kind->name);
    struct pod_templates templates = {0};
    kind->find_templates(kind, object, &templates);
    const char *loss = NULL;
    for (size_t i = 0; !loss && i < templates.count; i++) {
        loss = first_loss(object, &templates.items[i], id);
        if (loss)
            error_format(
                error,
                "the pod template at %s has lost the %s. Delete the %s and create it "
                "again; if that does not help, upgrade its CRD, whose schema drops the field",
                templates.items[i].spec, loss, kind->name);
    }
    pod_templates_free(&templates);
    return !loss;
}

void marks_name_workload(const struct workload_kind *kind, const json_t *object,
                         struct workload *workload)
{
    const char *id = needs_marks(kind, object) ? object_annotation(object, STAMP_ID) : NULL;
    workload->family = family_from(workload->ns, member_of_mark(object, id));
    /* A bare pod has no id, and a manifest has no UID either. */
    const char *uid = field_text(object, "metadata.uid");
    const char *prefix = id ? id : uid ? uid : workload->name;
    ARRAY_EACH (role, &workload->roles) {
        char *name = role_mark(object, prefix, role->name);
        free(role->name);
        role->name = name;
    }
}

static void claim_marked(const json_t *object, const char *member_of, struct pod_info *pod)
{
    pod->owner = family_from(pod->ns, xstrdup(member_of));
    pod->role = xstrdup(object_annotation(object, MARK_ROLE));
    /* Backwards, since a kind that is made of Jobs knows more of their pods than the Job does. */
    for (size_t i = workload_kind_count(); i-- > 0;) {
        const struct workload_kind *kind = workload_kind_at(i);
        if (kind->claim_pod && kind->claim_pod(kind, object, pod))
            return;
    }
}

/* Kubernetes has no label for a bare pod's rank, but those who write groups of them use Kueue's. */
static int32_t rank_of_bare(const json_t *object)
{
    const char *label = object_annotation(object, GROUP_INDEX "-label");
    return rank_parse(object_label(object, label ? label : GROUP_INDEX));
}

static void claim_bare(const json_t *object, struct pod_info *pod)
{
    pod->rank = rank_of_bare(object);
    if (!gang_of(object)) {
        pod->owner = xstrdup(pod->uid);
        return;
    }
    pod->owner = family_from(pod->ns, member_of_mark(object, NULL));
    pod->role = role_mark(object, pod->uid, NULL);
}

void marks_claim_pod(const json_t *object, struct pod_info *pod)
{
    const char *member_of = object_annotation(object, MARK_MEMBER_OF);
    if (member_of)
        claim_marked(object, member_of, pod);
    else if (workload_is_queued(&pod_kind, object))
        claim_bare(object, pod);
    else
        job_kind.claim_pod(&job_kind, object, pod);
}

const char *marks_plain_role(const struct workload *workload, const struct role_info *role)
{
    if (!workload->options.gang || !role->name)
        return role->name;
    const char *slash = strchr(role->name, '/');
    return slash ? slash + 1 : NULL;
}
