/*
 * Plays each scenario marked `crash-sweep` again and again, crashing Muster at its first crash
 * point, then at its second, until a run has none left. Each run must meet the scenario's
 * expectations and end as the undisturbed run does.
 */
#include "kube/names.h"
#include "tests/scenarios/scenario.h"
#include "tests/unit/unit.h"

/* The order in which Jobs were resumed, and what has become of each. The caller frees it. */
static char *describe_end(struct world *world)
{
    struct text end = {0};
    text_printf(&end, "resumed: %s", text_string(&world->admitted));
    EACH_OBJECT (job, &world->objects, KIND_JOB) {
        const struct notes *notes = world_notes(world, uid_of(job));
        const char *stamp = object_annotation(job, STAMP_STATE), *outcome = job_json_outcome(job);
        text_printf(&end, "; %s %s with %d pods made, %d succeeded, %d failed", name_of(job),
                    outcome ? outcome : (stamp ? stamp : "queued"), (int)notes->pods_made,
                    (int)notes->succeeded, (int)notes->failed);
    }
    return text_take(&end);
}

/* False if the scenario has fewer crash points than that. */
static bool crash_at(json_t *scenario, int64_t point, bool loses_records, const char *undisturbed)
{
    struct world *world = scenario_create_world(scenario);
    world->daemon.crash_countdown = point;
    world->daemon.crash_loses_records = loses_records;
    scenario_play(world, scenario);
    char *end = describe_end(world);
    if (!text_equal(end, undisturbed))
        world_fail(world, "it should end with\n  %s\nbut ends with\n  %s", undisturbed, end);
    bool crashed = world->daemon.crash_countdown == 0;
    free(end);
    world_destroy(world);
    return crashed;
}

static void sweep(void **state)
{
    json_t *scenario = *state;
    struct world *world = scenario_create_world(scenario);
    scenario_play(world, scenario);
    char *undisturbed = describe_end(world);
    bool also_without = field_is(scenario, "crash-sweep", "also-without-database");
    if (!also_without && !field_is(scenario, "crash-sweep", "with-database"))
        world_fail(world, "crash-sweep must be with-database or also-without-database");
    world_destroy(world);

    int64_t point = 1;
    for (; crash_at(scenario, point, false, undisturbed); point++) {
        if (also_without)
            assert_true(crash_at(scenario, point, true, undisturbed));
    }
    assert_true(point > 1);
    free(undisturbed);
}

int main(int argc, char **argv)
{
    return scenarios_run(sweep, argc > 1 ? argv[1] : NULL, "crash-sweep");
}
