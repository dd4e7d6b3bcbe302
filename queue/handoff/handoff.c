#include "queue/handoff/handoff.h"

#include "queue/growth/arrival.h"
#include "queue/handoff/deadlines.h"
#include "queue/handoff/handles.h"
#include "queue/handoff/repair.h"
#include "queue/handoff/rivals.h"
#include "queue/handoff/take_back.h"
#include "queue/handoff/turns.h"
#include "queue/handoff/writes.h"
#include "queue/share/elastic.h"

#define FIRST_INQUIRY (5 * SECOND)
#define INQUIRY_INTERVAL (20 * SECOND)
enum {
    NODES_NAMED = 8
};

static bool is_guarded(const struct engine *engine)
{
    return engine->config.handoff != HANDOFF_UNGUARDED;
}

static char *describe_admission(const struct gang *gang)
{
    struct text text = {0};
    struct strings named = {0};
    text_printf(&text, "Admitted after %s with %zu pod%s",
                duration_format(gang->progress.admitted - gang->progress.submitted).text,
                gang->slots.count, text_plural(gang->slots.count));
    ARRAY_EACH (slot, &gang->slots) {
        const struct node *node = (*slot)->node;
        if (!node || named.count > NODES_NAMED || strings_contain(&named, node->info.name))
            continue;
        text_add(&text, named.count ? ", " : " on ");
        text_add(&text, named.count < NODES_NAMED ? node->info.name : "and more");
        strings_add(&named, node->info.name);
    }
    strings_free(&named);
    if (gang_unverified(gang))
        text_printf(&text, "; not verified: %s", gang_unverified(gang));
    return text_take(&text);
}

static void note_resumed(struct engine *engine, struct gang *gang)
{
    gang->attempt.resumed = true;
    turn_pass_on(engine, gang->line);
    if (gang->progress.waits_with_pods) {
        gang->progress.waits_with_pods = false;
        gang->unsaved = true;
        family_recharge(engine, gang->family);
    }
    if (gang->attempt.announce)
        writes_notify(engine, gang, NOTICE_ADMITTED, describe_admission(gang));
}

/* Until the resume has been applied, a booking that no longer holds is simply dropped. */
static void await_resume(struct engine *engine, struct gang *gang, const struct restraints *objects)
{
    /* When its turn came is not stored. */
    if (gang->attempt.awaits_turn || (gang->is_new && turns_apply(gang->line)))
        gang->progress.phase_since = engine->now;
    gang->attempt.awaits_turn = !turn_has_come(gang);
    gang->line->takes_turns |= gang->attempt.awaits_turn;
    instant_t give_up_at = gang->progress.phase_since + engine->config.create_timeout;
    if (objects->refusal) {
        take_back(engine, gang, SETBACK_WRITE_REFUSED,
                  xasprintf("the API server refused to resume it: %s", objects->refusal));
    } else if (engine->now >= give_up_at && !objects->in_flight) {
        take_back(engine, gang, SETBACK_ROOM_LOST, xstrdup("it could not be resumed in time"));
    } else if ((objects->is_unsettled || keep_or_withdraw(engine, gang)) &&
               engine->now < give_up_at) {
        gang_wake_at(engine, gang, give_up_at);
    }
}

/* True if the workload is running on this admission. Otherwise the gang has been dealt with. */
static bool confirm_resumed(struct engine *engine, struct gang *gang)
{
    const struct workload *workload = &gang->workload;
    bool was_resumed = gang->attempt.resumed || gang->progress.phase != PHASE_BOOKED;
    if (workload_is_suspended_by_user(workload) || (was_resumed && workload->suspended)) {
        take_back(engine, gang, SETBACK_SUSPENDED, xstrdup("it was suspended by a user"));
        return false;
    }
    struct restraints objects = was_resumed ? (struct restraints){0} : handles_survey(engine, gang);
    if (objects.resumed < objects.count) {
        await_resume(engine, gang, &objects);
        return false;
    }
    if (!gang->attempt.resumed)
        note_resumed(engine, gang);
    return true;
}

/* Its pods must stay, or the other controller would never get to lift its gate. */
static void wait_for_foreign_gate(struct engine *engine, struct gang *gang)
{
    gang->progress.waits_with_pods = true;
    withdraw(engine, gang);
    family_recharge(engine, gang->family);
}

