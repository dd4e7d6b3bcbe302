#include "queue/report.h"

const char *reason_name(enum reason reason)
{
    static const char *const names[] = {
        [REASON_NONE] = NULL,
        [REASON_QUOTA] = "Quota",
        [REASON_NODES] = "Nodes",
        [REASON_SEARCH_GAVE_UP] = "SearchGaveUp",
        [REASON_LIMIT] = "Limit",
        [REASON_BEHIND] = "Behind",
        [REASON_RESERVED] = "Reserved",
        [REASON_PREEMPTING] = "Preempting",
        [REASON_MAX_RUNNING] = "MaxRunning",
        [REASON_BUDGET] = "Budget",
        [REASON_PAUSED] = "Paused",
        [REASON_GROUP_LIMIT] = "GroupLimit",
        [REASON_MISSING_MEMBERS] = "MissingMembers",
        [REASON_DEPENDENCY] = "Dependency",
        [REASON_DEPENDENCY_FAILED] = "DependencyFailed",
        [REASON_INVALID] = "Invalid",
        [REASON_POLICY] = "Policy",
        [REASON_HOLD] = "Hold",
        [REASON_SUSPENDED] = "Suspended",
        [REASON_NO_MEMBERS] = "NoMembers",
        [REASON_FOREIGN_GATE] = "ForeignGate",
        [REASON_CHECK] = "Check",
        [REASON_CHECK_FAILED] = "CheckFailed",
        [REASON_EXTENDER] = "Extender",
        [REASON_BACK_OFF] = "BackOff",
        [REASON_PARKED] = "Parked",
        [REASON_PROVISIONING] = "Provisioning",
        [REASON_CREATING_PODS] = "CreatingPods",
        [REASON_BINDING] = "Binding",
        [REASON_REPAIRING] = "Repairing",
        [REASON_RESIZED] = "Resized",
        [REASON_GROWING] = "Growing",
        [REASON_TAKEN_BACK] = "TakenBack",
    };
    return names[reason];
}

void standing_free(struct standing *standing)
{
    free(standing->message);
    free(standing->quota.detail);
    free(standing->nodes.detail);
    resources_free(&standing->resources);
    *standing = (struct standing){0};
}

void share_reports_free(struct share_reports *shares)
{
    ARRAY_EACH (share, shares)
        free(share->pool);
    ARRAY_FREE(shares);
}

void queue_report_free(struct queue_report *report)
{
    ARRAY_EACH (gang, &report->gangs) {
        free(gang->uid);
        free(gang->name);
        free(gang->submitter);
        free(gang->last_setback);
        free(gang->estimate_note);
        free(gang->eviction.detail);
        strings_free(&gang->nodes);
        strings_free(&gang->reserved_nodes);
        standing_free(&gang->standing);
    }
    ARRAY_EACH (group, &report->groups)
        standing_free(&group->standing);
    share_reports_free(&report->shares);
    ARRAY_EACH (budget, &report->budgets)
        free(budget->pool);
    strings_free(&report->warnings);
    ARRAY_FREE(&report->budgets);
    ARRAY_FREE(&report->gangs);
    ARRAY_FREE(&report->groups);
}
