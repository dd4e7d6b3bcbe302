#include "queue/forecast.h"

#include <utlist.h>

#include "queue/share/round.h"
#include "queue/standing.h"

#define HORIZON (90 * DAY)
enum {
    MOST_STEPS = 20000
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

/* From here on nothing is observed: pods that are leaving have left, and no status lags. */
static void leave_the_cluster(struct engine *engine)
{
    engine->config.handoff = HANDOFF_INSTANT;
    while (engine->leaving)
        pod_destroy(engine, engine->leaving);
    for (struct space *space = engine->cluster.spaces; space; space = space->hh.next) {
        ARRAY_EACH (quota, &space->quotas)
            quota->used.count = 0;
    }
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        struct gang *gang;
        DL_FOREACH (line->others, gang)
            gang_wake(engine, gang);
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
        duration_t runtime = gang->workload.options.runtime;
        subject->estimate.start = now;
        subject->estimate.end = runtime ? now + runtime : 0;
        forecast->unstarted--;
    }
    effects_free(&effects);
}

/* Ends those whose time is up at `then`, and returns the first known end that is after it. */
static instant_t end_gangs(struct engine *engine, instant_t then)
{
    instant_t next = INSTANT_NEVER;
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        struct gang *gang;
        DL_FOREACH (line->others, gang) {
            instant_t end = gang_is_admitted(gang) ? expected_end(engine, gang) : INSTANT_NEVER;
            if (end > then) {
                next = MIN_OF(next, end);
                continue;
            }
            gang_destroy_pods(engine, gang);
            engine_remove_workload(engine, gang->workload.uid);
        }
    }
    return next;
}

/* What still runs at the end has no known end. One of its own namespace can be named. */
static char *explain_unknown(const struct engine *engine, const struct gang *waiting)
{
    const struct gang *culprit = NULL;
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        const struct gang *gang;
        DL_FOREACH (line->others, gang) {
            if (gang_is_admitted(gang) && expected_end(engine, gang) == INSTANT_NEVER &&
                (!culprit || (line == waiting->line && culprit->line != line)))
                culprit = gang;
        }
    }
    if (!culprit)
        return NULL;
    const char *fault = culprit->workload.options.runtime ? "is past its run time"
                                                          : "has not said how long it runs";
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
        const struct gang *gang = gang_find(forecast->engine, subject->estimate.uid);
        if (gang && !subject->estimate.start)
            subject->estimate.note = explain_unknown(forecast->engine, gang);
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
    leave_the_cluster(engine);
    for (int steps = 0; forecast.unstarted && steps < MOST_STEPS; steps++) {
        step(&forecast, now);
        now = MAX_OF(now, MIN_OF(end_gangs(engine, now), engine_next_step(engine)));
        if (now > horizon)
            break;
        end_gangs(engine, now);
    }
    return collect(&forecast);
}

void engine_put_estimates(struct engine *engine, struct estimates *estimates)
{
    engine->forecasts++;
    ARRAY_EACH (estimate, estimates) {
        struct gang *gang = gang_find(engine, estimate->uid);
        if (!gang || !gang->in_line)
            continue;
        struct outlook *outlook = gang_outlook(gang);
        if (outlook->forecast + 1 != engine->forecasts || outlook->start != estimate->start ||
            !text_equal(outlook->note, estimate->note))
            engine->counters.revision++;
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
