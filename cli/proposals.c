#include "cli/proposals.h"

#include <ctype.h>

#include "cli/draft_claims.h"
#include "kube/annotations.h"
#include "kube/decode/parts.h"
#include "kube/json.h"
#include "kube/kinds/job.h"
#include "kube/kinds/pod.h"
#include "kube/rules/defaults.h"
#include "queue/device_events.h"
#include "queue/rules/breach.h"
#include "queue/rules/rulebook.h"

/* The API server adds these to a Job's template, and a Job's affinity rules often select them. */
static void add_job_labels(json_t *job)
{
    if (field_true(job, "spec.manualSelector"))
        return;
    json_t *labels = pointer_make(field(job, "spec.template"), "/metadata/labels");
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

/* As the decoders name a field: "/spec/roles/0/spec" is "spec.roles[0].spec". The caller frees it.
 */
static char *path_of_pointer(const char *pointer)
{
    struct text path = {0};
    while (*pointer++ == '/') {
        int length = (int)strcspn(pointer, "/");
        if (isdigit((unsigned char)*pointer))
            text_printf(&path, "[%.*s]", length, pointer);
        else
            text_printf(&path, "%s%.*s", path.length ? "." : "", length, pointer);
        pointer += length;
    }
    return text_take(&path);
}

static bool leaves_nodes_open(const struct proposal *proposal, struct error *error)
{
    struct pod_templates templates = {0};
    proposal->kind->find_templates(proposal->kind, proposal->object, &templates);
    char *path = NULL;
    ARRAY_EACH (template, &templates) {
        if (!path && field_text(pointer_find(proposal->object, template->spec), "nodeName"))
            path = path_of_pointer(template->spec);
    }
    bool ok =
        !path ||
        FAIL(error,
             "%s.nodeName: bypasses the scheduler; use a nodeSelector on kubernetes.io/hostname",
             path);
    free(path);
    pod_templates_free(&templates);
    return ok;
}

/* What the webhook would refuse. A kind with companions cannot be sized yet. */
static bool check(const struct proposal *proposal, struct error *error)
{
    const struct workload_kind *kind = proposal->kind;
    bool ok = true;
    if (!kind->companions) {
        struct workload workload = workload_decode(kind, proposal->object);
        ok = !workload.problem || FAIL(error, "%s", workload.problem);
        workload_free(&workload);
    }
    return ok && leaves_nodes_open(proposal, error) &&
           (!kind->check_queueable || kind->check_queueable(proposal->object, error) == QUEUEABLE);
}

static struct proposal *add(struct proposals *proposals, const struct workload_kind *kind,
                            json_t *object, const char *ns)
{
    json_t *workload = draft_workload(object, ns, proposals->count);
    if (kind == &job_kind)
        add_job_labels(workload);
    struct error ignored;
    struct cursor root = cursor_root(workload, &ignored);
    struct proposal *proposal = ARRAY_ADD(proposals);
    *proposal = (struct proposal){.ns = decode_namespace(&root),
                                  .name = decode_name(&root),
                                  .kind = kind,
                                  .object = workload};
    if (!strings_contain(&proposals->spaces, proposal->ns))
        strings_add(&proposals->spaces, proposal->ns);
    return proposal;
}

bool proposals_add_pod(struct proposals *proposals, json_t *pod, const char *ns,
                       struct error *error)
{
    return check(add(proposals, &pod_kind, pod, ns), error);
}

static bool translate(const struct proposal *proposal, const struct peers *peers,
                      struct console *console, struct error *error)
{
    struct strings warnings = {0};
    bool ok = peers_translate(peers, proposal->kind, proposal->object, NULL, &warnings, error);
    ARRAY_EACH (warning, &warnings)
        console_warn(console, "%s: %s", proposal->name, *warning);
    strings_free(&warnings);
    return ok;
}

static bool agrees_with_flag(const struct proposal *proposal, const char *ns, struct error *error)
{
    return !ns || text_equal(proposal->ns, ns) ||
           FAIL(error, "metadata.namespace: is %s, but -n says %s", proposal->ns, ns);
}

bool proposals_read(struct proposals *proposals, const struct arguments *arguments, const char *ns,
                    const struct peers *peers, struct console *console, struct error *error)
{
    if (!drafts_read(&proposals->manifests, arguments, &filename_flag, error))
        return false;
    ARRAY_EACH (manifest, &proposals->manifests) {
        const struct workload_kind *kind = draft_kind(manifest);
        if (!kind) {
            if (!draft_is_companion(manifest) && !draft_is_claim(manifest))
                draft_note_skipped(manifest, console);
            continue;
        }
        struct proposal *proposal = add(proposals, kind, manifest->object, ns);
        proposal->manifest = manifest;
        if (!agrees_with_flag(proposal, arguments->ns, error) ||
            !translate(proposal, peers, console, error) || !check(proposal, error))
            return draft_locate(manifest, error);
    }
    return proposals->count || FAIL(error, "-f names no workload and no Pod");
}

/* Takes the note. */
static void add_note(struct proposal *proposal, char *note)
{
    /* Several roles often name the same thing. */
    if (!strstr(text_string(&proposal->unverified), note)) {
        text_separate(&proposal->unverified, "; ");
        text_add(&proposal->unverified, note);
    }
    free(note);
}

static void note_unverified(struct proposal *proposal, const char *what, const char *name)
{
    add_note(proposal, xasprintf("%s %s was not read", what, name ? name : "(unnamed)"));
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

/* One that is missing now may be there once the files have been applied. */
static void drop_templates_to_come(struct proposal *proposal, json_t *claims,
                                   const struct manifests *manifests, const struct engine *engine)
{
    for (size_t i = json_array_size(claims); i-- > 0;) {
        const char *name = field_text(json_array_get(claims, i), "resourceClaimTemplateName");
        const struct manifest *maker = name ? draft_maker_of_template(manifests, name) : NULL;
        if (!maker || engine_knows_claim_template(engine, proposal->ns, name))
            continue;
        add_note(proposal,
                 xasprintf("the devices of ResourceClaimTemplate %s, which a %s is yet to make",
                           name, maker->kind));
        json_array_remove(claims, i);
    }
}

/* At any depth, since some kinds have these fields outside their pod templates. */
static void do_without(struct proposal *proposal, json_t *value, const struct manifests *manifests,
                       const struct picture *picture)
{
    const struct strings *unread = &picture->unread;
    drop_templates_to_come(proposal, field(value, "resourceClaims"), manifests, picture->engine);
    drop_class(proposal, value, "PriorityClass", "priorityClassName", unread);
    drop_class(proposal, value, "RuntimeClass", "runtimeClassName", unread);
    if (strings_contain(unread, "PersistentVolumeClaim") ||
        (strings_contain(unread, "PersistentVolume") && strings_contain(unread, "StorageClass")))
        drop_claims(proposal, field(value, "volumes"));
    for (size_t i = 0; i < json_array_size(value); i++)
        do_without(proposal, json_array_get(value, i), manifests, picture);
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        do_without(proposal, member, manifests, picture);
}

static struct workload decode_without(struct proposal *proposal, const struct manifests *manifests,
                                      const struct picture *picture)
{
    do_without(proposal, field(proposal->object, "spec"), manifests, picture);
    struct workload workload = workload_decode(proposal->kind, proposal->object);
    if (workload.options.priority_class && strings_contain(&picture->unread, "PriorityClass")) {
        note_unverified(proposal, "PriorityClass", workload.options.priority_class);
        replace_string(&workload.options.priority_class, NULL);
    }
    return workload;
}

/* What breaks a rule is not left out, even if it could not be read. */
static struct workload settle(struct proposal *proposal, const struct manifests *manifests,
                              const struct picture *picture)
{
    struct charter charter = engine_charter(picture->engine, proposal->ns);
    defaults_apply(&charter, proposal->kind, proposal->object, NULL);
    struct workload workload = workload_decode(proposal->kind, proposal->object);
    char *breach = breach_find(&charter, &workload, NULL);
    if (!breach) {
        workload_free(&workload);
        workload = decode_without(proposal, manifests, picture);
    }
    free(breach);
    proposal->gang = xstrdup(workload.options.gang);
    return workload;
}

bool proposals_settle(struct proposals *proposals, const struct picture *picture,
                      struct error *error)
{
    drafts_keep_companions(&proposals->manifests, picture->ns);
    if (!draft_claims_put(&proposals->manifests, picture->ns, picture->engine, error))
        return false;
    ARRAY_EACH (proposal, proposals) {
        struct workload workload = settle(proposal, &proposals->manifests, picture);
        ARRAY_PUSH(&proposals->workloads, workload);
        if (workload.problem) {
            error_format(error, "%s", workload.problem);
            return proposal->manifest && draft_locate(proposal->manifest, error);
        }
    }
    return true;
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
        free(proposal->gang);
        json_decref(proposal->object);
        text_free(&proposal->unverified);
    }
    ARRAY_FREE(proposals);
    ARRAY_EACH (workload, &proposals->workloads)
        workload_free(workload);
    ARRAY_FREE(&proposals->workloads);
    strings_free(&proposals->spaces);
    manifests_free(&proposals->manifests);
}
