/*
 * Random runs under the world's invariants. MUSTER_SEED is the first run's seed, and MUSTER_RUNS
 * says how many there are.
 */
#include "tests/scenarios/disturbances.h"

#include "tests/scenarios/world/prospect.h"
#include "tests/unit/setting.h"
#include "tests/unit/unit.h"

#define DEFAULT_RUNS 10
#define ARRIVALS_IN_A_RUN 40
#define EVENTS_IN_A_RUN 120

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

static struct random_run begin_run(uint64_t seed, const struct engine_config *config)
{
    struct random_run run = {.play.world = world_create(config), .random = seed};
    run.play.world->title = xasprintf("MUSTER_SEED=%llu: ", (unsigned long long)seed);
    return run;
}

/* Returns how many Jobs succeeded. */
static size_t run_once(uint64_t seed, uint64_t pass_effort)
{
    struct engine_config config = engine_default_config();
    config.pass_effort = pass_effort;
    config.handoff = seed % 4 == 0   ? HANDOFF_PIN
                     : seed % 8 == 6 ? HANDOFF_DIRECT
                                     : HANDOFF_NOMINATE;
    config.defragment = seed % 5 < 2;
    config.min_run_time = seed % 7 == 0 ? 20 * SECOND : 0;
    config.widen_after = seed % 2 ? MINUTE : config.widen_after;
    struct random_run run = begin_run(seed, &config);
    struct world *world = run.play.world;
    run.shares = seed % 3 != 0;
    run.is_contest = seed % 3 == 2;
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

static void run_many(uint64_t usual_runs, uint64_t pass_effort)
{
    uint64_t first = setting("MUSTER_SEED", 1), runs = setting("MUSTER_RUNS", usual_runs);
    size_t succeeded = 0;
    for (uint64_t i = 0; i < runs; i++)
        succeeded += run_once(first + i, pass_effort);
    if (runs >= usual_runs)
        assert_true(succeeded > runs);
}

TEST(promises_hold_and_every_gang_that_can_run_does)
{
    run_many(DEFAULT_RUNS, engine_default_config().pass_effort);
}

/* As on a large cluster: reservations are carried over, and the rest waits for its turn. */
TEST(the_same_holds_when_a_pass_has_time_for_only_one_chore)
{
    run_many(DEFAULT_RUNS / 2, 1);
}

static instant_t estimated_start(struct world *world, const struct gang_record *record)
{
    instant_t start = 0;
    muster_forecast(world);
    struct queue_report report = muster_report(world, record->ns);
    ARRAY_EACH (gang, &report.gangs)
        start = text_equal(gang->uid, record->uid) ? gang->estimated_start : start;
    queue_report_free(&report);
    return start;
}

/* What Muster says of the senior gang must be the earliest time that the run times allow. */
static void note_promise(struct world *world)
{
    ARRAY_EACH (record, &world->daemon.records) {
        struct notes *notes = world_notes(world, record->uid);
        if (!record->progress.senior_since || notes->promised_start)
            continue;
        notes->promised_start = estimated_start(world, record);
        if (notes->promised_start != prospect_earliest(world, tally_job(world, record), NULL))
            world_fail(world, "%s is not promised the earliest start", record->name);
    }
}

/* Returns how many promises were made. */
static size_t run_calmly(uint64_t seed)
{
    struct engine_config config = engine_default_config();
    struct random_run run = begin_run(seed, &config);
    struct world *world = run.play.world;
    arrivals_set_up(&run);
    for (int i = 0; i < ARRIVALS_IN_A_RUN; i++) {
        arrivals_next(&run);
        note_promise(world);
    }
    world_wait(world, 6 * HOUR);
    check_all_have_run(&run);
    size_t promises = 0;
    for (size_t i = 0; i < world->notes.count; i++) {
        const struct notes *notes = world->notes.items[i];
        promises += notes->promised_start != 0;
        if (notes->promised_start && notes->admitted_at > notes->promised_start)
            world_fail(world, "the Job with uid-%zu started later than it was promised", i);
    }
    if (engine_counters(world->daemon.engine)->take_backs)
        world_fail(world, "a gang was taken back, though all kept their word");
    world_destroy(world);
    return promises;
}

TEST(with_exact_run_times_the_senior_gang_starts_when_it_was_told)
{
    uint64_t first = setting("MUSTER_SEED", 1), runs = setting("MUSTER_RUNS", DEFAULT_RUNS);
    size_t promises = 0;
    for (uint64_t i = 0; i < runs; i++)
        promises += run_calmly(first + i);
    assert_true(promises > runs);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(promises_hold_and_every_gang_that_can_run_does),
        cmocka_unit_test(the_same_holds_when_a_pass_has_time_for_only_one_chore),
        cmocka_unit_test(with_exact_run_times_the_senior_gang_starts_when_it_was_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
