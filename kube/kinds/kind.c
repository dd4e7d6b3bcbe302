#include "kube/kinds/kind.h"

#include "kube/annotations.h"
#include "kube/decode/parts.h"
#include "kube/decode/pod_spec.h"
#include "kube/json.h"
#include "kube/kinds/marks.h"
#include "kube/names.h"
#include "kube/path.h"
#include "kube/stamps.h"

#define LONGEST_RUNTIME (3650 * DAY) /* a later deadline stands for none */

const char *pod_template_key(const struct pod_template *template)
{
    return template->role ? template->role : "";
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

static bool has_gate(const json_t *object, const struct pod_template *template)
{
    return spec_has_our_gate(pointer_find(object, template->spec));
}

static bool has_mark(const json_t *object, const struct pod_template *template)
{
    return json_object_get(pointer_find(object, template->annotations), MARK_MEMBER_OF) != NULL;
}

static bool any_template(const struct workload_kind *kind, const json_t *object,
                         bool (*test)(const json_t *object, const struct pod_template *template))
{
    struct pod_templates templates = {0};
    kind->find_templates(kind, object, &templates);
    bool found = false;
    ARRAY_EACH (template, &templates)
        found = found || test(object, template);
    pod_templates_free(&templates);
    return found;
}

bool workload_has_gate(const struct workload_kind *kind, const json_t *object)
{
    return any_template(kind, object, has_gate);
}

/* A pod that creates workloads, as a pipeline's step does, has booked nothing for them. */
static bool books_for_children(const json_t *owner)
{
    const struct workload_kind *kind =
        workload_kind_find(field_text(owner, "kind"), field_text(owner, "apiVersion"));
    return kind && kind->restraint != RESTRAINT_BARE;
}

/* The id of an object that has yet to be stored can only be a copy. */
static bool has_own_marks(const struct workload_kind *kind, const json_t *object)
{
    return kind->restraint != RESTRAINT_BARE && object_annotation(object, STAMP_ID) &&
           field(object, "metadata.resourceVersion");
}

bool workload_is_child(const struct workload_kind *kind, const json_t *object)
{
    const json_t *owner = object_controller(object);
    if (owner)
        return books_for_children(owner) ||
               (any_template(kind, object, has_mark) && !has_own_marks(kind, object));
    return kind->restraint == RESTRAINT_BARE && any_template(kind, object, has_mark) &&
           workload_has_gate(kind, object);
}

bool workload_is_queued(const struct workload_kind *kind, const json_t *object)
{
    bool stamped = object_annotation(object, STAMP_SUBMITTED) != NULL;
    bool held = kind->restraint == RESTRAINT_BARE
                    ? stamped && !object_annotation(object, MARK_MEMBER_OF)
                    : stamped || workload_has_gate(kind, object);
    return held && !workload_is_child(kind, object);
}

bool workload_check_kind(const struct workload_kind *kind, const json_t *object,
                         struct error *error)
{
    if (kind->is_replicated && object_annotation(object, ANNOTATION_GANG))
        return FAIL(error,
                    "annotation %s cannot be used on a %s, each replica of which is a gang "
                    "of its own",
                    ANNOTATION_GANG, kind->name);
    return true;
}

void workload_read_deadline(const struct cursor *parent, const char *path,
                            struct workload *workload)
{
    int64_t deadline = cursor_integer(parent, path, 0, INT64_MAX, 0);
    if (!workload->options.runtime && deadline <= LONGEST_RUNTIME / SECOND)
        workload->options.runtime = deadline * SECOND;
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
    workload->suspended = kind->suspend_path && cursor_flag(&root, kind->suspend_path);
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

static bool check_total(const struct workload *workload, struct error *error)
{
    uint64_t pods = 0;
    ARRAY_EACH (role, &workload->roles)
        pods += role->width;
    return pods <= INT32_MAX || FAIL(error, "spec: makes more than %d pods", INT32_MAX);
}

struct workload workload_decode(const struct workload_kind *kind, const json_t *object)
{
    struct workload workload = {.kind = kind->name,
                                .api_version = kind->api_version,
                                .restraint = kind->restraint,
                                .is_replicated = kind->is_replicated,
                                .outcome = kind->read_outcome(kind, object)};
    stamps_read(object, &workload);
    struct error error;
    if (!read_common_fields(kind, object, &workload, &error))
        note_problem(&workload, &error);
    if (!annotations_read(object, &workload.options, &error) ||
        !workload_check_kind(kind, object, &error))
        note_problem(&workload, &error);
    if (!kind->read_roles(kind, object, &workload, &error) || !check_total(&workload, &error) ||
        !marks_check(kind, object, &error))
        note_problem(&workload, &error);
    marks_name_workload(kind, object, &workload);
    return workload;
}
