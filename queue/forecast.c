#include "queue/forecast.h"

#include <utlist.h>

#include "queue/intake/dependencies.h"
#include "queue/share/round.h"
#include "queue/slots.h"
#include "queue/standing.h"

#define HORIZON (90 * DAY)
#define COARSE_STEP (30 * SECOND) /* where passes cannot keep up with their chores */
enum {
    MOST_STEPS = 20000,
    MOST_EFFORT = 200000000, /* some seconds of a core */
    LONGER_PASSES = 20,      /* than the daemon's, since no loop waits for them */
};

/* A gang whose start is wanted. It may end during the forecast, so it is found by UID. */
struct subject {
    struct estimate estimate;
    UT_hash_handle hh;
};

struct forecast {
    struct engine *engine;
    struct subject *subjects;
    size_t unstarted;
    bool is_cut_short;
};

bool engine_has_waiting_gangs(const struct engine *engine)
{
    return !engine->paused && engine_has_queued_gangs(engine);
}

static void choose_subjects(struct forecast *forecast, size_t depth)
{
    for (const struct line *line = forecast->engine->lines; line; line = line->hh.next) {
        size_t chosen = 0;
        for (size_t i = 0; i < line->waiting.count && chosen < depth; i++) {
            struct gang *gang = line->waiting.items[i];
            if (queued_state(forecast->engine, gang) != GANG_WAITING)
                continue;
            struct subject *subject = NEW(struct subject);
            subject->estimate.uid = xstrdup(gang->workload.uid);
            HASH_ADD_KEYPTR(hh, forecast->subjects, subject->estimate.uid,
                            strlen(subject->estimate.uid), subject);
            chosen++;
        }
        forecast->unstarted += chosen;
    }
}

/* Removes the leaving pods whose grace is over at `then`, and returns when the next one's is. */
static instant_t end_pods(struct engine *engine, instant_t then)
{
    instant_t next = INSTANT_NEVER;
    struct pod *pod;
    struct pod *after;
    DL_FOREACH_SAFE2 (engine->leaving, pod, after, next_leaving) {
        if (pod->info.gone_by > then)
            next = MIN_OF(next, pod->info.gone_by);
        else if (engine->now < pod_stuck_at(engine, pod))
            pod_destroy(engine, pod);
    }
    return next;
}

/* From here on nothing is observed, and no status lags. A stopping gang wakes as its pods go. */
static void leave_the_cluster(struct engine *engine, instant_t now)
{
    engine->config.handoff = HANDOFF_INSTANT;
    engine->config.pass_effort *= LONGER_PASSES;
    engine->chores.has_arrears = false;
    end_pods(engine, now);
    for (struct space *space = engine->cluster.spaces; space; space = space->hh.next) {
        ARRAY_EACH (quota, &space->quotas)
            quota->used.count = 0;
    }
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        struct gang *gang;
        DL_FOREACH (line->others, gang) {
            if (gang_is_admitted(gang) || !gang_has_pods_to_stop(gang))
                gang_wake(engine, gang);
        }
    }
    ledger_limits_changed(&engine->cluster.ledger);
}

static void step(struct forecast *forecast, instant_t now)
{
    struct effects effects = engine_step(forecast->engine, now);
    ARRAY_EACH (notice, &effects.notices) {
        struct subject *subject;
        HASH_FIND_STR(forecast->subjects, notice->uid, subject);
        const struct gang *gang = gang_find(forecast->engine, notice->uid);
        if (notice->kind != NOTICE_ADMITTED || !subject || subject->estimate.start || !gang)
            continue;
        duration_t runtime = gang->runtime;
        subject->estimate.start = now;
        subject->estimate.end = runtime ? now + runtime : 0;
        forecast->unstarted--;
    }
    effects_free(&effects);
}

static void end_well(struct engine *engine, struct gang *gang)
{
    struct workload *workload = &gang->workload;
    gang_destroy_pods(engine, gang);
    workload->outcome = OUTCOME_SUCCEEDED;
    dependencies_note(engine, &(struct outsider){workload->uid, workload->ns, workload->name,
                                                 workload->kind, OUTCOME_SUCCEEDED});
    gang_wake(engine, gang);
}

/* Ends those whose time is up at `then`, and returns the first known end that is after it. */
static instant_t end_gangs(struct engine *engine, instant_t then)
{
    instant_t next = end_pods(engine, then);
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        struct gang *gang;
        DL_FOREACH (line->others, gang) {
            instant_t end = gang_is_admitted(gang) ? expected_end(engine, gang) : INSTANT_NEVER;
            if (end > then) {
                next = MIN_OF(next, end);
                continue;
            }
            end_well(engine, gang);
        }
    }
    return next;
}

