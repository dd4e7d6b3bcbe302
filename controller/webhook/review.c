/*
 * Each rule edits a copy of the object into what it should be, and the patch is the difference.
 * So fields that we do not know are never touched, and a second review finds nothing left to do.
 */
#include "controller/webhook/review.h"

#include "base/base64.h"
#include "base/text.h"
#include "controller/webhook/json_patch.h"
#include "controller/webhook/names.h"
#include "kube/annotations.h"
#include "kube/json.h"
#include "kube/kinds/kind.h"

#define GATES "schedulingGates"

struct review {
    const struct workload_kind *kind;
    const char *user;
    json_t *object; /* our copy */
    json_t *old;    /* NULL at creation */
    struct pod_templates templates;
    const char *warning;
    struct error refusal;
};

/* Takes the value, and makes the objects on the way to it. */
static void set_field(json_t *object, const char *path, json_t *value)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        size_t length = (size_t)(dot - path);
        if (!json_is_object(json_object_getn(object, path, length)))
            json_object_setn_new(object, path, length, json_object());
        object = json_object_getn(object, path, length);
    }
    json_object_set_new(object, path, value);
}

/* A NULL value removes it. */
static void set_annotation(json_t *object, const char *key, const char *value)
{
    if (value && !field(object, "metadata.annotations"))
        set_field(object, "metadata.annotations", json_object());
    json_t *annotations = field(object, "metadata.annotations");
    if (value)
        json_object_set_new(annotations, key, json_string(value));
    else
        json_object_del(annotations, key);
}

static bool find_gate(const json_t *pod_spec, size_t *index)
{
    const json_t *gates = field(pod_spec, GATES);
    for (*index = 0; *index < json_array_size(gates); ++*index)
        if (field_is(json_array_get(gates, *index), "name", MUSTER_GATE))
            return true;
    return false;
}

/* At `index`, or last if the list is shorter. */
static void add_gate(json_t *pod_spec, size_t index)
{
    size_t present;
    if (find_gate(pod_spec, &present))
        return;
    if (!field(pod_spec, GATES))
        json_object_set_new(pod_spec, GATES, json_array());
    json_t *gates = field(pod_spec, GATES);
    json_array_insert_new(gates, MIN_OF(index, json_array_size(gates)),
                          json_pack("{ss}", "name", MUSTER_GATE));
}

static void remove_gate(json_t *pod_spec)
{
    size_t index;
    while (find_gate(pod_spec, &index)) {
        json_t *gates = field(pod_spec, GATES);
        json_array_remove(gates, index);
        if (json_array_size(gates) == 0)
            json_object_del(pod_spec, GATES);
    }
}

/*
 * Makes the stamps and our gates those of the old object: at creation, none. A gate returns to its
 * old index, because the API server refuses any change to a started workload's template.
 */
static void restore_marks(struct review *review)
{
    for (const char *const *stamp = annotation_stamps; *stamp; stamp++)
        set_annotation(review->object, *stamp, object_annotation(review->old, *stamp));
    ARRAY_EACH (template, &review->templates) {
        json_t *pod_spec = json_at_pointer(review->object, template->spec);
        size_t index;
        if (find_gate(json_at_pointer(review->old, template->spec), &index))
            add_gate(pod_spec, index);
        else
            remove_gate(pod_spec);
    }
}

static bool check_no_node_named(struct review *review)
{
    ARRAY_EACH (template, &review->templates) {
        const char *node = field_text(json_at_pointer(review->object, template->spec), "nodeName");
        if (node && !field_is(json_at_pointer(review->old, template->spec), "nodeName", node))
            return FAIL(&review->refusal,
                        "a queued %s may not set nodeName (at %s), which bypasses the scheduler. "
                        "Use a nodeSelector on kubernetes.io/hostname instead",
                        review->kind->name, template->spec);
    }
    return true;
}

static void allow_shedding(struct review *review)
{
    if (review->kind->allow_shedding)
        review->kind->allow_shedding(review->object, review->old);
}

static void enqueue(struct review *review, instant_t now)
{
    set_field(review->object, review->kind->suspend_path, json_true());
    ARRAY_EACH (template, &review->templates)
        add_gate(json_at_pointer(review->object, template->spec), SIZE_MAX);
    if (object_annotation(review->object, MUSTER_PREFIX "min-members"))
        allow_shedding(review);
    set_annotation(review->object, STAMP_SUBMITTED, instant_format(now).text);
    set_annotation(review->object, STAMP_SUBMITTER, review->user);
    set_annotation(review->object, STAMP_ADMITTED, NULL);
    set_annotation(review->object, STAMP_STATE, NULL);
}

static bool review_creation(struct review *review, instant_t now)
{
    if (!annotations_check_changes(review->object, NULL, &review->refusal))
        return false;
    if (annotations_ask_for_queue(review->object)) {
        enqueue(review, now);
        return check_no_node_named(review);
    }
    if (workload_is_queued(review->kind, review->object) &&
        field_true(review->object, review->kind->suspend_path))
        review->warning = "this copy of a queued workload is suspended but not queued, so Muster "
                          "will not resume it";
    restore_marks(review);
    return true;
}

static bool opts_out(const json_t *object)
{
    return text_equal(object_annotation(object, ANNOTATION_QUEUED), "false");
}

static bool check_stays_queued(struct review *review)
{
    if (opts_out(review->object) && !opts_out(review->old))
        return FAIL(&review->refusal,
                    "a queued %s cannot leave the queue. Delete it and create it again with "
                    "%s: \"false\"; or, to keep it from starting, set %shold: \"true\"",
                    review->kind->name, ANNOTATION_QUEUED, MUSTER_PREFIX);
    return check_no_node_named(review);
}

