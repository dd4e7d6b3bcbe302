/*
 * The engine's decisions, in memory or stored, belong to a term of the Lease. They stand only if
 * the Lease was still in that term when we took it, so that nobody else has decided since.
 * Otherwise the engine stands by, and on taking the Lease goes by the stamps, the pods and the
 * published usage.
 */
#include "controller/leadership.h"

#include <time.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "controller/inheritance.h"
#include "controller/lease.h"
#include "kube/watch.h"
#include "queue/usage_report.h"

#define SHORTEST_FREEZE (3 * LEADERSHIP_HEARTBEAT)
#define OBSERVING_PAUSE (2 * SECOND)

struct pulse {
    instant_t time;
    duration_t idle; /* monotonic time less this thread's work, so that a long pass is no freeze */
};

struct leadership {
    struct executor *executor;
    const struct disk *disk;
    struct lease *lease;
    struct kube_watch *lease_watch;  /* only to hear of a hand-over at once */
    struct inheritance *inheritance; /* from taking over until the first decision */
    char *term;                      /* of the engine's decisions; NULL while it stands by */
    bool stands_by;
    bool abstains;
    bool holds;     /* as the Lease last announced */
    bool is_broken; /* the Lease has left `term`, and the engine has yet to be told */
    instant_t predecessor_seen;
    bool deciding;
    bool sees_all;
    struct pulse pulse;
    duration_t observe_at; /* monotonic */
};

static struct pulse take_pulse(void)
{
    struct timespec work;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &work);
    return (struct pulse){clock_now(),
                          clock_monotonic() - work.tv_sec * SECOND - work.tv_nsec / 1000};
}

bool leadership_notice_freeze(struct leadership *leadership)
{
    struct pulse last = leadership->pulse;
    leadership->pulse = take_pulse();
    duration_t gap = leadership->pulse.idle - last.idle;
    if (gap < SHORTEST_FREEZE)
        return false;
    log_event(LOG_LEVEL_WARN, LOG_EVENT("paused"),
              "musterd stood still for about %s, and lists the cluster anew",
              duration_format(gap).text);
    engine_pause(leadership->executor->engine, last.time);
    leadership->deciding = false;
    return true;
}

/* A database that is older than the Lease's word of it has been put back from a copy. */
static bool continues_term(const struct leadership *leadership, const struct lease_term *before)
{
    const struct store *store = disk_store(leadership->disk);
    return store && before->name && text_equal(before->name, leadership->term) &&
           before->committed <= store_last_alive(store);
}

/* It judges at once, since the next renewal wipes out what the Lease said before. */
static void on_lease_changed(void *context)
{
    struct leadership *leadership = context;
    bool holds = lease_is_held(leadership->lease);
    if (holds && !leadership->holds) {
        const struct lease_term *before = lease_term_before(leadership->lease);
        instant_t now = clock_now();
        leadership->is_broken |= !continues_term(leadership, before);
        leadership->predecessor_seen = before->renewed ? MIN_OF(before->renewed, now) : now;
        if (!leadership->is_broken)
            replace_string(&leadership->term, lease_term(leadership->lease)->name);
    } else if (!holds) {
        kube_client_drop_writes(leadership->executor->client);
        inheritance_stop(leadership->inheritance);
        leadership->inheritance = NULL;
    }
    leadership->is_broken |= lease_has_rival(leadership->lease);
    leadership->holds = holds;
    event_active(leadership->executor->wake, EV_TIMEOUT, 0);
}

static void follow_disk(struct leadership *leadership)
{
    const char *trouble = disk_trouble(leadership->disk);
    if (trouble)
        lease_abstain(leadership->lease, trouble);
    else if (leadership->abstains)
        lease_stand(leadership->lease, disk_identity(leadership->disk));
    leadership->abstains = trouble != NULL;
    leadership->is_broken |= leadership->abstains;
}

static bool stand_by(struct leadership *leadership, instant_t now, struct error *error)
{
    const struct executor *executor = leadership->executor;
    if (lease_has_rival(leadership->lease))
        log_event(LOG_LEVEL_INFO, LOG_EVENT("standing_by"),
                  "standing by: another replica has the Lease");
    leadership->stands_by = true;
    leadership->deciding = false;
    replace_string(&leadership->term, NULL);
    engine_stop_meters(executor->engine, 0);
    engine_stand_by(executor->engine, now);
    return !executor->store || store_abandon_term(executor->store, error);
}

/* The term is staged with the first step's decisions, so a crash leaves both or neither. */
static bool take_over(struct leadership *leadership, struct error *error)
{
    if (!leadership->inheritance)
        leadership->inheritance =
            inheritance_start(leadership->executor, leadership->predecessor_seen);
    if (!leadership->sees_all || !inheritance_is_complete(leadership->inheritance))
        return true;
    log_event(LOG_LEVEL_INFO, LOG_EVENT("taking_over"),
              "taking over: the queue is rebuilt from the cluster");
    inheritance_stop(leadership->inheritance);
    leadership->inheritance = NULL;
    leadership->stands_by = false;
    replace_string(&leadership->term, lease_term(leadership->lease)->name);
    return store_abandon_term(leadership->executor->store, error);
}

