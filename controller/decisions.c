#include "controller/decisions.h"

#include "base/log.h"

static const duration_t wait_bounds[HISTOGRAM_BOUNDS] = {
    SECOND, 5 * SECOND, 15 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE,
    HOUR,   3 * HOUR,   8 * HOUR,    DAY,    3 * DAY,    7 * DAY};

static const duration_t step_bounds[HISTOGRAM_BOUNDS] = {
    MILLISECOND / 10,  MILLISECOND,      5 * MILLISECOND,   10 * MILLISECOND,
    25 * MILLISECOND,  50 * MILLISECOND, 100 * MILLISECOND, 250 * MILLISECOND,
    500 * MILLISECOND, SECOND,           5 * SECOND,        15 * SECOND};

enum cause_class {
    CAUSE_OWNER,
    CAUSE_FAILURE,
    CAUSE_EVICTION,
};

static const struct {
    const char *name;
    enum cause_class class;
} causes[SETBACK_COUNT] = {
    [SETBACK_NOT_CREATED] = {"not_created", CAUSE_FAILURE},
    [SETBACK_NOT_BOUND] = {"not_bound", CAUSE_FAILURE},
    [SETBACK_NOT_STARTED] = {"not_started", CAUSE_FAILURE},
    [SETBACK_NOT_REPAIRED] = {"not_repaired", CAUSE_FAILURE},
    [SETBACK_ROOM_LOST] = {"room_lost", CAUSE_FAILURE},
    [SETBACK_WRITE_REFUSED] = {"write_refused", CAUSE_FAILURE},
    [SETBACK_SUSPENDED] = {"suspended", CAUSE_OWNER},
    [SETBACK_RESIZED] = {"resized", CAUSE_OWNER},
    [SETBACK_PREEMPTED] = {"priority", CAUSE_EVICTION},
    [SETBACK_RECLAIMED] = {"reclaimed", CAUSE_EVICTION},
    [SETBACK_YIELDED] = {"yielded", CAUSE_EVICTION},
    [SETBACK_MOVED] = {"moved", CAUSE_EVICTION},
    [SETBACK_OVERRAN] = {"overran", CAUSE_OWNER},
};

static void record_notice(struct decisions *decisions, const struct notice *notice)
{
    struct log_event event = {
        .ns = notice->ns, .name = notice->name, .kind = notice->workload_kind};
    switch (notice->kind) {
    case NOTICE_ADMITTED:
        event.type = "admitted";
        if (notice->is_first)
            histogram_observe(&decisions->waits, wait_bounds, notice->waited);
        break;
    case NOTICE_TAKEN_BACK:
        event.type = causes[notice->setback].class == CAUSE_EVICTION ? "preempted" : "taken_back";
        event.cause = causes[notice->setback].name;
        decisions->take_backs[notice->setback]++;
        break;
    case NOTICE_SHRUNK:
        event.type = "shrunk";
        decisions->shrinks++;
        break;
    }
    log_event(LOG_LEVEL_INFO, &event, "%s%s", event.cause ? "Taken back: " : "", notice->message);
}

void decisions_record(struct decisions *decisions, const struct effects *effects)
{
    ARRAY_EACH (notice, &effects->notices)
        record_notice(decisions, notice);
    ARRAY_EACH (ending, &effects->endings) {
        const struct gang_record *record = &ending->record;
        struct log_event event = {"ended", record->ns, record->name, record->kind,
                                  outcome_name(ending->outcome)};
        log_event(LOG_LEVEL_INFO, &event, "%s", event.cause);
    }
}

void decisions_time_step(struct decisions *decisions, duration_t took)
{
    histogram_observe(&decisions->steps, step_bounds, took);
}

static void add_causes(const struct decisions *decisions, struct metrics_page *page,
                       enum cause_class class)
{
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (causes[i].class == class)
            metric_sample(page, LABELS("cause", causes[i].name), (double)decisions->take_backs[i]);
    }
}

void decisions_add_metrics(const struct decisions *decisions, struct metrics_page *page)
{
    metric_begin_counter(page, "muster_evictions_total",
                         "Gangs taken back for another gang, or for maintenance.");
    add_causes(decisions, page, CAUSE_EVICTION);
    metric_begin_counter(page, "muster_handoff_failures_total",
                         "Gangs taken back because they did not become or stay whole.");
    add_causes(decisions, page, CAUSE_FAILURE);
    metric_counter(page, "muster_shrinks_total", "Times that a gang gave up spare members.",
                   decisions->shrinks);
    metric_histogram(page, "muster_wait_seconds", "From submission to first admission.",
                     &decisions->waits, wait_bounds);
    metric_histogram(page, "muster_step_seconds", "One step of the engine, with its passes.",
                     &decisions->steps, step_bounds);
}
