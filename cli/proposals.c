#include "cli/proposals.h"

#include "kube/annotations.h"
#include "kube/decode/parts.h"
#include "kube/decode/pod_spec.h"
#include "kube/json.h"
#include "kube/kinds/job.h"

/* NULL if something else is there, which the decoder will complain of. */
static json_t *map_at(json_t *parent, const char *key)
{
    if (json_is_object(parent) && !field(parent, key))
        json_object_set_new(parent, key, json_object());
    return json_is_object(field(parent, key)) ? field(parent, key) : NULL;
}

/* The API server adds these to a Job's template, and a Job's affinity rules often select them. */
static void add_job_labels(json_t *job)
{
    if (field_true(job, "spec.manualSelector"))
        return;
    json_t *labels = map_at(map_at(field(job, "spec.template"), "metadata"), "labels");
    struct error ignored;
    struct cursor root = cursor_root(job, &ignored);
    char *name = decode_name(&root);
    char *uid = decode_uid(&root);
    json_object_set_new(labels, "job-name", json_string(name));
    json_object_set_new(labels, "batch.kubernetes.io/job-name", json_string(name));
    json_object_set_new(labels, "controller-uid", json_string(uid));
    json_object_set_new(labels, "batch.kubernetes.io/controller-uid", json_string(uid));
    free(name);
    free(uid);
}

/* A pod that is yet to be created lacks its defaults, just as a template does. */
static struct workload decode_bare_pod(const json_t *object)
{
    struct error error;
    struct cursor root = cursor_root(object, &error);
    struct workload workload = {.kind = "Pod", .name = decode_name(&root), .version = xstrdup("")};
    workload.ns = decode_namespace(&root);
    struct role_info role = {.width = 1, .labels = decode_labels(&root, "metadata.labels")};
    struct cursor spec = cursor_at(&root, "spec");
    role.spec = decode_template_spec(&spec);
    ARRAY_PUSH(&workload.roles, role);
    if (!cursor_ok(&root) || !annotations_read(object, &workload.options, &error))
        workload.problem = xstrdup(error.text);
    return workload;
}

static struct workload decode(const json_t *object)
{
    const struct workload_kind *kind = workload_kind_find(field_text(object, "kind"), NULL);
    return kind ? workload_decode(kind, object) : decode_bare_pod(object);
}

static const char *pod_spec_path(const json_t *object)
{
    return field_is(object, "kind", "Pod") ? "spec" : "spec.template.spec";
}

static bool leaves_node_open(const json_t *object, struct error *error)
{
    const char *path = pod_spec_path(object);
    return !field_text(field(object, path), "nodeName") ||
           FAIL(error,
                "%s.nodeName: bypasses the scheduler; use a nodeSelector on kubernetes.io/hostname",
                path);
}

