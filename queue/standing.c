#include "queue/standing.h"

#include <utlist.h>

#include "queue/demand.h"
#include "queue/devices/shape_claims.h"
#include "queue/growth/arrival.h"
#include "queue/intake/assembly.h"
#include "queue/intake/dependencies.h"
#include "queue/line.h"
#include "queue/quota_fit.h"
#include "queue/rules/overrun.h"
#include "queue/share/defragment.h"
#include "queue/slots.h"

enum {
    LONGEST_MESSAGE = 500
};

static char *bounded(const char *message)
{
    return message ? text_message(message, LONGEST_MESSAGE) : NULL;
}

/* Takes the message. */
static void explain(struct standing *standing, enum reason reason, char *message)
{
    standing->reason = reason;
    standing->message = bounded(message);
    free(message);
}

/* Waiting if only the lack of room could make it anything else. */
static enum gang_state state_by_obstacle(const struct gang *gang)
{
    enum reason obstacle = gang_obstacle(gang);
    if (obstacle != REASON_NONE && obstacle != REASON_GROUP_LIMIT)
        return obstacle == REASON_INVALID || obstacle == REASON_POLICY ? GANG_BLOCKED : GANG_HELD;
    return GANG_WAITING;
}

enum gang_state queued_state(struct engine *engine, struct gang *gang)
{
    enum gang_state state = state_by_obstacle(gang);
    return state == GANG_WAITING && demand_is_blocked(engine, gang) ? GANG_BLOCKED : state;
}

enum gang_state last_queued_state(const struct gang *gang)
{
    enum gang_state state = state_by_obstacle(gang);
    return state == GANG_WAITING && demand_was_blocked(gang) ? GANG_BLOCKED : state;
}

enum gang_state phase_state(enum gang_phase phase)
{
    if (phase == PHASE_STOPPING)
        return GANG_STOPPING;
    return phase == PHASE_RUNNING ? GANG_RUNNING : GANG_STARTING;
}

/* Gated pods are charged, so gangs that are each created in part can use up a quota for good. */
static char *describe_missing(struct gang *gang)
{
    struct ask ask = ask_to_start(gang);
    struct check quota = quota_fit(gang->line->space, &ask.unborn, VIEW_STANDING);
    char *message =
        quota.ok || !gang_waits_gated(gang)
            ? xstrdup(gang->workload.incomplete)
            : xasprintf("%s, and the rest cannot be while pods that wait use up the quota: it %s",
                        gang->workload.incomplete, quota.detail);
    free(quota.detail);
    ask_free(&ask);
    return message;
}

static char *describe_suspension(const struct workload *workload)
{
    if (!workload->suspended_by)
        return xstrdup("suspended by a user; unsuspend it to queue it again");
    return xasprintf("suspended by %s; unsuspend it to queue it again, and leave suspend out of a "
                     "manifest that is applied again",
                     workload->suspended_by);
}

static char *describe_hold(const struct engine *engine, struct gang *gang)
{
    char *overrun = overrun_explain_hold(engine, gang);
    return overrun ? overrun : xstrdup("held by the muster.dev/hold annotation");
}

static char *describe_obstacle(const struct engine *engine, struct gang *gang, enum reason obstacle)
{
    const struct gang_progress *progress = &gang->progress;
    const char *setback = progress->setback_message ? progress->setback_message : "";
    switch (obstacle) {
    case REASON_INVALID:
        return xstrdup(gang->fault);
    case REASON_POLICY:
        return xstrdup(gang->breach);
    case REASON_HOLD:
        return describe_hold(engine, gang);
    case REASON_SUSPENDED:
        return describe_suspension(&gang->workload);
    case REASON_NO_MEMBERS:
        return xstrdup("it asks for no pods");
    case REASON_MISSING_MEMBERS:
        return describe_missing(gang);
    case REASON_GROUP_LIMIT:
        return xasprintf("group %s lets %u run at once", gang->workload.options.group,
                         gang->workload.options.group_limit);
    case REASON_FOREIGN_GATE:
        return xasprintf("its pods wait for the scheduling gate %s", gang_foreign_gate(gang));
    case REASON_CHECK:
    case REASON_CHECK_FAILED:
    case REASON_EXTENDER:
        return opinions_explain(engine, gang);
    case REASON_PARKED:
        return xasprintf("parked after %u failed starts: %s", progress->failures, setback);
    default:
        return xasprintf("backing off until %.19sZ: %s", instant_format(progress->retry_at).text,
                         setback);
    }
}

const struct outlook *current_outlook(const struct engine *engine, const struct gang *gang)
{
    const struct outlook *outlook = gang->outlook;
    return outlook && outlook->pass == engine->counters.passes ? outlook : NULL;
}

