#include "queue/handoff/take_back.h"

#include "queue/growth/requests.h"
#include "queue/handoff/handles.h"
#include "queue/handoff/repair.h"
#include "queue/handoff/turns.h"
#include "queue/handoff/writes.h"
#include "queue/slots.h"

#define LONGEST_BACK_OFF (5 * MINUTE)
enum {
    LONGEST_MESSAGE = 400,
    MOST_DOUBLINGS = 16,
    MOST_DOUBLINGS_AFTER_RACE = 4
};

enum blame {
    BLAME_NOBODY, /* its owner asked for it */
    BLAME_RIVAL,  /* another gang had the better right to its room */
    BLAME_RACE,   /* another try may well succeed */
    BLAME_GANG,   /* it will probably fail again until someone mends it */
};

static enum blame blame_for(enum setback setback)
{
    switch (setback) {
    case SETBACK_NOT_CREATED:
    case SETBACK_NOT_STARTED:
    case SETBACK_WRITE_REFUSED:
        return BLAME_GANG;
    case SETBACK_NOT_BOUND:
    case SETBACK_NOT_REPAIRED:
    case SETBACK_ROOM_LOST:
        return BLAME_RACE;
    case SETBACK_PREEMPTED:
    case SETBACK_RECLAIMED:
    case SETBACK_YIELDED:
    case SETBACK_MOVED:
        return BLAME_RIVAL;
    default:
        return BLAME_NOBODY;
    }
}

/* A lost race is no failure of the gang's, and brings it no nearer to being parked. */
static void back_off(const struct engine *engine, struct gang_progress *progress, enum blame blame)
{
    uint32_t doublings = blame == BLAME_RACE
                             ? MIN_OF(progress->evictions, MOST_DOUBLINGS_AFTER_RACE)
                             : MIN_OF(progress->failures, MOST_DOUBLINGS);
    duration_t pause = engine->config.first_back_off << doublings;
    progress->evictions++;
    progress->failures += blame == BLAME_GANG;
    bool parks = blame == BLAME_GANG && progress->failures >= engine->config.max_failures;
    progress->retry_at = parks ? INSTANT_NEVER : engine->now + MIN_OF(pause, LONGEST_BACK_OFF);
}

static void unbook(struct engine *engine, struct gang *gang, enum gang_phase phase)
{
    slots_drop_all(engine, gang);
    gang->progress.admitted = 0;
    gang->progress.running_since = 0;
    gang->progress.is_guest = false;
    gang->progress.deadline = 0;
    gang->progress.deadline_for = SETBACK_NONE;
    for (struct handle handle = {0}; handles_next(engine, gang, &handle);)
        replace_string(&handle.outbox->refusal, NULL);
    gang_enter_phase(engine, gang, phase);
    gang_refresh(engine, gang);
    turn_pass_on(engine, gang->line);
}

void withdraw(struct engine *engine, struct gang *gang)
{
    request_leave(engine, gang);
    unbook(engine, gang, PHASE_QUEUED);
}

void take_back(struct engine *engine, struct gang *gang, enum setback setback, char *message)
{
    struct gang_progress *progress = &gang->progress;
    progress->setback = setback;
    free(progress->setback_message);
    progress->setback_message = text_message(message, LONGEST_MESSAGE);
    progress->waits_with_pods = false;
    /* Suspending it takes a generation; any other is someone's edit. */
    progress->generation = gang->workload.generation + handles_survey(engine, gang).unsuspended;
    if (blame_for(setback) == BLAME_RIVAL)
        progress->evictions++;
    else if (blame_for(setback) != BLAME_NOBODY)
        back_off(engine, progress, blame_for(setback));
    writes_notify(engine, gang, NOTICE_TAKEN_BACK, message);
    writes_retract(engine, gang);
    engine->counters.take_backs++;
    unbook(engine, gang, PHASE_STOPPING);
}

bool keep_or_withdraw(struct engine *engine, struct gang *gang)
{
    /* A joined gang's generation also counts our own writes to some of its members. */
    bool is_edited = !gang->assembly && gang->workload.generation != gang->progress.generation;
    if (!gang->attempt.outdated && !is_edited && gang_obstacle(gang) == REASON_NONE &&
        repair_plan(engine, gang))
        return true;
    turns_behind_lapse(engine, gang);
    withdraw(engine, gang);
    return false;
}

void requeue_if_stopped(struct engine *engine, struct gang *gang)
{
    struct restraints objects = handles_survey(engine, gang);
    if (objects.stopped == objects.count && !gang_has_pods_to_stop(gang))
        gang_enter_phase(engine, gang, PHASE_QUEUED);
}
