#include "cli/simulation/promises.h"

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "queue/forecast.h"

enum {
    DEPTH = 20
};

static struct strings find_heads(struct engine *engine)
{
    struct strings heads = {0};
    struct strings namespaces = engine_namespaces(engine);
    ARRAY_EACH (ns, &namespaces) {
        struct queue_report report =
            engine_report(engine, *ns, &(struct report_limits){.max_gangs = SIZE_MAX});
        ARRAY_EACH (gang, &report.gangs) {
            if (gang->position == 1)
                strings_add(&heads, gang->uid);
        }
        queue_report_free(&report);
    }
    strings_free(&namespaces);
    return heads;
}

/* A forecast uses the engine up, so a child process makes it on its own copy. */
static _Noreturn void forecast_and_exit(struct engine *engine, instant_t now, int out)
{
    struct strings heads = find_heads(engine);
    struct estimates estimates = engine_forecast(engine, now, DEPTH);
    ARRAY_EACH (estimate, &estimates) {
        struct promise promise = {.job = site_job_of(estimate->uid),
                                  .made = now,
                                  .estimated = estimate->start,
                                  .for_head = strings_contain(&heads, estimate->uid)};
        if (write(out, &promise, sizeof promise) != sizeof promise)
            _exit(EXIT_FAILURE);
    }
    _exit(EXIT_SUCCESS);
}

bool promises_collect(struct promises *promises, struct engine *engine, instant_t now,
                      struct error *error)
{
    if (!engine_has_waiting_gangs(engine))
        return true;
    int ends[2];
    if (pipe(ends) != 0)
        return FAIL(error, "cannot make a pipe for the estimates: %s", strerror(errno));
    pid_t child = fork();
    if (child == 0)
        forecast_and_exit(engine, now, ends[1]);
    bool ok = child > 0 || FAIL(error, "cannot fork for the estimates: %s", strerror(errno));
    close(ends[1]);
    /* Writes this small are never split. */
    for (struct promise promise; read(ends[0], &promise, sizeof promise) == sizeof promise;)
        ARRAY_PUSH(promises, promise);
    close(ends[0]);
    int status;
    return ok && ((waitpid(child, &status, 0) == child && status == 0) ||
                  FAIL(error, "the forecast at %s failed", instant_format(now).text));
}

/* Both lists are in order of time, so one sweep from the end knows each job's next start. */
void promises_settle(struct replay *replay)
{
    instant_t *next_start = xcalloc(replay->job_count, sizeof *next_start);
    size_t runs = replay->runs.count;
    for (size_t i = replay->promises.count; i-- > 0;) {
        struct promise *promise = &replay->promises.items[i];
        for (; runs && replay->runs.items[runs - 1].start >= promise->made; runs--)
            next_start[replay->runs.items[runs - 1].job] = replay->runs.items[runs - 1].start;
        promise->started = next_start[promise->job];
    }
    free(next_start);
}