static bool record_term(const struct leadership *leadership, instant_t now, struct error *error)
{
    struct executor *executor = leadership->executor;
    if (!executor->store || text_equal(store_term(executor->store), leadership->term))
        return true;
    executor->commit_at = now;
    return store_set_term(executor->store, leadership->term, error);
}

static void pause_or_resume(struct leadership *leadership, bool may_decide, const char *stale,
                            instant_t now)
{
    if (may_decide == leadership->deciding)
        return;
    leadership->deciding = may_decide;
    if (may_decide) {
        log_event(LOG_LEVEL_INFO, LOG_EVENT("admitting"),
                  "admitting: the Lease is held and the cluster is in view");
        engine_resume(leadership->executor->engine, now);
        return;
    }
    if (stale)
        log_event(LOG_LEVEL_WARN, LOG_EVENT("paused"), "paused: the watch of %s objects is stale",
                  stale);
    else
        log_event(LOG_LEVEL_WARN, LOG_EVENT("paused"), "paused: the Lease is in doubt");
    engine_pause(leadership->executor->engine, now);
}

bool leadership_review(struct leadership *leadership, const char *stale, instant_t now,
                       struct error *error)
{
    follow_disk(leadership);
    leadership->sees_all = !stale;
    bool must_forget = leadership->is_broken && !leadership->stands_by;
    leadership->is_broken = false;
    if (must_forget && !stand_by(leadership, now, error))
        return false;
    bool holds = lease_is_held(leadership->lease);
    if (holds && leadership->stands_by && !take_over(leadership, error))
        return false;
    if (leadership->executor->store)
        lease_note_commit(leadership->lease, store_last_alive(leadership->executor->store));
    bool may_decide = holds && !stale && !leadership->stands_by;
    pause_or_resume(leadership, may_decide, stale, now);
    return !may_decide || record_term(leadership, now, error);
}

struct effects leadership_step(struct leadership *leadership, instant_t now)
{
    struct engine *engine = leadership->executor->engine;
    if (engine_next_step(engine) <= now)
        return executor_step(leadership->executor, now);
    if (!leadership->stands_by || !leadership->sees_all ||
        clock_monotonic() < leadership->observe_at)
        return (struct effects){0};
    leadership->observe_at = clock_monotonic() + OBSERVING_PAUSE;
    return engine_observe(engine, now);
}

bool leadership_holds_lease(const struct leadership *leadership)
{
    return lease_is_held(leadership->lease);
}

bool leadership_is_deciding(const struct leadership *leadership)
{
    return leadership->deciding;
}

static bool may_write(void *context)
{
    const struct leadership *leadership = context;
    return lease_is_held(leadership->lease) && !leadership->is_broken && !leadership->stands_by;
}

static void on_lease_touched(const struct kube_identity *identity, void *context)
{
    (void)identity;
    const struct leadership *leadership = context;
    lease_look_now(leadership->lease);
}

struct leadership *leadership_start(struct executor *executor, const struct disk *disk,
                                    duration_t lease_duration)
{
    struct leadership *leadership = NEW(struct leadership);
    *leadership = (struct leadership){.executor = executor, .disk = disk, .pulse = take_pulse()};
    leadership->term = executor->store ? xstrdup(store_term(executor->store)) : NULL;
    leadership->lease =
        lease_start(executor->client, &(struct lease_options){.identity = disk_identity(disk),
                                                              .duration = lease_duration,
                                                              .changed = on_lease_changed,
                                                              .context = leadership});
    leadership->lease_watch = kube_watch_start(
        executor->client, LEASES_PATH "?fieldSelector=metadata.name%3D" MUSTER_LEASE,
        &(struct kube_listener){.touched = on_lease_touched, .context = leadership});
    kube_client_set_fence(executor->client, may_write, leadership);
    follow_disk(leadership);
    return leadership;
}

void leadership_hand_over(struct leadership *leadership)
{
    struct store *store = leadership->executor->store;
    struct error error;
    kube_client_drop_writes(leadership->executor->client);
    bool has_news =
        store && (leadership->deciding || (leadership->stands_by && store_has_staged(store)));
    if (has_news && store_commit(store, clock_now(), &error))
        lease_note_commit(leadership->lease, store_last_alive(store));
    else if (has_news)
        log_error("%s", error.text);
    lease_release(leadership->lease);
}

void leadership_stop(struct leadership *leadership)
{
    if (!leadership)
        return;
    kube_client_set_fence(leadership->executor->client, NULL, NULL);
    inheritance_stop(leadership->inheritance);
    kube_watch_stop(leadership->lease_watch);
    lease_stop(leadership->lease);
    free(leadership->term);
    free(leadership);
}