bool proposals_add(struct proposals *proposals, json_t *object, const char *ns, struct error *error)
{
    json_object_del(object, "status");
    json_object_del(field(object, "metadata"), "uid");
    if (!field(object, "metadata.namespace") || field_is(object, "metadata.namespace", ""))
        json_object_set_new(map_at(object, "metadata"), "namespace", json_string(ns));
    if (field_is(object, "kind", job_kind.name))
        add_job_labels(object);
    struct workload workload = decode(object);
    ARRAY_PUSH(proposals, {.ns = xstrdup(workload.ns),
                           .name = xstrdup(workload.name),
                           .kind = workload.kind,
                           .object = json_incref(object)});
    ARRAY_PUSH(&proposals->workloads, workload);
    if (!strings_contain(&proposals->spaces, workload.ns))
        strings_add(&proposals->spaces, workload.ns);
    return workload.problem ? FAIL(error, "%s", workload.problem) : leaves_node_open(object, error);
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

static bool add_manifest(struct proposals *proposals, const struct manifest *manifest,
                         const struct arguments *arguments, const char *ns, struct error *error)
{
    const char *own = field_text(manifest->object, "metadata.namespace");
    if (own && arguments->ns && !text_equal(own, arguments->ns))
        error_format(error, "metadata.namespace: is %s, but -n says %s", own, arguments->ns);
    else if (proposals_add(proposals, manifest->object, ns, error))
        return true;
    lead_with_field(error);
    return manifest_locate(manifest, error);
}

bool proposals_read(struct proposals *proposals, const struct arguments *arguments, const char *ns,
                    struct console *console, struct error *error)
{
    struct manifests manifests = {0};
    bool ok = true;
    ARRAY_EACH (option, &arguments->options) {
        if (ok && option->flag == &filename_flag)
            ok = manifests_read(&manifests, option->value, error);
    }
    for (size_t i = 0; ok && i < manifests.count; i++) {
        const struct manifest *manifest = &manifests.items[i];
        if (workload_kind_find(manifest->kind, NULL) || text_equal(manifest->kind, "Pod"))
            ok = add_manifest(proposals, manifest, arguments, ns, error);
        else
            console_warn(console, "skipped %s %s, which is not a Job or a Pod", manifest->kind,
                         manifest_name(manifest));
    }
    manifests_free(&manifests);
    return ok && (proposals->count || FAIL(error, "-f names no Job and no Pod"));
}

static void note_unverified(struct proposal *proposal, const char *what, const char *name)
{
    text_separate(&proposal->unverified, "; ");
    text_printf(&proposal->unverified, "%s %s was not read", what, name ? name : "(unnamed)");
}

static void drop_class(struct proposal *proposal, json_t *spec, const char *kind, const char *key,
                       const struct strings *unread)
{
    if (!field_text(spec, key) || !strings_contain(unread, kind))
        return;
    note_unverified(proposal, kind, field_text(spec, key));
    json_object_del(spec, key);
}

static void drop_claims(struct proposal *proposal, json_t *volumes)
{
    for (size_t i = 0; i < json_array_size(volumes);) {
        const json_t *volume = json_array_get(volumes, i);
        if (field(volume, "persistentVolumeClaim") || field(volume, "ephemeral")) {
            note_unverified(proposal, "the storage of volume", field_text(volume, "name"));
            json_array_remove(volumes, i);
        } else {
            i++;
        }
    }
}

static void do_without(struct proposal *proposal, struct workload *workload,
                       const struct strings *unread)
{
    json_t *spec = field(proposal->object, pod_spec_path(proposal->object));
    drop_class(proposal, spec, "PriorityClass", "priorityClassName", unread);
    drop_class(proposal, spec, "RuntimeClass", "runtimeClassName", unread);
    if (strings_contain(unread, "PersistentVolumeClaim") ||
        (strings_contain(unread, "PersistentVolume") && strings_contain(unread, "StorageClass")))
        drop_claims(proposal, field(spec, "volumes"));
    if (workload->options.priority_class && strings_contain(unread, "PriorityClass")) {
        note_unverified(proposal, "PriorityClass", workload->options.priority_class);
        replace_string(&workload->options.priority_class, NULL);
    }
    struct workload reduced = decode(proposal->object);
    for (size_t i = 0; i < workload->roles.count; i++) {
        pod_spec_release(workload->roles.items[i].spec);
        workload->roles.items[i].spec = pod_spec_retain(reduced.roles.items[i].spec);
    }
    workload_free(&reduced);
}

void proposals_do_without(struct proposals *proposals, const struct strings *unread)
{
    for (size_t i = 0; i < proposals->count; i++)
        do_without(&proposals->items[i], &proposals->workloads.items[i], unread);
}

void proposal_add_unverified(const struct proposal *proposal, char **unverified)
{
    if (!proposal->unverified.length)
        return;
    char *both = xasprintf("%s%s%s", text_string(&proposal->unverified), *unverified ? "; " : "",
                           *unverified ? *unverified : "");
    free(*unverified);
    *unverified = both;
}

void proposals_free(struct proposals *proposals)
{
    ARRAY_EACH (proposal, proposals) {
        free(proposal->ns);
        free(proposal->name);
        json_decref(proposal->object);
        text_free(&proposal->unverified);
    }
    ARRAY_FREE(proposals);
    ARRAY_EACH (workload, &proposals->workloads)
        workload_free(workload);
    ARRAY_FREE(&proposals->workloads);
    strings_free(&proposals->spaces);
}
