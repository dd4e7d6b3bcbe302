#include "controller/forecaster.h"

#include <jansson.h>

#include "base/clock.h"
#include "base/log.h"
#include "controller/forked_task.h"
#include "kube/timer.h"

#define LONGEST_WARM_UP SECOND
#define SETTLE_TIME (100 * MILLISECOND) /* lets the writes that follow a pass go out first */
#define SHORTEST_PERIOD SECOND
#define TIME_LIMIT (20 * SECOND)
#define OVERDUE_PERIOD MINUTE /* between forecasts while a start is late and nothing changes */
#define SMALLEST_MOVE (2 * SECOND)

enum {
    DEPTH = 100,
    PERIODS_PER_COST = 10,
    LONGEST_NOTE = 600,
};

/* Times are monotonic. */
struct forecaster {
    struct engine *engine;
    struct event *wake;
    struct event *timer;
    struct forked_task *task; /* NULL between forecasts */
    struct estimates shown;   /* what the engine has */
    uint64_t revision;        /* the last one seen */
    duration_t wanted_at;     /* INSTANT_NEVER if another forecast would say the same */
    duration_t not_before;
    duration_t started;
    duration_t fork_cost;
    duration_t warm_at; /* 0 until the first poke */
};

static char *forecast_in_child(void *context)
{
    struct estimates estimates = engine_forecast(context, clock_now(), DEPTH);
    json_t *list = json_array();
    ARRAY_EACH (each, &estimates) {
        char *note = each->note ? text_message(each->note, LONGEST_NOTE) : NULL;
        json_array_append_new(list, json_pack("[s I I s?]", each->uid, (json_int_t)each->start,
                                              (json_int_t)each->end, note));
        free(note);
    }
    return json_dumps(list, JSON_COMPACT);
}

static struct estimates read_estimates(const char *text)
{
    struct estimates estimates = {0};
    json_t *list = json_loads(text, 0, NULL);
    size_t index;
    json_t *row;
    json_array_foreach (list, index, row) {
        *ARRAY_ADD(&estimates) = (struct estimate){
            .uid = xstrdup(json_string_value(json_array_get(row, 0))),
            .start = json_integer_value(json_array_get(row, 1)),
            .end = json_integer_value(json_array_get(row, 2)),
            .note = xstrdup(json_string_value(json_array_get(row, 3))),
        };
    }
    json_decref(list);
    return estimates;
}

static int compare_uids(const void *a, const void *b)
{
    return strcmp(((const struct estimate *)a)->uid, ((const struct estimate *)b)->uid);
}

/* The further off a time is, the more it may move unseen: a fiftieth, and at most a minute. */
static instant_t steadied(instant_t fresh, instant_t shown, instant_t now)
{
    duration_t slack = MAX_OF(SMALLEST_MOVE, MIN_OF((fresh - now) / 50, MINUTE));
    return fresh && shown && llabs(fresh - shown) <= slack ? shown : fresh;
}

bool estimates_steady(struct estimates *fresh, const struct estimates *shown, instant_t now)
{
    ARRAY_SORT(fresh, compare_uids);
    if (!shown->count)
        return fresh->count > 0;
    bool moved = fresh->count != shown->count;
    ARRAY_EACH (each, fresh) {
        const struct estimate *old =
            bsearch(each, shown->items, shown->count, sizeof *each, compare_uids);
        if (old) {
            each->start = steadied(each->start, old->start, now);
            each->end = steadied(each->end, old->end, now);
        }
        moved |= !old || each->start != old->start || each->end != old->end ||
                 !text_equal(each->note, old->note);
    }
    return moved;
}

/* Takes the contents. */
static void show(struct forecaster *forecaster, struct estimates *fresh)
{
    forecaster->warm_at = MIN_OF(forecaster->warm_at, clock_monotonic());
    if (!estimates_steady(fresh, &forecaster->shown, clock_now())) {
        estimates_free(fresh);
        return;
    }
    estimates_free(&forecaster->shown);
    ARRAY_EACH (each, fresh)
        ARRAY_PUSH(&forecaster->shown,
                   {xstrdup(each->uid), each->start, each->end, xstrdup(each->note)});
    engine_put_estimates(forecaster->engine, fresh);
    /* That change is no reason for another forecast. */
    forecaster->revision = engine_counters(forecaster->engine)->revision;
}

