#include "queue/share/preemption.h"

#include "queue/handoff/take_back.h"
#include "queue/handoff/writes.h"
#include "queue/share/account.h"
#include "queue/share/defragment.h"
#include "queue/share/elastic.h"
#include "queue/share/start.h"

enum {
    VICTIMS_NAMED = 5
};

/* A tenant is told another team's name, never its jobs'. */
static char *name_for(const struct gang *gang, const struct gang *reader)
{
    if (gang->line == reader->line)
        return xstrdup(gang->workload.name);
    return xasprintf("a job of %s", gang->workload.ns);
}

static char *describe_eviction(const struct victim *victim, const struct gang *head)
{
    static const char *const reasons[] = {
        [SETBACK_PREEMPTED] = "which has a higher priority",
        [SETBACK_RECLAIMED] = "which is inside its guarantee",
        [SETBACK_YIELDED] = "which had reserved it",
        [SETBACK_MOVED] = "and it has a new place to go to",
    };
    char *taker = name_for(head, victim->gang);
    char *message =
        xasprintf("%s went to %s, %s", victim->slot ? "the room of its extra members" : "its room",
                  taker, reasons[victim->why]);
    free(taker);
    return message;
}

static void set_eviction_check(struct gang *head, bool ok, char *detail)
{
    struct check *check = &gang_outlook(head)->eviction;
    free(check->detail);
    check->ok = ok;
    check->detail = detail;
}

static void shed_members(struct engine *engine, const struct victims *victims,
                         const struct gang *head)
{
    struct gang_list told = {0};
    ARRAY_EACH (victim, victims) {
        if (!victim->chosen || !victim->slot)
            continue;
        bool is_told = false;
        ARRAY_EACH (gang, &told)
            is_told |= *gang == victim->gang;
        if (!is_told) {
            writes_notify(engine, victim->gang, NOTICE_SHRUNK, describe_eviction(victim, head));
            ARRAY_PUSH(&told, victim->gang);
        }
        elastic_shed(engine, victim->slot);
    }
    ARRAY_FREE(&told);
}

static char *describe_victims(const struct victims *victims, const struct gang *head)
{
    struct strings names = {0};
    struct text text = {0};
    ARRAY_EACH (victim, victims) {
        char *name = victim->chosen ? name_for(victim->gang, head) : NULL;
        if (name && !strings_contain(&names, name)) {
            if (names.count < VICTIMS_NAMED)
                text_printf(&text, "%s%s", names.count ? ", " : "room is being made by ", name);
            strings_add(&names, name);
        }
        free(name);
    }
    if (names.count > VICTIMS_NAMED)
        text_printf(&text, " and %zu more", names.count - VICTIMS_NAMED);
    strings_free(&names);
    return text_take(&text);
}

static void claim(struct engine *engine, struct gang *gang)
{
    if (!gang->progress.claimed_at)
        gang->progress.claimed_at = engine->now;
    gang->unsaved = true;
    gang_wake(engine, gang);
}

static void evict(struct round *round, const struct victims *victims, struct gang *head)
{
    struct engine *engine = round->engine;
    claim(engine, head);
    set_eviction_check(head, true, describe_victims(victims, head));
    shed_members(engine, victims, head);
    ARRAY_EACH (victim, victims) {
        if (!victim->chosen || victim->slot)
            continue;
        take_back(engine, victim->gang, victim->why, describe_eviction(victim, head));
        engine->counters.preemptions++;
        if (victim->why == SETBACK_MOVED)
            victim->gang->progress.claimed_at = head->progress.claimed_at + 1;
    }
    round->interrupted = true;
}

static bool fits_once_they_have_left(struct round *round, const struct ask *ask)
{
    struct trial trial = trial_begin(round->engine);
    trial_lift_leaving(&trial);
    struct fit fit = fit_beside_reservations(round, ask, false);
    trial_end(&trial);
    bool fits = fit.reason == REASON_NONE;
    fit_free(&fit);
    return fits;
}

static const char *why_none_go(const struct gang *head, const struct victims *victims)
{
    if (victims->count)
        return "it would not fit even if all that it may evict were gone";
    return head->never_preempts ? "its PriorityClass never preempts"
                                : "nothing that runs may be evicted for it";
}

static void give_up_claim(struct engine *engine, struct gang *head, const char *why)
{
    set_eviction_check(head, false, xstrdup(why));
    if (head->progress.claimed_at) {
        head->progress.claimed_at = 0;
        head->unsaved = true;
        gang_wake(engine, head);
    }
}

/* A claim on a guarantee holds only where the guarantee does; priority holds in any pool. */
static bool find_victims(struct round *round, const struct ask *ask, bool is_inside,
                         struct victims *victims)
{
    if (victims_choose(round, ask, is_inside, victims))
        return true;
    if (is_inside && ask->gang->line->account->pools.count) {
        ARRAY_FREE(victims);
        *victims = victims_by_right(round, ask->gang, false);
        if (victims_choose(round, ask, false, victims))
            return true;
    }
    return round->engine->config.defragment && defragment_choose(round, ask, is_inside, victims);
}

/* The senior heads plan again once the victims are leaving, and may then want that very room. */
static bool room_would_be_its_own(const struct round *round, const struct ask *ask,
                                  const struct victims *victims)
{
    if (!round->reservations.count)
        return true;
    struct round next = {.engine = round->engine, .is_rehearsal = true};
    struct trial trial = trial_begin(next.engine);
    victims_lift(&trial, victims);
    ARRAY_EACH (senior, &round->reservations) {
        struct gang *gang = (*senior)->ask.gang;
        reservation_add(&next, gang,
                        (*senior)->wants_nodes || head_has_its_quota(next.engine, gang));
    }
    reservations_plan(&next);
    bool fits = fits_once_they_have_left(&next, ask);
    trial_end(&trial);
    round_free(&next);
    return fits;
}

bool could_evict_only_outside(struct round *round, struct gang *head)
{
    if (!head->line->account->pools.count)
        return false;
    struct victims for_inside = victims_by_right(round, head, true);
    struct victims for_outside = victims_by_right(round, head, false);
    struct ask ask = ask_to_start(head);
    reservations_plan(round);
    bool only_outside = for_outside.count && !fits_once_they_have_left(round, &ask) &&
                        !victims_choose(round, &ask, true, &for_inside) &&
                        victims_choose(round, &ask, false, &for_outside);
    ask_free(&ask);
    ARRAY_FREE(&for_inside);
    ARRAY_FREE(&for_outside);
    return only_outside;
}

void make_room(struct round *round, struct gang *head, bool is_inside)
{
    struct engine *engine = round->engine;
    struct victims victims = victims_by_right(round, head, is_inside);
    if (!victims.count && !head->progress.claimed_at && !engine->config.defragment) {
        give_up_claim(engine, head, why_none_go(head, &victims));
        return;
    }
    struct ask ask = ask_to_start(head);
    reservations_plan(round);
    if (fits_once_they_have_left(round, &ask)) {
        if (!head->progress.claimed_at)
            set_eviction_check(head, true, xstrdup("not needed: pods are already stopping"));
        else if (!gang_outlook(head)->eviction.ok)
            set_eviction_check(head, true, xstrdup("room is being made by pods that are stopping"));
    } else if (!find_victims(round, &ask, is_inside, &victims)) {
        give_up_claim(engine, head, why_none_go(head, &victims));
    } else if (!room_would_be_its_own(round, &ask, &victims)) {
        give_up_claim(engine, head, "the room would go to a job that is ahead of it");
    } else {
        evict(round, &victims, head);
    }
    ask_free(&ask);
    ARRAY_FREE(&victims);
}