static void note_unverified(const struct gang *gang, struct check *nodes)
{
    char *detail = xasprintf("%s; not verified: %s", nodes->detail, gang_unverified(gang));
    free(nodes->detail);
    nodes->detail = bounded(detail);
    free(detail);
}

/* False if it has none that would keep it from being tried. */
static bool explain_obstacle(struct engine *engine, struct gang *gang, struct standing *standing)
{
    enum reason obstacle = gang_obstacle(gang);
    if (obstacle == REASON_NONE ||
        (obstacle == REASON_GROUP_LIMIT && standing->state == GANG_BLOCKED))
        return false;
    bool is_hopeless = false;
    char *message = obstacle == REASON_DEPENDENCY ? dependencies_explain(engine, gang, &is_hopeless)
                                                  : describe_obstacle(engine, gang, obstacle);
    explain(standing, is_hopeless ? REASON_DEPENDENCY_FAILED : obstacle, message);
    return true;
}

static void explain_queued(struct engine *engine, struct gang *gang, const struct gang *head,
                           struct standing *standing)
{
    standing->state = queued_state(engine, gang);
    if (explain_obstacle(engine, gang, standing))
        return;
    const struct outlook *outlook = current_outlook(engine, gang);
    const struct verdict *verdict =
        demand_verdict(engine, gang, standing->state == GANG_BLOCKED ? VIEW_STANDING : VIEW_NOW);
    standing->quota = (struct check){verdict->quota.ok, bounded(verdict->quota.detail)};
    standing->nodes = (struct check){verdict->nodes.ok, bounded(verdict->nodes.detail)};
    if (verdict->nodes.ok && gang_unverified(gang))
        note_unverified(gang, &standing->nodes);
    bool is_own_fault = verdict->reason == REASON_BUDGET || verdict->reason == REASON_PAUSED;
    if (standing->state == GANG_WAITING && head && head != gang && !is_own_fault)
        explain(standing, REASON_BEHIND, xasprintf("behind %s", head->workload.name));
    else if (gang_is_on_the_move(gang) && !outlook)
        explain(standing, REASON_RESERVED, xstrdup("it was moved for a job that starts first"));
    else if (gang->progress.claimed_at && outlook && outlook->eviction.ok)
        explain(standing, REASON_PREEMPTING, xstrdup(outlook->eviction.detail));
    else if (verdict->reason != REASON_NONE)
        explain(standing, verdict->reason,
                xstrdup(verdict->quota.ok ? verdict->nodes.detail : verdict->quota.detail));
    else if (outlook && outlook->senior_ns)
        explain(standing, REASON_RESERVED,
                xasprintf("the free room is reserved for a job of %s", outlook->senior_ns));
    else if (outlook)
        explain(standing, REASON_RESERVED,
                xstrdup("the free nodes are due for maintenance, and it might not end in time"));
    else if (engine->chores.due_at) /* no pass has yet found the one ahead of it Blocked */
        explain(standing, REASON_BEHIND, xstrdup("it fits now, and is about to be tried"));
}

struct headcount {
    size_t vacant;
    size_t later;     /* of the vacant */
    size_t unbound;   /* pods that exist */
    size_t kept_back; /* of the unbound */
    size_t displaced;
    const char *trouble;
};

static struct headcount count_heads(const struct gang *gang)
{
    struct headcount heads = {0};
    ARRAY_EACH (each, &gang->slots) {
        const struct slot *slot = *each;
        heads.vacant += !slot->pod;
        heads.later += slot_is_for_later(slot);
        heads.unbound += slot->pod && !slot_is_bound(slot);
        heads.kept_back += slot_is_kept_back(slot);
        heads.displaced += slot->displaced;
        if (slot->pod && slot->pod->info.progress == POD_PENDING && !heads.trouble)
            heads.trouble = slot->pod->info.trouble;
    }
    return heads;
}

static char *with_cause(char *message, const char *cause)
{
    if (!cause)
        return message;
    char *whole = xasprintf("%s: %s", message, cause);
    free(message);
    return whole;
}

static uint32_t count_ungranted(const struct gang *gang)
{
    uint32_t extra = 0;
    for (size_t role = 0; role < gang->roles.count; role++) {
        uint32_t members = gang_role_members(gang, role);
        extra += members - MIN_OF(members, gang->roles.items[role].granted);
    }
    return extra;
}