static const struct pod *find_refused_pod(const struct gang *gang)
{
    ARRAY_EACH (slot, &gang->slots) {
        const struct pod *pod = (*slot)->pod;
        if (pod && pod->info.gated && pod->outbox.refusal)
            return pod;
    }
    return NULL;
}

/* A gang that was scaled to nothing and up again has no admission left to run on. */
static bool has_outgrown_admission(const struct gang *gang)
{
    uint32_t granted = 0;
    ARRAY_EACH (role, &gang->roles)
        granted += role->granted;
    return !granted && !gang->slots.count && gang_members(gang) && !gang->workload.problem;
}

/* A restart has brought back members that had already succeeded when it was admitted. */
static bool reruns_beyond_admission(const struct gang *gang)
{
    for (size_t role = 0; role < gang->roles.count; role++) {
        uint32_t granted = gang->roles.items[role].granted;
        if (gang->workload.roles.items[role].may_rerun && gang_role_members(gang, role) > granted &&
            gang_role_pods(gang, role) > granted)
            return !workload_is_elastic(&gang->workload);
    }
    return false;
}

/* Its pods run on until the first is replaced, as in a rolling update. */
static bool awaits_larger_pods(const struct gang *gang)
{
    for (size_t i = 0; gang->attempt.enlarged && i < gang->slots.count; i++) {
        const struct pod *pod = gang->slots.items[i]->pod;
        if (!pod || !pod->released)
            return true;
    }
    return false;
}

/* False if the gang has had to give up its slots. */
static bool keep_slots(struct engine *engine, struct gang *gang)
{
    elastic_return_vacancies(gang);
    slots_settle(engine, gang);
    const struct pod *refused = find_refused_pod(gang);
    if (gang->progress.phase == PHASE_BOOKED && gang_foreign_gate(gang))
        wait_for_foreign_gate(engine, gang);
    else if (gang->progress.phase == PHASE_BOOKED && gang->workload.incomplete)
        take_back(engine, gang, SETBACK_RESIZED, xstrdup("a member went before it had started"));
    else if (has_outgrown_admission(gang) || reruns_beyond_admission(gang) ||
             awaits_larger_pods(gang))
        take_back(engine, gang, SETBACK_RESIZED, xstrdup("it queues again at its new size"));
    else if (refused)
        take_back(engine, gang, SETBACK_WRITE_REFUSED,
                  xasprintf("the API server refused a change to pod %s: %s", refused->info.name,
                            refused->outbox.refusal));
    return gang_is_admitted(gang);
}

/* Whether its gated members, if it has any, are all in place to be released together. */
static bool is_lined_up(const struct engine *engine, const struct gang *gang)
{
    bool is_first_wave = gang->progress.phase == PHASE_BOOKED;
    bool any = false;
    bool is_all_for_later = gang->slots.count > 0;
    ARRAY_EACH (each, &gang->slots) {
        const struct slot *slot = *each;
        const struct pod *pod = slot->pod;
        is_all_for_later &= slot_is_for_later(slot);
        if (!pod && is_first_wave && !slot_is_for_later(slot))
            return false;
        if (!pod || pod->released || pod->info.foreign_gate)
            continue;
        if (!slot->node || slot_awaited_claim(slot) || writes_owe_nomination(engine, slot))
            return false;
        any |= !slot_is_kept_back(slot);
    }
    return any || (is_first_wave && !is_all_for_later);
}

static bool rivals_have_settled(struct engine *engine, struct gang *gang)
{
    if (!gang->attempt.nominated_at) {
        gang->attempt.nominated_at = engine->now;
        gang->attempt.rivals_before = engine->rivals_seen;
    }
    instant_t until = is_guarded(engine) ? rivals_wait_until(engine, gang) : 0;
    if (until) {
        gang_stay_watchful(engine, gang);
        gang_wake_at(engine, gang, until);
    }
    return !until;
}

static void release(struct engine *engine, struct gang *gang)
{
    ARRAY_EACH (slot, &gang->slots) {
        struct pod *pod = (*slot)->pod;
        if (pod && !pod->info.foreign_gate && !slot_is_kept_back(*slot))
            pod->released = true;
    }
    gang->attempt.nominated_at = 0;
    gang->attempt.outgrew = false;
    if (gang->progress.phase == PHASE_BOOKED)
        gang_enter_phase(engine, gang, PHASE_RELEASED);
}

