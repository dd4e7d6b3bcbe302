/* The engine's life and its step. */
#include "queue/engine.h"

#include <utlist.h>

#include "queue/device_events.h"
#include "queue/growth/prospects.h"
#include "queue/growth/requests.h"
#include "queue/handoff/deadlines.h"
#include "queue/intake/assembly.h"
#include "queue/intake/dependencies.h"
#include "queue/lifecycle.h"
#include "queue/line.h"
#include "queue/pass.h"
#include "queue/recovery.h"
#include "queue/share/maintenance.h"
#include "queue/share/terms.h"

/* A pass that trusts no cached verdict, in case a wake-up was missed. */
#define FULL_PASS_INTERVAL (10 * MINUTE)

/* One gang's turn can give another something to do. What is left waits for the next step. */
enum {
    MOST_ROUNDS = 8
};

struct engine_config engine_default_config(void)
{
    return (struct engine_config){.handoff = HANDOFF_NOMINATE,
                                  .create_timeout = MINUTE,
                                  .bind_timeout = 20 * SECOND,
                                  .start_timeout = 15 * MINUTE,
                                  .repair_timeout = 20 * SECOND,
                                  .time_per_pod = 100 * MILLISECOND,
                                  .first_back_off = 2 * SECOND,
                                  .max_failures = 5,
                                  .max_members = 100000,
                                  .half_life = DAY,
                                  .widen_after = 12 * HOUR,
                                  .overstay_grace = 5 * SECOND,
                                  .stop_margin = MINUTE,
                                  .pass_effort = 30000};
}

struct engine *engine_create(const struct engine_config *config)
{
    struct engine *engine = NEW(struct engine);
    engine->config = *config;
    if (config->handoff == HANDOFF_INSTANT)
        engine->config.pass_effort = 0;
    engine->paused = true;
    engine->next_review = engine->next_usage_save = engine->next_withdrawal = INSTANT_NEVER;
    return engine;
}

void engine_destroy(struct engine *engine)
{
    if (!engine)
        return;
    while (engine->pods)
        pod_destroy(engine, engine->pods);
    while (engine->gangs)
        gang_destroy(engine, engine->gangs);
    opinions_free(engine);
    assemblies_free(engine);
    dependencies_free(engine);
    while (engine->accounts)
        account_destroy(engine, engine->accounts);
    resources_free(&engine->capacity);
    ARRAY_FREE(&engine->windows);
    ARRAY_FREE(&engine->stopping);
    ARRAY_FREE(&engine->agenda);
    gang_records_free(&engine->restored);
    strings_free(&engine->unseen_kinds);
    gpu_stock_forget(&engine->gpu_stock);
    prospects_free(engine);
    requests_free(engine);
    queue_config_free(&engine->settings);
    cluster_free(&engine->cluster);
    free(engine);
}

void engine_restore(struct engine *engine, struct gang_records *records, instant_t last_alive)
{
    recovery_load(engine, records);
    engine->paused_at = last_alive;
}

void engine_pause(struct engine *engine, instant_t now)
{
    if (engine->paused)
        return;
    engine->paused = true;
    engine->paused_at = now;
}

void engine_resume(struct engine *engine, instant_t now)
{
    if (!engine->paused)
        return;
    engine->paused = false;
    engine->changed = true;
    if (engine->stands_by)
        assemblies_forget_members(engine);
    engine->stands_by = false;
    duration_t lost = engine->paused_at ? MAX_OF(now - engine->paused_at, 0) : 0;
    for (struct line *line = engine->lines; line; line = line->hh.next) {
        struct gang *gang;
        DL_FOREACH (line->others, gang) {
            deadlines_postpone(gang, lost);
            gang_wake(engine, gang);
        }
    }
}

void engine_review_at(struct engine *engine, instant_t when)
{
    if (when > engine->now)
        engine->next_review = MIN_OF(engine->next_review, when);
}

bool engine_has_queued_gangs(const struct engine *engine)
{
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        if (line->waiting.count)
            return true;
    }
    return false;
}

