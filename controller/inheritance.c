#include "controller/inheritance.h"

#include "base/log.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/path.h"
#include "kube/records.h"
#include "kube/timer.h"
#include "kube/watch.h"

/* For our watches to bring the predecessor's last writes, which the Lease can overtake. */
#define SETTLING_TIME (200 * MILLISECOND)
#define PATIENCE (10 * SECOND)
/* Had a leader lived on for longer than this after writing a record, it would have written again.
 */
#define RECORD_LIFE (STEADY_USE_PAUSE + 5 * MINUTE)

struct inheritance {
    const struct executor *executor;
    struct kube_watch *watch;
    struct event *timer;
    instant_t last_seen;
    duration_t began; /* monotonic */
    bool is_complete;
};

static void on_record(const json_t *object, void *context)
{
    const struct inheritance *inheritance = context;
    const char *ns = field_text(object, "metadata.namespace");
    struct usage_report published = queue_usage_decode(object);
    if (ns && published.usage.as_of && field_is(object, "metadata.name", JOBQUEUE_NAME))
        engine_inherit_usage(inheritance->executor->engine, ns, &published,
                             MIN_OF(inheritance->last_seen, published.usage.as_of + RECORD_LIFE));
    usage_report_free(&published);
}

static void on_timer(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct inheritance *inheritance = context;
    const char *failure = kube_watch_failure(inheritance->watch);
    if (!kube_watch_is_current(inheritance->watch)) {
        if (!failure || clock_monotonic() - inheritance->began < PATIENCE) {
            timer_arm(inheritance->timer, SETTLING_TIME / 4);
            return;
        }
        log_error("fair share and budgets go on from this replica's own count, since the "
                  "published usage cannot be listed: %s",
                  failure);
    }
    kube_watch_stop(inheritance->watch);
    inheritance->watch = NULL;
    inheritance->is_complete = true;
    engine_stop_meters(inheritance->executor->engine, inheritance->last_seen);
    event_active(inheritance->executor->wake, EV_TIMEOUT, 0);
}

struct inheritance *inheritance_start(const struct executor *executor, instant_t last_seen)
{
    struct inheritance *inheritance = NEW(struct inheritance);
    *inheritance = (struct inheritance){
        .executor = executor, .last_seen = last_seen, .began = clock_monotonic()};
    char *path = kube_path(JOBQUEUE_API_VERSION, NULL, USAGE_PLURAL, NULL);
    inheritance->watch = kube_watch_start(
        executor->client, path, &(struct kube_listener){.put = on_record, .context = inheritance});
    free(path);
    inheritance->timer = evtimer_new(kube_client_loop(executor->client), on_timer, inheritance);
    timer_arm(inheritance->timer, SETTLING_TIME);
    return inheritance;
}

bool inheritance_is_complete(const struct inheritance *inheritance)
{
    return inheritance->is_complete;
}

void inheritance_stop(struct inheritance *inheritance)
{
    if (!inheritance)
        return;
    kube_watch_stop(inheritance->watch);
    event_free(inheritance->timer);
    free(inheritance);
}
