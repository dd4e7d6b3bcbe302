/* A new workload either joins the queue, or loses whatever was copied from one that had. */
#include "controller/webhook/hearing.h"
#include "kube/annotations.h"
#include "kube/json.h"

static bool check_room_in_line(struct hearing *hearing)
{
    const struct full_lines *full = &hearing->terms->full;
    return !hearing->ns || !strings_contain(&full->namespaces, hearing->ns) ||
           FAIL(&hearing->refusal,
                "namespace %s has reached its limit of %u waiting gangs. Submit this %s when some "
                "have started, cancel some, or ask an administrator to raise musterd's "
                "--max-waiting",
                hearing->ns, full->limit, hearing->kind->name);
}

static bool enqueue(struct hearing *hearing)
{
    const struct workload_kind *kind = hearing->kind;
    json_t *object = hearing->object;
    if (!hearing_check_role_count(hearing))
        return false;
    if (kind->suspend_path)
        field_set(object, kind->suspend_path, json_true());
    if (kind->spell_out)
        kind->spell_out(object);
    if (kind->allow_shedding && object_annotation(object, MUSTER_PREFIX "min-members"))
        kind->allow_shedding(object, NULL);
    hearing_restore_stamps(hearing);
    hearing_claim_templates(hearing, hearing->request_uid);
    object_annotate(object, STAMP_SUBMITTED, instant_format(hearing->terms->now).text);
    object_annotate(object, STAMP_SUBMITTER, hearing->user);
    return workload_check_kind(kind, object, &hearing->refusal) &&
           hearing_check_no_node_named(hearing) && hearing_apply_rules(hearing);
}

static bool leave_unqueued(struct hearing *hearing)
{
    const struct workload_kind *kind = hearing->kind;
    if (workload_is_queued(kind, hearing->object) && hearing_is_suspended(hearing, hearing->object))
        strings_add(&hearing->warnings, "this copy of a queued workload is suspended but not "
                                        "queued, so Muster will not resume it");
    if (annotations_ask_for_queue(field(hearing->object, "spec.template")))
        strings_add(&hearing->warnings,
                    "this workload is not queued: " MUSTER_PREFIX " annotations belong in its own "
                    "metadata, not in its pod template's");
    hearing_restore_stamps(hearing);
    hearing_disown_templates(hearing);
    return true;
}

bool hear_creation(struct hearing *hearing)
{
    if (!hearing_read_annotations(hearing))
        return false;
    if (!hearing->terms->queues_all && !annotations_ask_for_queue(hearing->object))
        return leave_unqueued(hearing);
    struct error why;
    enum queueability verdict = hearing->kind->check_queueable
                                    ? hearing->kind->check_queueable(hearing->object, &why)
                                    : QUEUEABLE;
    if (verdict == QUEUEABLE)
        return check_room_in_line(hearing) && enqueue(hearing);
    if (verdict == NOT_QUEUEABLE)
        return FAIL(&hearing->refusal, "%s", why.text);
    strings_add(&hearing->warnings, why.text);
    return leave_unqueued(hearing);
}
