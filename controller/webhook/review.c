/*
 * Each rule edits a copy of the object into what it should be, and the patch is the difference.
 * So fields that we do not know are never touched, and a second review finds nothing left to do.
 */
#include "controller/webhook/review.h"

#include "base/base64.h"
#include "base/text.h"
#include "controller/webhook/hearing.h"
#include "controller/webhook/json_patch.h"
#include "controller/webhook/names.h"
#include "kube/json.h"

/* Under another name the daemon's own resumes would be undone, so it must not look ready. */
static bool hear_probe(struct hearing *hearing)
{
    if (!text_equal(hearing->user, MUSTER_USER))
        return FAIL(&hearing->refusal, "musterd must use the credentials of %s, not those of %s",
                    MUSTER_USER, hearing->user ? hearing->user : "an unnamed user");
    object_annotate(hearing->object, WEBHOOK_PROBE, "answered");
    return true;
}

/* Of an object or an owner reference. */
static const struct workload_kind *kind_of(const json_t *object)
{
    const char *api_version = field_text(object, "apiVersion");
    return api_version ? workload_kind_find(field_text(object, "kind"), api_version) : NULL;
}

/* Stamps mean nothing on a child, but would count as soon as it lost its owner. */
static bool hear_child(struct hearing *hearing)
{
    if (!hearing->old)
        hearing_restore_stamps(hearing);
    const struct workload_kind *parent = kind_of(object_controller(hearing->object));
    if (parent && parent->adjust_child)
        parent->adjust_child(hearing->kind, hearing->object);
    /* A new child is what its owner was judged by, unless the owner's pods were only foreseen. */
    bool is_news = hearing->old || (parent && parent->render_child);
    return !is_news || !workload_has_gate(hearing->kind, hearing->object) ||
           hearing_check_rules(hearing);
}

/*
 * The API server calls again if another webhook has changed the object. By then our own marks make
 * one that has a controller look like a child.
 */
static bool is_heard_again(const struct hearing *hearing)
{
    const struct workload_kind *parent = kind_of(object_controller(hearing->object));
    return !hearing->old && (!parent || parent->restraint == RESTRAINT_BARE) &&
           hearing->kind->restraint != RESTRAINT_BARE &&
           object_annotation(hearing->object, STAMP_ID) &&
           text_equal(object_annotation(hearing->object, STAMP_SUBMITTER), hearing->user);
}

static bool is_ours_to_judge(const struct hearing *hearing, const json_t *request)
{
    if (field_text(request, "subResource"))
        return false;
    if (field_is(request, "operation", "CREATE"))
        return true;
    return field_is(request, "operation", "UPDATE") && hearing->old &&
           !text_equal(hearing->user, MUSTER_USER) &&
           !field(hearing->object, "metadata.deletionTimestamp");
}

static bool decide(struct hearing *hearing, const json_t *request)
{
    const json_t *object = hearing->object;
    if (!is_ours_to_judge(hearing, request))
        return true;
    if (field_is(object, "kind", "Event") && object_label(object, WEBHOOK_PROBE))
        return hear_probe(hearing);
    if (field_is(object, "kind", "CronJob") && field_is(object, "apiVersion", "batch/v1"))
        return hear_cron_job(hearing);
    hearing->kind = kind_of(object);
    if (!hearing->kind)
        return true;
    if (workload_is_child(hearing->kind, hearing->old ? hearing->old : object) &&
        !is_heard_again(hearing))
        return hear_child(hearing);
    return hearing->old ? hear_update(hearing) : hear_creation(hearing);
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

static void add_warnings(json_t *response, const struct strings *warnings)
{
    if (!warnings->count)
        return;
    json_t *list = json_array();
    ARRAY_EACH (warning, warnings)
        json_array_append_new(list, json_string(*warning));
    json_object_set_new(response, "warnings", list);
}

static json_t *respond(const json_t *request, const struct review_terms *terms)
{
    struct hearing hearing = {
        .terms = terms,
        .request_uid = field_text(request, "uid"),
        .ns = field_text(request, "namespace"),
        .user = field_text(request, "userInfo.username"),
        .object = json_deep_copy(field(request, "object")),
        .old = field(request, "oldObject"),
    };
    bool allowed = decide(&hearing, request);
    json_t *response = json_pack("{sssb}", "uid", hearing.request_uid, "allowed", allowed);
    if (allowed) {
        add_patch(response, field(request, "object"), hearing.object);
        add_warnings(response, &hearing.warnings);
    } else {
        json_object_set_new(response, "status",
                            json_pack("{siss}", "code", 400, "message", hearing.refusal.text));
    }
    json_decref(hearing.object);
    strings_free(&hearing.warnings);
    return response;
}

json_t *review_answer(const json_t *review, const struct review_terms *terms)
{
    if (!field_text(review, "request.uid"))
        return NULL;
    return json_pack("{ssssso}", "apiVersion", "admission.k8s.io/v1", "kind", "AdmissionReview",
                     "response", respond(field(review, "request"), terms));
}
