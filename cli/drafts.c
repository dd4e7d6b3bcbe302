#include "cli/drafts.h"

#include "kube/annotations.h"
#include "kube/file.h"
#include "kube/json.h"
#include "kube/kinds/companions.h"
#include "kube/kinds/cronjob.h"
#include "kube/kinds/description.h"
#include "kube/kinds/job.h"

const struct flag kinds_flag = {"kinds", "FILE", "descriptions of further kinds of workload",
                                .completes = COMPLETE_FILES};

/* Whether the file holds the descriptions themselves or the ConfigMap that musterd reads. */
static bool configure_kinds(const struct text *content, struct error *error)
{
    struct manifests manifests = {0};
    const char *text = NULL;
    if (manifests_read_text(&manifests, "", text_string(content), content->length, error) &&
        manifests.count == 1)
        text = json_string_value(
            json_object_get(field(manifests.items[0].object, "data"), KINDS_CONFIG_KEY));
    bool ok = text ? workload_kinds_configure(text, strlen(text), error) ||
                         FAIL_IN(error, "data." KINDS_CONFIG_KEY)
                   : workload_kinds_configure(text_string(content), content->length, error);
    manifests_free(&manifests);
    return ok;
}

bool drafts_configure_kinds(const struct arguments *arguments, struct error *error)
{
    const char *path = arguments_value(arguments, &kinds_flag);
    struct text content = {0};
    bool ok = !path || (kube_read_file(path, &content, error) &&
                        (configure_kinds(&content, error) || FAIL_IN(error, "%s", path)));
    text_free(&content);
    return ok;
}

bool drafts_read(struct manifests *manifests, const struct arguments *arguments,
                 const struct flag *flag, struct error *error)
{
    ARRAY_EACH (option, &arguments->options) {
        if (option->flag == flag && !manifests_read(manifests, option->value, error))
            return false;
    }
    return true;
}

/* One of a known name and an unknown version is not skipped: its decoder says what is wrong. */
const struct workload_kind *draft_kind(const struct manifest *manifest)
{
    if (object_is_cronjob(manifest->object))
        return &job_kind;
    const struct workload_kind *kind =
        workload_kind_find(manifest->kind, field_text(manifest->object, "apiVersion"));
    return kind ? kind : workload_kind_find(manifest->kind, NULL);
}

static const struct companion_kind *companion_kind_of(const struct manifest *manifest)
{
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct companion_kind *companion = workload_kind_at(i)->companions;
        for (; companion && companion->name; companion++) {
            if (text_equal(companion->name, manifest->kind))
                return companion;
        }
    }
    return NULL;
}

bool draft_is_companion(const struct manifest *manifest)
{
    return companion_kind_of(manifest) != NULL;
}

void draft_note_skipped(const struct manifest *manifest, struct console *console)
{
    console_warn(console, "skipped %s %s, which is not a kind that Muster queues", manifest->kind,
                 manifest_name(manifest));
}

static void default_namespace(json_t *object, const char *ns)
{
    if (!field(object, "metadata.namespace") || field_is(object, "metadata.namespace", ""))
        json_object_set_new(pointer_make(object, "/metadata"), "namespace", json_string(ns));
}

void drafts_keep_companions(const struct manifests *manifests, const char *ns)
{
    ARRAY_EACH (manifest, manifests) {
        const struct companion_kind *companion = companion_kind_of(manifest);
        if (!companion)
            continue;
        if (companion->is_namespaced)
            default_namespace(manifest->object, ns);
        else
            json_object_del(field(manifest->object, "metadata"), "namespace");
        companions_put(companion->name, manifest->object);
    }
}

json_t *draft_workload(json_t *object, const char *ns, size_t number)
{
    json_t *workload = object_is_cronjob(object) ? cronjob_next_job(object) : json_incref(object);
    default_namespace(workload, ns);
    json_object_del(workload, "status");
    json_t *metadata = field(workload, "metadata");
    json_object_del(metadata, "resourceVersion");
    json_object_set_new(metadata, "uid", json_sprintf("draft-%zu", number));
    for (const char *const *stamp = annotation_stamps; *stamp; stamp++)
        object_annotate(workload, *stamp, NULL);
    return workload;
}

/* A complaint about an annotation names its key, but not as the path that finds its line. */
static void lead_with_field(struct error *error)
{
    static const char word[] = "annotation ";
    if (!text_starts_with(error->text, word))
        return;
    const char *key = error->text + strlen(word);
    char *name = xstrndup(key, strcspn(key, " "));
    error_prefix(error, "metadata.annotations.%s", name);
    free(name);
}

bool draft_locate(const struct manifest *manifest, struct error *error)
{
    lead_with_field(error);
    if (object_is_cronjob(manifest->object) && text_starts_with(error->text, "spec.")) {
        struct error of_job = *error;
        error_format(error, "spec.jobTemplate.%s", of_job.text);
    }
    return manifest_locate(manifest, error);
}