static void explain_admitted(const struct engine *engine, const struct gang *gang,
                             struct standing *standing)
{
    struct headcount heads = count_heads(gang);
    size_t all = gang->slots.count;
    bool running = gang->progress.phase == PHASE_RUNNING;
    standing->state = phase_state(gang->progress.phase);
    char *awaited = arrival_describe(engine, gang);
    if (awaited)
        explain(standing, REASON_PROVISIONING, awaited);
    else if (heads.displaced)
        explain(standing, REASON_REPAIRING,
                with_cause(xasprintf("looking for room for %zu of %zu pods", heads.displaced, all),
                           gang->attempt.no_room));
    else if (heads.vacant && heads.vacant == heads.later && !heads.unbound)
        explain(
            standing, REASON_CREATING_PODS,
            with_cause(
                xasprintf(
                    "%zu of %zu pods exist; room is kept for those that its operator creates later",
                    all - heads.vacant, all),
                heads.trouble));
    else if (heads.vacant)
        explain(standing, REASON_CREATING_PODS,
                with_cause(xasprintf("%zu of %zu pods exist", all - heads.vacant, all),
                           running ? NULL : gang->attempt.trouble));
    else if (heads.unbound)
        explain(standing, REASON_BINDING,
                with_cause(xasprintf("%zu of %zu pods are bound%s", all - heads.unbound, all,
                                     heads.unbound == heads.kept_back
                                         ? "; the rest stay gated until the others are ready"
                                         : ""),
                           heads.trouble));
    else if (count_ungranted(gang) && workload_is_elastic(&gang->workload))
        explain(standing, REASON_GROWING,
                xasprintf("%u more will follow as room frees", count_ungranted(gang)));
    else if (count_ungranted(gang) && gang->workload.restraint == RESTRAINT_BARE)
        explain(standing, REASON_GROWING,
                xasprintf("it runs without %u of its pods; replacements follow as room frees",
                          count_ungranted(gang)));
    else if (count_ungranted(gang))
        explain(standing, REASON_RESIZED,
                xasprintf("%u more than it was admitted with stay gated; suspend and unsuspend it "
                          "to queue at the new size",
                          count_ungranted(gang)));
    else if (heads.trouble)
        explain(standing, REASON_NONE, xasprintf("not all pods have started: %s", heads.trouble));
    else if (gang_unverified(gang))
        explain(standing, REASON_NONE,
                xasprintf("placement not verified: %s", gang_unverified(gang)));
}

static char *describe_stopping(const struct engine *engine, const struct gang *gang)
{
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod) {
        if (pod->is_leaving && pod->info.node && engine->now >= pod_stuck_at(engine, pod))
            return xasprintf("pod %s is stuck on node %s, whose room is no longer counted on",
                             pod->info.name, pod->info.node);
    }
    return xstrdup("waiting for its pods to stop");
}

static void measure(const struct gang *gang, struct standing *standing)
{
    struct shared_claims seen = {0};
    ARRAY_EACH (role, &gang->roles)
        shared_claims_add(&standing->resources, role_shape(role), &seen);
    ARRAY_FREE(&seen);
    if (gang_is_admitted(gang)) {
        standing->members = (uint32_t)gang->slots.count;
        ARRAY_EACH (slot, &gang->slots)
            shape_add_request(&standing->resources, (*slot)->shape, 1);
        if (!workload_is_elastic(&gang->workload))
            return;
    }
    for (size_t i = 0; i < gang->roles.count; i++) {
        const struct role *role = &gang->roles.items[i];
        uint32_t more = gang_role_members(gang, i);
        more -= gang_is_admitted(gang) ? MIN_OF(more, role->granted) : 0;
        standing->members += MIN_OF(more, UINT32_MAX - standing->members);
        shape_add_request(&standing->resources, role_shape(role), more);
    }
}

static void note_surplus(const struct gang *gang, struct standing *standing)
{
    uint32_t surplus = gang->assembly ? gang->assembly->roster.surplus : 0;
    if (!surplus)
        return;
    char *before = standing->message;
    explain(standing, standing->reason,
            xasprintf("%s%s%u more beyond the gang's size of %u %s", before ? before : "",
                      before ? "; " : "", surplus, gang->assembly->roster.size,
                      surplus == 1 ? "waits" : "wait"));
    free(before);
}

struct standing gang_standing(struct engine *engine, struct gang *gang, const struct gang *head)
{
    struct standing standing = {.priority = gang->priority};
    measure(gang, &standing);
    if (gang->progress.phase == PHASE_QUEUED) {
        explain_queued(engine, gang, head, &standing);
    } else if (gang->progress.phase == PHASE_STOPPING) {
        standing.state = GANG_STOPPING;
        explain(&standing, REASON_TAKEN_BACK,
                with_cause(describe_stopping(engine, gang), gang->progress.setback_message));
    } else {
        explain_admitted(engine, gang, &standing);
    }
    note_surplus(gang, &standing);
    return standing;
}