static bool holds_what_is_short(const struct slot *slot, const struct shape *wanted)
{
    ARRAY_EACH (asked, &wanted->request) {
        if (slot->node && resources_get(&slot->shape->request, asked->resource) &&
            node_free(slot->node, asked->resource, VIEW_NOW) < asked->amount)
            return true;
    }
    return false;
}

/* Higher for a gang that is likelier to be in the way, and then for one that can be named. */
static int suspicion(const struct gang *gang, const struct gang *waiting, enum reason reason)
{
    bool is_own = gang->line == waiting->line;
    if (reason == REASON_QUOTA || reason == REASON_LIMIT || reason == REASON_MAX_RUNNING ||
        reason == REASON_GROUP_LIMIT)
        return is_own;
    ARRAY_EACH (slot, &gang->slots) {
        ARRAY_EACH (role, &waiting->roles) {
            if (holds_what_is_short(*slot, role_shape(role)))
                return 3 + is_own;
        }
    }
    return 1 + is_own;
}

/* What still runs at the end has no known end. One of its own namespace can be named. */
static char *explain_unknown(struct engine *engine, struct gang *waiting)
{
    enum reason reason = gang_obstacle(waiting);
    if (reason != REASON_GROUP_LIMIT)
        reason = demand_verdict(engine, waiting, VIEW_NOW)->reason;
    if (reason == REASON_PAUSED || reason == REASON_BUDGET)
        return NULL;
    const struct gang *culprit = NULL;
    int most = 0;
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        const struct gang *gang;
        DL_FOREACH (line->others, gang) {
            bool has_no_end = gang_is_admitted(gang) && expected_end(engine, gang) == INSTANT_NEVER;
            int how_much = has_no_end ? suspicion(gang, waiting, reason) : 0;
            culprit = how_much > most ? gang : culprit;
            most = MAX_OF(most, how_much);
        }
    }
    if (!culprit)
        return NULL;
    const char *fault = culprit->runtime ? "is past its run time" : "has not said how long it runs";
    if (culprit->line == waiting->line)
        return xasprintf("%s %s", culprit->workload.name, fault);
    return xasprintf("a job of %s %s", culprit->workload.ns, fault);
}

static struct estimates collect(struct forecast *forecast)
{
    struct estimates estimates = {0};
    struct subject *subject = forecast->subjects;
    HASH_CLEAR(hh, forecast->subjects);
    while (subject) {
        struct subject *next = subject->hh.next;
        struct gang *gang = gang_find(forecast->engine, subject->estimate.uid);
        if (gang && gang->in_line && !subject->estimate.start)
            subject->estimate.note = forecast->is_cut_short
                                         ? xstrdup("it is too far off to be worked out")
                                         : explain_unknown(forecast->engine, gang);
        ARRAY_PUSH(&estimates, subject->estimate);
        free(subject);
        subject = next;
    }
    return estimates;
}

struct estimates engine_forecast(struct engine *engine, instant_t now, size_t depth)
{
    struct forecast forecast = {.engine = engine};
    instant_t horizon = now + HORIZON;
    engine_catch_up(engine);
    choose_subjects(&forecast, depth);
    leave_the_cluster(engine, now);
    uint64_t last_effort = engine->cluster.ledger.effort + MOST_EFFORT;
    for (int steps = 0; forecast.unstarted && !forecast.is_cut_short; steps++) {
        step(&forecast, now);
        instant_t next_end = end_gangs(engine, now);
        instant_t next = MIN_OF(next_end, engine_next_step(engine));
        now = MAX_OF(engine->chores.has_arrears ? now + COARSE_STEP : now, next);
        forecast.is_cut_short =
            now <= horizon && (steps == MOST_STEPS || engine->cluster.ledger.effort > last_effort);
        if (now > horizon)
            break;
        end_gangs(engine, now);
    }
    return collect(&forecast);
}

void engine_put_estimates(struct engine *engine, struct estimates *estimates)
{
    engine->forecasts++;
    engine->counters.revision++;
    ARRAY_EACH (estimate, estimates) {
        struct gang *gang = gang_find(engine, estimate->uid);
        if (!gang || !gang->in_line)
            continue;
        struct outlook *outlook = gang_outlook(gang);
        outlook->forecast = engine->forecasts;
        outlook->start = estimate->start;
        outlook->end = estimate->end;
        replace_string(&outlook->note, estimate->note);
    }
    estimates_free(estimates);
}

void estimates_free(struct estimates *estimates)
{
    ARRAY_EACH (estimate, estimates) {
        free(estimate->uid);
        free(estimate->note);
    }
    ARRAY_FREE(estimates);
}