/* Its run time counts from when the first of its stages is bound. */
static void note_progress(struct engine *engine, struct gang *gang)
{
    bool is_whole = true;
    ARRAY_EACH (slot, &gang->slots) {
        const struct role_info *role = &gang->workload.roles.items[(*slot)->role];
        if (!(*slot)->was_bound && !role->comes_later && !role->goes_last)
            return;
        is_whole &= (*slot)->was_bound;
    }
    if (is_whole) {
        gang_enter_phase(engine, gang, PHASE_RUNNING);
    } else if (!gang->progress.running_since) {
        gang->progress.running_since = engine->now;
        gang->unsaved = true;
    }
}

static void inquire_if_late(struct engine *engine, struct gang *gang)
{
    const struct engine_config *config = &engine->config;
    struct attempt *attempt = &gang->attempt;
    if (!attempt->next_inquiry)
        attempt->next_inquiry = engine->now + MIN_OF(FIRST_INQUIRY, config->create_timeout / 2) +
                                config->time_per_pod * (duration_t)attempt->crowd / 2;
    if (engine->now >= attempt->next_inquiry) {
        writes_inquire(engine, gang);
        attempt->next_inquiry = engine->now + INQUIRY_INTERVAL;
    }
    gang_wake_at(engine, gang, attempt->next_inquiry);
}

/* Bare pods that run are not destroyed because one of them was never replaced. */
static bool can_do_without(const struct slot *slot)
{
    const struct gang *gang = slot->gang;
    bool is_missing = !slot->pod || slot->pod->info.deleting;
    return elastic_can_shed(slot) || (gang->workload.restraint == RESTRAINT_BARE &&
                                      gang->progress.phase != PHASE_BOOKED && is_missing);
}

static void verify(struct engine *engine, struct gang *gang)
{
    struct deadline next = deadlines_next(engine, gang);
    if (engine->now >= next.at && can_do_without(next.slot)) {
        elastic_shed(engine, next.slot);
        return;
    }
    if (engine->now >= next.at) {
        take_back(engine, gang, next.setback, deadline_describe(gang, &next));
        return;
    }
    gang_wake_at(engine, gang, next.at);
    if (next.slot && next.slot->stage == STAGE_VACANT && gang->progress.phase == PHASE_BOOKED)
        inquire_if_late(engine, gang);
    if (next.at == INSTANT_NEVER && gang->progress.failures) {
        gang->progress.failures = 0;
        gang->unsaved = true;
    }
}

/* A member above the minimum is not waited for: it goes back to waiting for a slot. */
static bool mend_plan(struct engine *engine, struct gang *gang)
{
    if (!is_guarded(engine) || repair_plan(engine, gang))
        return true;
    bool holds = true;
    for (size_t i = gang->slots.count; i-- > 0;) {
        struct slot *slot = gang->slots.items[i];
        if (slot->displaced && !(slot->pod && slot->pod->released) && elastic_can_shed(slot))
            elastic_shed(engine, slot);
        else if (gang->progress.phase == PHASE_BOOKED || !slot_is_for_later(slot))
            holds &= !slot->displaced;
        else
            gang_stay_watchful(engine, gang);
    }
    return holds;
}

void handoff_advance(struct engine *engine, struct gang *gang)
{
    if (!arrival_advance(engine, gang) || !confirm_resumed(engine, gang) ||
        !keep_slots(engine, gang))
        return;
    bool plan_holds = mend_plan(engine, gang);
    if (!plan_holds && gang->attempt.outgrew && gang->progress.phase == PHASE_BOOKED) {
        take_back(
            engine, gang, SETBACK_ROOM_LOST,
            xasprintf("its pods ask for more than its template does: %s", gang->attempt.no_room));
        return;
    }
    if (!plan_holds)
        gang_stay_watchful(engine, gang);
    if (!plan_holds || !is_lined_up(engine, gang))
        gang->attempt.nominated_at = 0;
    else if (rivals_have_settled(engine, gang))
        release(engine, gang);

    if (gang->progress.phase == PHASE_RELEASED)
        note_progress(engine, gang);
    if (is_guarded(engine))
        verify(engine, gang);
}
