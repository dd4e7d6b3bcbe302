#include "controller/metrics/queues.h"

/* They borrow from the readings. */
struct shown_queues {
    ARRAY_FIELDS(struct queue_reading);
};

static instant_t earlier(instant_t a, instant_t b)
{
    return a && b ? MIN_OF(a, b) : MAX_OF(a, b);
}

static void fold_into(struct queue_reading *sum, const struct queue_reading *more)
{
    for (size_t state = 0; state < COUNT_OF(sum->gangs); state++)
        sum->gangs[state] += more->gangs[state];
    sum->oldest = earlier(sum->oldest, more->oldest);
    sum->owed_since = earlier(sum->owed_since, more->owed_since);
}

static struct shown_queues apply_caps(const struct readings *readings, size_t *omitted_shares)
{
    static char others[] = METRICS_OTHER_NAMESPACES;
    struct shown_queues shown = {0};
    struct queue_reading rest = {.ns = others};
    ARRAY_EACH (queue, &readings->queues) {
        struct queue_reading capped = *queue;
        if (shown.count < METRICS_MOST_NAMESPACES) {
            capped.shares.count = MIN_OF(queue->shares.count, METRICS_MOST_SHARES);
            ARRAY_PUSH(&shown, capped);
        } else {
            capped.shares.count = 0;
            fold_into(&rest, queue);
        }
        *omitted_shares += queue->shares.count - capped.shares.count;
    }
    if (shown.count < readings->queues.count)
        ARRAY_PUSH(&shown, rest);
    return shown;
}

static double seconds_since(instant_t then, instant_t now)
{
    return then ? in_seconds(MAX_OF(now - then, 0)) : 0;
}

static void add_lines(struct metrics_page *page, const struct shown_queues *queues, instant_t now)
{
    metric_begin_gauge(page, "muster_gangs", "Gangs in each state.");
    ARRAY_EACH (queue, queues) {
        for (enum gang_state state = 0; state <= GANG_STOPPING; state++)
            metric_sample(page, LABELS("namespace", queue->ns, "state", gang_state_name(state)),
                          queue->gangs[state]);
    }
    metric_begin_gauge(page, "muster_oldest_wait_seconds",
                       "Time since the oldest Waiting gang was submitted.");
    ARRAY_EACH (queue, queues)
        metric_sample(page, LABELS("namespace", queue->ns), seconds_since(queue->oldest, now));
    metric_begin_gauge(page, "muster_guarantee_wait_seconds",
                       "How long the first in line has waited for room that is guaranteed to it.");
    ARRAY_EACH (queue, queues)
        metric_sample(page, LABELS("namespace", queue->ns), seconds_since(queue->owed_since, now));
}

static double in_units(amount_t amount)
{
    return (double)amount / (double)AMOUNT_UNIT;
}

static amount_t used_of(const struct share_report *share)
{
    return share->used;
}

static amount_t guarantee_of(const struct share_report *share)
{
    return share->guarantee;
}

static amount_t limit_of(const struct share_report *share)
{
    return share->limit;
}

static void add_shares(struct metrics_page *page, const struct shown_queues *queues,
                       amount_t (*amount_of)(const struct share_report *share))
{
    ARRAY_EACH (queue, queues) {
        ARRAY_EACH (share, &queue->shares) {
            if (amount_of(share) >= 0)
                metric_sample(page,
                              LABELS("namespace", queue->ns, "pool", share->pool, "resource",
                                     share->resource->name),
                              in_units(amount_of(share)));
        }
    }
}

void metrics_add_queues(struct metrics_page *page, const struct readings *readings, instant_t now)
{
    size_t resources = MIN_OF(readings->capacity.count, METRICS_MOST_RESOURCES);
    size_t omitted = readings->capacity.count - resources;
    struct shown_queues queues = apply_caps(readings, &omitted);
    add_lines(page, &queues, now);
    metric_begin_gauge(page, "muster_resource_used", "What is bound or booked, queued or not.");
    add_shares(page, &queues, used_of);
    metric_begin_gauge(page, "muster_resource_guarantee", "The guarantee, after any scaling down.");
    add_shares(page, &queues, guarantee_of);
    metric_begin_gauge(page, "muster_resource_limit", "The limit.");
    add_shares(page, &queues, limit_of);
    metric_begin_gauge(page, "muster_resource_capacity", "What all nodes offer.");
    for (size_t i = 0; i < resources; i++)
        metric_sample(page, LABELS("resource", readings->capacity.items[i].resource->name),
                      in_units(readings->capacity.items[i].amount));
    metric_gauge(page, "muster_resources_omitted",
                 "Resources that a cap on labels keeps off this page.", (double)omitted);
    ARRAY_FREE(&queues);
}