void engine_catch_up(struct engine *engine)
{
    engine_follow_devices(engine);
    prospects_refresh(engine);
    terms_refresh(engine);
    if (engine->keyed_label_epoch == engine->cluster.label_epoch)
        return;
    engine->keyed_label_epoch = engine->cluster.label_epoch;
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        ARRAY_EACH (gang, &line->waiting)
            demand_update(engine, *gang);
    }
}

instant_t engine_next_step(const struct engine *engine)
{
    if (engine->paused)
        return INSTANT_NEVER;
    if (engine->changed || pass_is_due(engine))
        return 0;
    instant_t next = MIN_OF(engine->next_review, engine->next_usage_save);
    if (engine->chores.due_at > engine->now)
        next = MIN_OF(next, engine->chores.due_at);
    instant_t for_growth = prospects_next_change(engine);
    next = MIN_OF(next, MIN_OF(for_growth, engine->next_withdrawal));
    if (engine->config.handoff != HANDOFF_INSTANT && engine_has_queued_gangs(engine))
        next = MIN_OF(next, engine->next_full_pass);
    return MIN_OF(next, agenda_next(engine));
}

bool engine_has_deadlines(const struct engine *engine)
{
    ARRAY_EACH (gang, &engine->agenda) {
        if (gang_is_admitted(*gang))
            return !engine->paused;
    }
    return false;
}

/* Best rank first, since they may be after the same room. False if none was due. */
static bool advance_due(struct engine *engine, bool watchful_too)
{
    struct gang_list due = agenda_list_due(engine, watchful_too);
    gang_list_sort(&due);
    ARRAY_EACH (each, &due) {
        if ((*each)->is_new)
            lifecycle_recover(engine, *each);
    }
    ARRAY_EACH (each, &due)
        lifecycle_advance(engine, *each);
    bool any = due.count > 0;
    ARRAY_FREE(&due);
    return any;
}

/* Runs before the pass, so that a member that has lost its room gets new room ahead of the line. */
static void advance_until_quiet(struct engine *engine)
{
    bool room_moved = true;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        uint64_t epoch = engine->cluster.ledger.room_epoch;
        if (!advance_due(engine, room_moved))
            break;
        room_moved = epoch != engine->cluster.ledger.room_epoch;
    }
}

static void notice_the_time(struct engine *engine)
{
    if (engine->now >= engine->next_full_pass && engine->config.handoff != HANDOFF_INSTANT) {
        ledger_limits_changed(&engine->cluster.ledger);
        engine->next_full_pass = engine->now + FULL_PASS_INTERVAL;
    }
    if (engine->now >= engine->next_review) {
        ledger_room_may_have_freed(&engine->cluster.ledger);
        engine->next_review = INSTANT_NEVER;
    }
    maintenance_enforce(engine);
}

struct effects engine_step(struct engine *engine, instant_t now)
{
    if (engine->paused)
        return (struct effects){0};
    engine->now = now;
    if (engine->config.handoff != HANDOFF_INSTANT)
        assemblies_add_up(engine);
    engine->changed = false;
    engine->arrivals = 0;
    recovery_close_unclaimed(engine);
    engine_catch_up(engine);
    notice_the_time(engine);
    advance_until_quiet(engine);
    accounts_bridge_gap(engine);
    for (int round = 0; round < MOST_ROUNDS && pass_is_due(engine); round++) {
        engine_catch_up(engine);
        bool is_complete = pass_run(engine);
        advance_due(engine, false);
        if (is_complete)
            break;
    }
    engine->next_withdrawal = requests_withdraw_unwanted(engine);
    accounts_meter(engine);
    if (engine->lines && engine->reported_revision != engine->cluster.ledger.revision) {
        engine->reported_revision = engine->cluster.ledger.revision;
        engine->counters.revision++;
    }
    struct effects effects = engine->effects;
    engine->effects = (struct effects){0};
    return effects;
}

const struct engine_counters *engine_counters(const struct engine *engine)
{
    return &engine->counters;
}
