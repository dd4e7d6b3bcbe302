#include "queue/handoff/deadlines.h"

/* The Job controller waits up to ten minutes before it replaces a pod that keeps failing. */
#define REPLACEMENT_WAIT (10 * MINUTE)

/* The stored deadline may be this much out, which spares a save for every pod event. */
#define STORED_SLACK (5 * SECOND)

/* What a slot's deadline depends on, of the other slots. */
struct company {
    bool any_pod;
    bool any_bound;
};

static struct company survey_company(const struct gang *gang)
{
    struct company company = {0};
    ARRAY_EACH (slot, &gang->slots) {
        company.any_pod |= (*slot)->pod != NULL;
        company.any_bound |= slot_is_bound(*slot);
    }
    return company;
}

static enum slot_stage stage_of(const struct slot *slot, const struct company *company)
{
    const struct pod *pod = slot->pod;
    bool is_first_wave = slot->gang->progress.phase == PHASE_BOOKED;
    if (slot_is_for_later(slot) && company->any_pod && !(is_first_wave && slot->displaced))
        return STAGE_AWAITED;
    if (slot_is_bound(slot)) {
        if (pod->info.deleting)
            return STAGE_LEAVING;
        return pod->info.progress == POD_STARTED ? STAGE_STARTED : STAGE_BOUND;
    }
    if (pod && pod->released && slot->node && slot->node->is_prospect && !slot->displaced)
        return STAGE_AWAITED;
    if (slot->displaced || (pod && pod->info.rejected))
        return STAGE_TROUBLED;
    if (!pod)
        return STAGE_VACANT;
    if (slot_is_kept_back(slot))
        return STAGE_AWAITED;
    return pod->released ? STAGE_RELEASED : STAGE_GATED;
}

static enum setback setback_for_trouble(enum gang_phase phase)
{
    if (phase == PHASE_BOOKED)
        return SETBACK_ROOM_LOST;
    return phase == PHASE_RELEASED ? SETBACK_NOT_BOUND : SETBACK_NOT_REPAIRED;
}

static struct deadline deadline_of(const struct engine_config *config, struct slot *slot)
{
    const struct gang *gang = slot->gang;
    enum gang_phase phase = gang->progress.phase;
    duration_t crowding = config->time_per_pod * (duration_t)gang->attempt.crowd;
    duration_t to_start = gang->workload.options.start_timeout;
    instant_t since = slot->since;
    instant_t expected_since = phase == PHASE_BOOKED ? gang->progress.phase_since : since;
    instant_t bound_by =
        slot->released_at ? slot->released_at + config->bind_timeout + crowding : INSTANT_NEVER;
    switch (slot->stage) {
    case STAGE_VACANT:
        expected_since += phase == PHASE_BOOKED ? 0 : REPLACEMENT_WAIT;
        return (struct deadline){expected_since + config->create_timeout + crowding,
                                 SETBACK_NOT_CREATED, slot};
    case STAGE_GATED:
        return (struct deadline){expected_since + config->create_timeout + crowding,
                                 SETBACK_NOT_CREATED, slot};
    case STAGE_RELEASED:
        return (struct deadline){bound_by, SETBACK_NOT_BOUND, slot};
    case STAGE_TROUBLED:
        return (struct deadline){MIN_OF(since + config->repair_timeout, bound_by),
                                 setback_for_trouble(phase), slot};
    case STAGE_BOUND:
        return (struct deadline){since + (to_start ? to_start : config->start_timeout),
                                 SETBACK_NOT_STARTED, slot};
    case STAGE_LEAVING:
        return (struct deadline){since + REPLACEMENT_WAIT, SETBACK_NOT_REPAIRED, slot};
    default:
        return (struct deadline){INSTANT_NEVER, SETBACK_NONE, slot};
    }
}

/*
 * Nobody creates a bare pod again, so one that is not bound is given other nodes instead. Only when
 * that has left half a gang bound for as long as a start may take are they evicted.
 */
static struct deadline deadline_within(const struct engine_config *config, struct slot *slot,
                                       const struct company *company)
{
    const struct gang *gang = slot->gang;
    struct deadline deadline = deadline_of(config, slot);
    if (gang->workload.restraint != RESTRAINT_BARE || gang->progress.phase == PHASE_BOOKED ||
        !slot->pod || slot_is_bound(slot) || slot->stage == STAGE_AWAITED)
        return deadline;
    if (!slot->released_at || !company->any_bound)
        return (struct deadline){INSTANT_NEVER, SETBACK_NONE, slot};
    duration_t to_start = gang->workload.options.start_timeout;
    deadline.at = slot->released_at + (to_start ? to_start : config->start_timeout);
    return deadline;
}

