/* A forecast uses the engine up, so it is made in a child, which answers through a pipe. */
#include "queue/forecast.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/scenarios/world/world.h"

#define DEPTH 100

static _Noreturn void forecast_and_exit(struct world *world, int answer)
{
    /* The test runner's handler would go on to the next test. */
    (void)signal(SIGSEGV, SIG_DFL);
    struct estimates estimates = engine_forecast(world->daemon.engine, world->now, DEPTH);
    json_t *rows = json_array();
    ARRAY_EACH (estimate, &estimates) {
        json_array_append_new(rows, json_pack("{s:s, s:I, s:I, s:s*}", "uid", estimate->uid,
                                              "start", (json_int_t)estimate->start, "end",
                                              (json_int_t)estimate->end, "note", estimate->note));
    }
    _exit(json_dumpfd(rows, answer, 0) ? EXIT_FAILURE : EXIT_SUCCESS);
}

void muster_forecast(struct world *world)
{
    int ends[2], status;
    pid_t child = world->daemon.deciding && pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        world_fail(world, "no forecast can be made now");
    if (child == 0)
        forecast_and_exit(world, ends[1]);
    close(ends[1]);
    json_auto_t *rows = json_loadfd(ends[0], 0, NULL);
    close(ends[0]);
    if (waitpid(child, &status, 0) != child || status != 0)
        world_fail(world, "the forecast has crashed");
    struct estimates estimates = {0};
    EACH_ITEM (row, rows) {
        ARRAY_PUSH(&estimates, {xstrdup(field_text(row, "uid")), field_integer(row, "start", 0),
                                field_integer(row, "end", 0), xstrdup(field_text(row, "note"))});
    }
    engine_put_estimates(world->daemon.engine, &estimates);
}
