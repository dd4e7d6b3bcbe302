/*
 * Random runs under the world's invariants. MUSTER_SEED is the first run's seed, and MUSTER_RUNS
 * says how many there are.
 */
#include "tests/scenarios/disturbances.h"

#include "tests/unit/unit.h"

#define DEFAULT_RUNS 10
#define EVENTS_IN_A_RUN 120

static uint64_t setting(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    if (!text)
        return fallback;
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    if (end == text || *end)
        fail_now("%s must be a whole number", name);
    return value;
}

/* That a Blocked gang really cannot fit is among the invariants. */
static void check_all_have_run(struct random_run *run)
{
    struct world *world = run->play.world;
    EACH_OBJECT (job, &world->objects, KIND_JOB) {
        if (job_json_outcome(job))
            continue;

        json_auto_t *expected = json_pack("{s:{s:s}}", name_of(job), "is", "Blocked");
        play_expect_gangs(&run->play, expected);
    }
}

/* Returns how many Jobs succeeded. */
static size_t run_once(uint64_t seed)
{
    struct engine_config config = engine_default_config();
    config.handoff = seed % 4 == 0 ? HANDOFF_PIN : HANDOFF_NOMINATE;
    struct random_run run = {.play.world = world_create(&config), .random = seed};
    struct world *world = run.play.world;
    world->title = xasprintf("MUSTER_SEED=%llu: ", (unsigned long long)seed);
    disturbances_set_up(&run);
    for (int i = 0; i < EVENTS_IN_A_RUN; i++)
        disturbances_next(&run);
    disturbances_end(&run);
    world_wait(world, 6 * HOUR);
    check_all_have_run(&run);
    size_t succeeded = 0;
    ARRAY_EACH (notes, &world->notes)
        succeeded += (*notes)->ending == OUTCOME_SUCCEEDED;
    world_destroy(world);
    return succeeded;
}

TEST(promises_hold_and_every_gang_that_can_run_does)
{
    uint64_t first = setting("MUSTER_SEED", 1), runs = setting("MUSTER_RUNS", DEFAULT_RUNS);
    size_t succeeded = 0;
    for (uint64_t i = 0; i < runs; i++)
        succeeded += run_once(first + i);
    if (runs >= DEFAULT_RUNS)
        assert_true(succeeded > runs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(promises_hold_and_every_gang_that_can_run_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
