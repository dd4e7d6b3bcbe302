#include "kube/kinds/pod.h"

#include "kube/decode/parts.h"
#include "kube/decode/pod_spec.h"
#include "kube/extender/annotations.h"
#include "kube/json.h"

static void find_templates(const struct workload_kind *kind, const json_t *object,
                           struct pod_templates *templates)
{
    (void)kind;
    if (json_is_object(field(object, "spec")))
        pod_templates_add(templates, NULL, "");
}

static bool read_roles(const struct workload_kind *kind, const json_t *object,
                       struct workload *workload, struct error *error)
{
    (void)kind;
    struct cursor root = cursor_root(object, error);
    struct cursor spec = cursor_at(&root, "spec");
    struct role_info *role = ARRAY_ADD(&workload->roles);
    role->width = 1;
    role->labels = decode_labels(&root, "metadata.labels");
    role->annotations = extender_annotations_of(object);
    /* A manifest still lacks the API server's defaults, as a template does. */
    role->spec =
        field(object, "metadata.uid") ? decode_spec_of_pod(&root) : decode_template_spec(&spec);
    workload_read_deadline(&root, "spec.activeDeadlineSeconds", workload);
    return cursor_ok(&root);
}

static enum outcome read_outcome(const struct workload_kind *kind, const json_t *object)
{
    (void)kind;
    if (field_is(object, "status.phase", "Succeeded"))
        return OUTCOME_SUCCEEDED;
    /* Before the phase, since a deleted pod's containers are killed, and so fail. */
    if (field(object, "metadata.deletionTimestamp"))
        return OUTCOME_DELETED;
    return field_is(object, "status.phase", "Failed") ? OUTCOME_FAILED : OUTCOME_NONE;
}

const struct workload_kind pod_kind = {
    .name = "Pod",
    .api_version = "v1",
    .plural = "pods",
    .restraint = RESTRAINT_BARE,
    .find_templates = find_templates,
    .read_roles = read_roles,
    .read_outcome = read_outcome,
};