/* A job that overruns changes nothing in the engine, yet makes the starts behind it wrong. */
static void plan_for_overruns(struct forecaster *forecaster, duration_t now)
{
    instant_t wall = clock_now();
    ARRAY_EACH (each, &forecaster->shown) {
        duration_t left = MAX_OF(MIN_OF(each->start - wall, DAY), OVERDUE_PERIOD);
        if (each->start)
            forecaster->wanted_at = MIN_OF(forecaster->wanted_at, now + left);
    }
}

static void finish_forecast(struct forecaster *forecaster, duration_t now)
{
    struct error error;
    const char *result = forked_task_result(forecaster->task, &error);
    if (!result)
        log_warn("cannot estimate start times: %s", error.text);
    struct estimates fresh = read_estimates(result ? result : "[]");
    show(forecaster, &fresh);
    plan_for_overruns(forecaster, now);
    duration_t cost = forecaster->fork_cost + forked_task_cost(forecaster->task);
    forecaster->not_before = forecaster->started + MAX_OF(SHORTEST_PERIOD, PERIODS_PER_COST * cost);
    forked_task_destroy(forecaster->task);
    forecaster->task = NULL;
}

static void start_forecast(struct forecaster *forecaster, duration_t now)
{
    forecaster->wanted_at = INSTANT_NEVER;
    if (!engine_has_waiting_gangs(forecaster->engine)) {
        show(forecaster, &(struct estimates){0});
        return;
    }
    struct error error;
    forecaster->task = forked_task_start(forecast_in_child, forecaster->engine, TIME_LIMIT,
                                         forecaster->wake, &error);
    forecaster->started = now;
    forecaster->fork_cost = clock_monotonic() - now;
    if (forecaster->task)
        return;
    log_warn("cannot estimate start times: %s", error.text);
    show(forecaster, &(struct estimates){0});
    forecaster->wanted_at = forecaster->not_before = now + TIME_LIMIT;
}

static duration_t next_start(const struct forecaster *forecaster)
{
    return forecaster->task ? INSTANT_NEVER : MAX_OF(forecaster->wanted_at, forecaster->not_before);
}

bool forecaster_is_warm(const struct forecaster *forecaster)
{
    return forecaster->warm_at && clock_monotonic() >= forecaster->warm_at;
}

void forecaster_poke(struct forecaster *forecaster)
{
    duration_t now = clock_monotonic();
    uint64_t revision = engine_counters(forecaster->engine)->revision;
    if (!forecaster->warm_at) {
        forecaster->warm_at = now + LONGEST_WARM_UP;
        forecaster->wanted_at = now;
    }
    if (revision != forecaster->revision)
        forecaster->wanted_at = MIN_OF(forecaster->wanted_at, now + SETTLE_TIME);
    forecaster->revision = revision;
    if (forecaster->task && forked_task_is_over(forecaster->task))
        finish_forecast(forecaster, now);
    if (next_start(forecaster) <= now)
        start_forecast(forecaster, now);
    duration_t next = MIN_OF(next_start(forecaster),
                             forecaster_is_warm(forecaster) ? INSTANT_NEVER : forecaster->warm_at);
    if (next != INSTANT_NEVER)
        timer_arm(forecaster->timer, next - now);
}

static void on_timer(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    const struct forecaster *forecaster = context;
    event_active(forecaster->wake, EV_TIMEOUT, 0);
}

struct forecaster *forecaster_create(struct engine *engine, struct event *wake)
{
    struct forecaster *forecaster = NEW(struct forecaster);
    *forecaster = (struct forecaster){.engine = engine, .wake = wake, .wanted_at = INSTANT_NEVER};
    forecaster->timer = evtimer_new(event_get_base(wake), on_timer, forecaster);
    return forecaster;
}

void forecaster_destroy(struct forecaster *forecaster)
{
    if (!forecaster)
        return;
    forked_task_destroy(forecaster->task);
    event_free(forecaster->timer);
    estimates_free(&forecaster->shown);
    free(forecaster);
}
