#include "controller/inspector.h"

#include <signal.h>

#include "base/clock.h"
#include "base/log.h"
#include "queue/audit.h"
#include "queue/dump.h"

struct inspector {
    struct engine *engine;
    struct mirror *const *mirror;
    struct event *timer;
    struct event *compare_signal;
    struct event *dump_signal;
    uint64_t failed_audits;
};

static void on_compare(evutil_socket_t number, short what, void *context)
{
    (void)number, (void)what;
    struct inspector *inspector = context;
    struct error error;
    if (!engine_audit(inspector->engine, &error)) {
        inspector->failed_audits++;
        log_error("%s; this is a bug, which a restart clears", error.text);
    }
    if (*inspector->mirror)
        mirror_compare(*inspector->mirror);
}

static void on_dump(evutil_socket_t number, short what, void *context)
{
    (void)number, (void)what;
    const struct inspector *inspector = context;
    struct strings lines = engine_dump(inspector->engine);
    log_requested("the queue and the ledger:");
    ARRAY_EACH (line, &lines)
        log_requested(*line);
    log_requested("end of the queue and the ledger");
    strings_free(&lines);
}

struct inspector *inspector_start(struct event_base *loop, struct engine *engine,
                                  struct mirror *const *mirror, duration_t interval)
{
    struct inspector *inspector = NEW(struct inspector);
    *inspector =
        (struct inspector){.engine = engine,
                           .mirror = mirror,
                           .timer = event_new(loop, -1, EV_PERSIST, on_compare, inspector),
                           .compare_signal = evsignal_new(loop, SIGUSR1, on_compare, inspector),
                           .dump_signal = evsignal_new(loop, SIGUSR2, on_dump, inspector)};
    struct timeval period = clock_timeval(interval);
    event_add(inspector->compare_signal, NULL);
    event_add(inspector->dump_signal, NULL);
    if (interval)
        event_add(inspector->timer, &period);
    return inspector;
}

void inspector_stop(struct inspector *inspector)
{
    if (!inspector)
        return;
    event_free(inspector->timer);
    event_free(inspector->compare_signal);
    event_free(inspector->dump_signal);
    free(inspector);
}

uint64_t inspector_failed_audits(const struct inspector *inspector)
{
    return inspector->failed_audits;
}
