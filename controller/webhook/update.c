/*
 * A manifest that is applied again knows nothing of what its creation added, and neither may an
 * operator. So all of that is put back, and only what cannot be undone is refused.
 */
#include "base/text.h"
#include "controller/webhook/hearing.h"
#include "kube/annotations.h"
#include "kube/json.h"
#include "kube/kinds/gate.h"
#include "kube/managers.h"

enum {
    LONGEST_SUSPENDER = 256
};

/* The first of these annotations that differs from the old object's, or NULL. */
static const char *first_changed(const struct hearing *hearing, const char *const *keys)
{
    while (*keys && text_equal(object_annotation(hearing->object, *keys),
                               object_annotation(hearing->old, *keys)))
        keys++;
    return *keys;
}

static bool check_stays_queued(struct hearing *hearing)
{
    static const char *const frozen[] = {ANNOTATION_GANG, ANNOTATION_GANG_SIZE, NULL};
    if (annotations_opt_out(hearing->object) && !annotations_opt_out(hearing->old))
        return FAIL(&hearing->refusal,
                    "a queued %s cannot leave the queue. Delete it and create it again with "
                    "%s: \"false\"; or, to keep it from starting, set %shold: \"true\"",
                    hearing->kind->name, ANNOTATION_QUEUED, MUSTER_PREFIX);
    const char *changed = first_changed(hearing, frozen);
    return !changed ||
           FAIL(&hearing->refusal, "annotation %s cannot change. Delete the %s and create it again",
                changed, hearing->kind->name);
}

static bool check_stays_queueable(struct hearing *hearing)
{
    const struct workload_kind *kind = hearing->kind;
    struct error why;
    if (!kind->check_queueable || kind->check_queueable(hearing->old, &why) != QUEUEABLE)
        return true;
    enum queueability verdict = kind->check_queueable(hearing->object, &why);
    if (verdict == NOTHING_TO_QUEUE)
        return FAIL(&hearing->refusal,
                    "a queued %s cannot leave the queue. Delete it and create it again (%s)",
                    kind->name, why.text);
    return verdict == QUEUEABLE || FAIL(&hearing->refusal, "%s", why.text);
}

/* It may have passed others on the strength of these. */
static bool check_promises_kept(struct hearing *hearing)
{
    static const char *const promises[] = {MUSTER_PREFIX "runtime", MUSTER_PREFIX "preemptible",
                                           NULL};
    const char *changed = first_changed(hearing, promises);
    if (!changed || !object_annotation(hearing->old, STAMP_ADMITTED) ||
        hearing_is_suspended(hearing, hearing->old))
        return true;
    return FAIL(&hearing->refusal, "annotation %s cannot change while the %s is admitted. %s",
                changed, hearing->kind->name,
                hearing->kind->suspend_path ? "Suspend it first, which stops its pods"
                                            : "Delete it and create it again");
}

static bool keep_unqueued(struct hearing *hearing)
{
    hearing_restore_stamps(hearing);
    hearing_disown_templates(hearing);
    if (annotations_ask_for_queue(hearing->object) && !annotations_ask_for_queue(hearing->old))
        return FAIL(&hearing->refusal,
                    "this %s was created outside the queue and cannot join it now. Delete it and "
                    "create it again with its %s annotations",
                    hearing->kind->name, MUSTER_PREFIX);
    return true;
}

/* Without the two stamps it reads as waiting, which also lifts a hold made by suspending it. */
static void return_to_line(struct hearing *hearing)
{
    if (!hearing_is_suspended(hearing, hearing->object))
        strings_add(&hearing->warnings, "this workload is queued: it stays suspended for now, and "
                                        "Muster starts it at its turn");
    field_set(hearing->object, hearing->kind->suspend_path, json_true());
    object_annotate(hearing->object, STAMP_ADMITTED, NULL);
    object_annotate(hearing->object, STAMP_STATE, NULL);
    object_annotate(hearing->object, STAMP_SUSPENDED_BY, NULL);
}

/* A tool that applies manifests may do this unasked, and only its name tells people where to look.
 */
static void note_who_suspends(struct hearing *hearing)
{
    const char *manager = field_manager(hearing->object, hearing->kind->suspend_path);
    const char *user = hearing->user ? hearing->user : "a user";
    char *who = manager ? xasprintf("%s through %s", user, manager) : xstrdup(user);
    char *safe = text_message(who, LONGEST_SUSPENDER);
    object_annotate(hearing->object, STAMP_SUSPENDED_BY, safe);
    free(safe);
    free(who);
}

/* By resuming it, or by writing what return_to_line leaves, as `muster requeue` does. */
static bool asks_to_return(const struct hearing *hearing)
{
    const json_t *object = hearing->object;
    if (!hearing_is_suspended(hearing, object))
        return hearing_is_suspended(hearing, hearing->old);
    return object_annotation(object, STAMP_SUBMITTED) &&
           !object_annotation(object, STAMP_ADMITTED) && !object_annotation(object, STAMP_STATE);
}

static void warn_if_ungated(struct hearing *hearing)
{
    size_t index;
    if (hearing->kind->restraint == RESTRAINT_BARE &&
        gate_find(field(hearing->old, "spec"), &index) &&
        !gate_find(field(hearing->object, "spec"), &index))
        strings_add(&hearing->warnings,
                    "this pod is queued: it keeps the gate " MUSTER_GATE " until its turn. To run "
                    "it outside the queue, delete it and create it again with " ANNOTATION_QUEUED
                    ": \"false\"");
}

static bool keep_queued(struct hearing *hearing)
{
    const struct workload_kind *kind = hearing->kind;
    if (!hearing_check_role_count(hearing))
        return false;
    bool returns = asks_to_return(hearing);
    warn_if_ungated(hearing);
    hearing_restore_stamps(hearing);
    if (returns)
        return_to_line(hearing);
    else if (hearing_is_suspended(hearing, hearing->object) &&
             !hearing_is_suspended(hearing, hearing->old))
        note_who_suspends(hearing);
    /* After the suspension, which makes a spec where there was none to hold the templates. */
    if (kind->spell_out)
        kind->spell_out(hearing->object);
    if (kind->follow_edit)
        kind->follow_edit(hearing->object, hearing->old);
    hearing_claim_templates(hearing, object_annotation(hearing->old, STAMP_ID));
    if (kind->allow_shedding)
        kind->allow_shedding(hearing->object, hearing->old);
    return check_stays_queued(hearing) && check_stays_queueable(hearing) &&
           hearing_check_no_node_named(hearing) && check_promises_kept(hearing) &&
           hearing_apply_rules(hearing);
}

bool hear_update(struct hearing *hearing)
{
    if (!hearing_read_annotations(hearing))
        return false;
    return workload_is_queued(hearing->kind, hearing->old) ? keep_queued(hearing)
                                                           : keep_unqueued(hearing);
}
