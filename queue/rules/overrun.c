#include "queue/rules/overrun.h"

#include <utlist.h>

#include "queue/growth/prospects.h"
#include "queue/handoff/take_back.h"
#include "queue/intake/intake.h"
#include "queue/rules/rulebook.h"

/* A workload that cannot be written to must not run for ever. */
#define LONGEST_WAIT_FOR_HOLD MINUTE

/* False if nothing bears the stamp of this admission yet. */
static bool read_granted(const struct engine *engine, struct gang *gang, duration_t *granted)
{
    for (struct handle handle = {0}; handles_next(engine, gang, &handle);) {
        const struct workload *workload = handle.workload;
        if (workload->restraint == RESTRAINT_SUSPEND &&
            workload->admitted == gang->progress.admitted) {
            *granted = workload->timing.granted;
            return true;
        }
    }
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod) {
        if (pod->info.admitted == gang->progress.admitted && !pod->info.gated) {
            *granted = pod->info.granted_time;
            return true;
        }
    }
    return false;
}

/* A change of the rules may give a gang more time, but never less. 0 means no limit. */
static duration_t time_allowed(const struct engine *engine, struct gang *gang)
{
    struct run_clock *clock = &gang->attempt.clock;
    if (clock->is_set && !clock->granted)
        return 0;
    struct charter charter = engine_charter(engine, gang->workload.ns);
    duration_t current = charter_on(&charter, RULE_MAX_RUNTIME)->max_runtime;
    if (!clock->is_set && !read_granted(engine, gang, &clock->granted))
        clock->granted = current;
    clock->is_set = true;
    bool is_lifted = !current && !charter.own_problem && !charter.cluster_problem;
    return is_lifted || !clock->granted ? 0 : MAX_OF(clock->granted, current);
}

/* A bare pod does not outlive its eviction, so there is nothing to hold. */
static bool lacks_hold(const struct workload *workload)
{
    return workload->restraint != RESTRAINT_BARE &&
           !(workload->timing.overran && workload->options.hold);
}

static bool any_lacks_hold(const struct engine *engine, struct gang *gang)
{
    for (struct handle handle = {0}; handles_next(engine, gang, &handle);) {
        if (lacks_hold(handle.workload))
            return true;
    }
    return false;
}

/* Replicas share one object, to which only the first of them writes. */
static void ask_for_hold(struct engine *engine, struct gang *gang, duration_t allowed)
{
    struct gang *writer = gang->parent ? intake_replica(engine, gang->parent->uid, 0) : gang;
    if (!writer || writer->overran)
        return;
    writer->overran = allowed;
    if (writer != gang)
        gang_wake(engine, writer);
}

static char *describe_overrun(duration_t allowed)
{
    return xasprintf("it reached the maximum run time of %s (policy.%s)",
                     duration_format(allowed).text, rule_name(RULE_MAX_RUNTIME));
}

static void stop(struct engine *engine, struct gang *gang, duration_t allowed)
{
    struct run_clock *clock = &gang->attempt.clock;
    if (!clock->overdue_since)
        clock->overdue_since = engine->now;
    instant_t give_up_at = clock->overdue_since + LONGEST_WAIT_FOR_HOLD;
    if (any_lacks_hold(engine, gang) && engine->now < give_up_at) {
        ask_for_hold(engine, gang, allowed);
        gang_wake_at(engine, gang, give_up_at);
    } else {
        take_back(engine, gang, SETBACK_OVERRAN, describe_overrun(allowed));
    }
}

/* Its admission, and so its time, will count from when they come. */
static bool awaits_requested_nodes(const struct engine *engine, const struct gang *gang)
{
    const struct node_group *way = prospects_way_of(engine, gang);
    return gang->progress.phase == PHASE_BOOKED && way && way->provisioning_class;
}

void overrun_review(struct engine *engine, struct gang *gang)
{
    /* To a new leader, or one that leads again, only the stamps count. */
    if (gang->overran && (gang->is_new || !any_lacks_hold(engine, gang)))
        gang->overran = 0;
    duration_t allowed = gang_is_admitted(gang) ? time_allowed(engine, gang) : 0;
    if (!allowed || awaits_requested_nodes(engine, gang))
        return;
    instant_t end = gang->progress.admitted + allowed;
    if (engine->now < end)
        gang_wake_at(engine, gang, end);
    else
        stop(engine, gang, allowed);
}

struct timing_change overrun_change_for(const struct gang *gang, const struct handle *handle,
                                        enum write_kind kind)
{
    const struct workload *workload = handle->workload;
    struct timing_change change = {.to = workload->timing};
    if (kind == WRITE_RESUME || kind == WRITE_SUSPEND)
        change.to.granted = kind == WRITE_RESUME ? gang->attempt.clock.granted : 0;
    bool holds = gang->overran && lacks_hold(workload);
    /* Not as soon as it is released, since nothing is written to a workload that only waits. */
    bool runs_again = gang_is_admitted(gang) && !workload->options.hold &&
                      (!gang->parent || gang->parent->is_first);
    if (holds || runs_again)
        change.to.overran = holds ? gang->overran : 0;
    change.of_granted = change.to.granted != workload->timing.granted;
    change.of_overran = holds || change.to.overran != workload->timing.overran;
    return change;
}

struct timing_change overrun_change_for_pod(const struct gang *gang, const struct pod *pod)
{
    duration_t granted = gang->attempt.clock.granted;
    return (struct timing_change){.to = {.granted = granted},
                                  .of_granted = granted != pod->info.granted_time};
}

char *overrun_explain_hold(const struct engine *engine, struct gang *gang)
{
    for (struct handle handle = {0}; handles_next(engine, gang, &handle);) {
        if (!handle.workload->timing.overran)
            continue;
        char *cause = describe_overrun(handle.workload->timing.overran);
        char *message = xasprintf("stopped and held, since %s; release it to run it again", cause);
        free(cause);
        return message;
    }
    return NULL;
}