/* It may have passed others on the strength of these. */
static bool check_promises_kept(struct review *review)
{
    static const char *const promises[] = {MUSTER_PREFIX "runtime", MUSTER_PREFIX "preemptible"};
    if (!object_annotation(review->old, STAMP_ADMITTED) ||
        field_true(review->old, review->kind->suspend_path))
        return true;
    for (size_t i = 0; i < COUNT_OF(promises); i++) {
        if (!text_equal(object_annotation(review->object, promises[i]),
                        object_annotation(review->old, promises[i])))
            return FAIL(&review->refusal,
                        "annotation %s cannot change while the %s is admitted. Suspend it first, "
                        "which stops its pods",
                        promises[i], review->kind->name);
    }
    return true;
}

static bool check_stays_unqueued(struct review *review)
{
    if (annotations_ask_for_queue(review->object) && !annotations_ask_for_queue(review->old))
        return FAIL(&review->refusal,
                    "this %s was created outside the queue and cannot join it now. Delete it and "
                    "create it again with its %s annotations",
                    review->kind->name, MUSTER_PREFIX);
    return true;
}

/* Without the two stamps it reads as waiting, which also lifts a hold made by suspending it. */
static void return_to_line(struct review *review)
{
    const char *suspend = review->kind->suspend_path;
    if (!field_true(review->object, suspend))
        review->warning = "this workload is queued: it stays suspended for now, and Muster starts "
                          "it at its turn";
    set_field(review->object, suspend, json_true());
    set_annotation(review->object, STAMP_ADMITTED, NULL);
    set_annotation(review->object, STAMP_STATE, NULL);
}

/* Also true of what return_to_line leaves, or a second review would put the stamps back. */
static bool is_resumed(const struct review *review)
{
    const json_t *object = review->object;
    bool returned = object_annotation(object, STAMP_SUBMITTED) &&
                    !object_annotation(object, STAMP_ADMITTED) &&
                    !object_annotation(object, STAMP_STATE);
    return field_true(review->old, review->kind->suspend_path) &&
           (returned || !field_true(object, review->kind->suspend_path));
}

static bool review_update(struct review *review)
{
    if (text_equal(review->user, MUSTER_USER) ||
        field(review->object, "metadata.deletionTimestamp"))
        return true;
    if (!annotations_check_changes(review->object, review->old, &review->refusal))
        return false;
    bool resumed = is_resumed(review);
    restore_marks(review);
    if (!workload_is_queued(review->kind, review->old))
        return check_stays_unqueued(review);
    if (resumed)
        return_to_line(review);
    allow_shedding(review);
    return check_stays_queued(review) && check_promises_kept(review);
}

/* Under another name the daemon's own resumes would be undone, so it must not look ready. */
static bool review_probe(struct review *review)
{
    if (!text_equal(review->user, MUSTER_USER))
        return FAIL(&review->refusal, "musterd must use the credentials of %s, not those of %s",
                    MUSTER_USER, review->user ? review->user : "an unnamed user");
    set_annotation(review->object, WEBHOOK_PROBE, "answered");
    return true;
}

static bool decide(struct review *review, const json_t *request, instant_t now)
{
    const char *kind = field_text(review->object, "kind");
    if (!kind || field_text(request, "subResource"))
        return true;
    if (text_equal(kind, "Event") && object_label(review->object, WEBHOOK_PROBE))
        return review_probe(review);
    review->kind = workload_kind_find(kind, field_text(review->object, "apiVersion"));
    if (!review->kind || !field_text(review->object, "apiVersion"))
        return true;
    review->kind->find_templates(review->kind, review->object, &review->templates);
    if (field_is(request, "operation", "CREATE"))
        return review_creation(review, now);
    return !field_is(request, "operation", "UPDATE") || review_update(review);
}

static void add_patch(json_t *response, json_t *before, json_t *after)
{
    json_t *patch = json_patch_between(before, after);
    if (json_array_size(patch) > 0) {
        char *text = json_dumps(patch, JSON_COMPACT);
        char *encoded = base64_encode(text, strlen(text));
        json_object_set_new(response, "patchType", json_string("JSONPatch"));
        json_object_set_new(response, "patch", json_string(encoded));
        free(encoded);
        free(text);
    }
    json_decref(patch);
}

static json_t *respond(const json_t *request, instant_t now)
{
    struct review review = {
        .user = field_text(request, "userInfo.username"),
        .object = json_deep_copy(field(request, "object")),
        .old = field(request, "oldObject"),
    };
    bool allowed = decide(&review, request, now);
    json_t *response = json_pack("{sssb}", "uid", field_text(request, "uid"), "allowed", allowed);
    if (allowed)
        add_patch(response, field(request, "object"), review.object);
    else
        json_object_set_new(response, "status",
                            json_pack("{siss}", "code", 400, "message", review.refusal.text));
    if (allowed && review.warning)
        json_object_set_new(response, "warnings", json_pack("[s]", review.warning));
    json_decref(review.object);
    pod_templates_free(&review.templates);
    return response;
}

json_t *review_answer(const json_t *review, instant_t now)
{
    if (!field_text(review, "request.uid"))
        return NULL;
    return json_pack("{ssssso}", "apiVersion", "admission.k8s.io/v1", "kind", "AdmissionReview",
                     "response", respond(field(review, "request"), now));
}
