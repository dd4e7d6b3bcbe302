#include "kube/kinds/kind.h"

#include "kube/annotations.h"
#include "kube/decode/parts.h"
#include "kube/decode/pod_spec.h"
#include "kube/json.h"
#include "kube/kinds/job.h"
#include "kube/names.h"
#include "kube/path.h"

static const struct workload_kind *const built_in[] = {&job_kind};

size_t workload_kind_count(void)
{
    return COUNT_OF(built_in);
}

const struct workload_kind *workload_kind_at(size_t index)
{
    return built_in[index];
}

const struct workload_kind *workload_kind_find(const char *name, const char *api_version)
{
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        if (text_equal(kind->name, name) &&
            (!api_version || text_equal(kind->api_version, api_version)))
            return kind;
    }
    return NULL;
}

void pod_templates_add(struct pod_templates *templates, const char *role, const char *pointer)
{
    ARRAY_PUSH(templates, {.role = xstrdup(role),
                           .spec = xasprintf("%s/spec", pointer),
                           .annotations = xasprintf("%s/metadata/annotations", pointer)});
}

void pod_templates_free(struct pod_templates *templates)
{
    ARRAY_EACH (template, templates) {
        free(template->role);
        free(template->spec);
        free(template->annotations);
    }
    ARRAY_FREE(templates);
}

char *workload_kind_path(const struct workload_kind *kind, const char *ns, const char *name)
{
    return kube_path(kind->api_version, ns, kind->plural, name);
}

/* The adapters' pointers hold no escapes. */
static const json_t *follow_pointer(const json_t *value, const char *pointer)
{
    while (*pointer == '/') {
        const char *step = pointer + 1;
        pointer = step + strcspn(step, "/");
        value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                     : json_object_getn(value, step, (size_t)(pointer - step));
    }
    return value;
}

bool workload_is_queued(const struct workload_kind *kind, const json_t *object)
{
    if (object_annotation(object, STAMP_SUBMITTED))
        return true;
    struct pod_templates templates = {0};
    kind->find_templates(kind, object, &templates);
    bool gated = false;
    ARRAY_EACH (template, &templates)
        gated = gated || spec_has_our_gate(follow_pointer(object, template->spec));
    pod_templates_free(&templates);
    return gated;
}

static instant_t stamped_instant(const json_t *object, const char *stamp, instant_t fallback)
{
    const char *text = object_annotation(object, stamp);
    instant_t instant;
    return text && instant_parse(text, &instant) ? instant : fallback;
}

static void read_stamps(const json_t *object, struct workload *workload)
{
    instant_t created = field_instant(object, "metadata.creationTimestamp");
    workload->submitted = stamped_instant(object, STAMP_SUBMITTED, created);
    workload->submitter = xstrdup(object_annotation(object, STAMP_SUBMITTER));
    workload->admitted = stamped_instant(object, STAMP_ADMITTED, 0);
    if (!gang_state_parse(object_annotation(object, STAMP_STATE), &workload->stamped_state))
        workload->stamped_state = GANG_WAITING;
}

static bool read_common_fields(const struct workload_kind *kind, const json_t *object,
                               struct workload *workload, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    workload->name = decode_name(&root);
    workload->ns = decode_namespace(&root);
    workload->uid = decode_uid(&root);
    workload->version = xstrdup(cursor_text(&root, "metadata.resourceVersion", ""));
    workload->generation = cursor_integer(&root, "metadata.generation", 0, INT64_MAX, 0);
    workload->suspended = cursor_flag(&root, kind->suspend_path);
    /* Other projects have kinds of the same name. Objects in a list do not state theirs. */
    if (!text_equal(cursor_text(&root, "apiVersion", kind->api_version), kind->api_version))
        cursor_complain(&root, "apiVersion: must be %s for a %s", kind->api_version, kind->name);
    return cursor_ok(&root);
}

static void note_problem(struct workload *workload, const struct error *error)
{
    if (!workload->problem)
        workload->problem = xstrdup(error->text);
}

struct workload workload_decode(const struct workload_kind *kind, const json_t *object)
{
    struct workload workload = {.kind = kind->name,
                                .api_version = kind->api_version,
                                .restraint = kind->restraint,
                                .outcome = kind->read_outcome(kind, object)};
    read_stamps(object, &workload);
    struct error error;
    if (!read_common_fields(kind, object, &workload, &error))
        note_problem(&workload, &error);
    if (!annotations_read(object, &workload.options, &error))
        note_problem(&workload, &error);
    if (!kind->read_roles(kind, object, &workload, &error))
        note_problem(&workload, &error);
    return workload;
}