/* A restart must not give a member its whole time again. */
static void resume_stored_clock(const struct engine *engine, struct slot *slot,
                                const struct company *company)
{
    const struct gang_progress *stored = &slot->gang->progress;
    struct deadline fresh = deadline_within(&engine->config, slot, company);
    if (!stored->deadline || fresh.setback != stored->deadline_for || fresh.at <= stored->deadline)
        return;
    slot->since -= fresh.at - stored->deadline;
    if (slot->released_at)
        slot->released_at = slot->since;
}

/* The time to bind runs from the release, through any trouble in between. */
static void enter_stage(const struct engine *engine, struct slot *slot, enum slot_stage stage,
                        const struct company *company)
{
    bool awaits_binding = slot->pod && slot->pod->released && !slot_is_bound(slot);
    if (!awaits_binding || slot->stage == STAGE_UNKNOWN || slot->stage == STAGE_AWAITED)
        slot->released_at = 0;
    if (awaits_binding && !slot->released_at)
        slot->released_at = engine->now;
    slot->stage = stage;
    slot->since = engine->now;
    if (slot->gang->is_new)
        resume_stored_clock(engine, slot, company);
}

static void store_deadline(struct gang *gang, const struct deadline *next)
{
    struct gang_progress *progress = &gang->progress;
    instant_t at = next->at == INSTANT_NEVER ? 0 : next->at;
    if (next->setback == progress->deadline_for && llabs(at - progress->deadline) < STORED_SLACK)
        return;
    progress->deadline = at;
    progress->deadline_for = next->setback;
    gang->unsaved = true;
}

struct deadline deadlines_next(struct engine *engine, struct gang *gang)
{
    struct deadline next = {INSTANT_NEVER, SETBACK_NONE, NULL};
    gang->attempt.crowd = MAX_OF(gang->attempt.crowd, engine->cluster.ledger.booked);
    struct company company = survey_company(gang);
    ARRAY_EACH (each, &gang->slots) {
        struct slot *slot = *each;
        enum slot_stage stage = stage_of(slot, &company);
        if (stage != slot->stage)
            enter_stage(engine, slot, stage, &company);
        struct deadline own = deadline_within(&engine->config, slot, &company);
        bool says_more = own.at == next.at && stage == STAGE_VACANT;
        if (own.at < next.at || says_more)
            next = own;
    }
    if (next.at == INSTANT_NEVER)
        gang->attempt.crowd = 0;
    store_deadline(gang, &next);
    return next;
}

static const char *cause_for(const struct slot *slot)
{
    const struct attempt *attempt = &slot->gang->attempt;
    if (slot->displaced)
        return attempt->no_room;
    if (slot->stage == STAGE_GATED && slot_awaited_claim(slot))
        return slot_awaited_claim(slot);
    return slot->pod ? slot->pod->info.trouble : attempt->trouble;
}

char *deadline_describe(const struct gang *gang, const struct deadline *deadline)
{
    static const char *const complaints[] = {
        [STAGE_VACANT] = "not created in time", [STAGE_GATED] = "not released in time",
        [STAGE_RELEASED] = "not bound in time", [STAGE_TROUBLED] = "left without room",
        [STAGE_BOUND] = "not started in time",  [STAGE_LEAVING] = "not replaced in time",
    };
    const struct slot *slot = deadline->slot;
    size_t alike = 0;
    ARRAY_EACH (other, &gang->slots)
        alike += (*other)->stage == slot->stage;
    const char *cause = cause_for(slot);
    return xasprintf("%zu of %zu pod%s %s %s%s%s", alike, gang->slots.count,
                     text_plural(gang->slots.count), alike == 1 ? "was" : "were",
                     complaints[slot->stage], cause ? ": " : "", cause ? cause : "");
}

void deadlines_postpone(struct gang *gang, duration_t by)
{
    gang->progress.phase_since += by;
    if (gang->progress.deadline) {
        gang->progress.deadline += by;
        gang->unsaved = true;
    }
    if (gang->attempt.nominated_at)
        gang->attempt.nominated_at += by;
    ARRAY_EACH (slot, &gang->slots) {
        (*slot)->since += by;
        (*slot)->released_at += (*slot)->released_at ? by : 0;
    }
}
