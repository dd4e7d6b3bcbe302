/*
 * Random runs with every sort of gang in one small cluster. Set MUSTER_SEED and MUSTER_RUNS to
 * choose them.
 */
#include <stdio.h>

#include "tests/scenarios/yard/stories.h"
#include "tests/unit/dice.h"
#include "tests/unit/setting.h"

enum {
    ACTIONS = 40,
    MOST_NAMES = ACTIONS * 5
};

struct run {
    struct yard *yard;
    uint64_t dice;
    bool may_preempt;
    bool may_lose_database;
    char names[MOST_NAMES][8];
    size_t named;
};

static uint32_t roll(struct run *run, size_t sides)
{
    return dice_roll(&run->dice, sides);
}

static const char *new_name(struct run *run)
{
    snprintf(run->names[run->named], sizeof run->names[0], "x%u_", (unsigned)(run->named % 1000));
    return run->names[run->named++];
}

static void submit_joined(struct run *run, enum restraint restraint)
{
    const char *gang = new_name(run);
    uint32_t size = 1 + roll(run, 3);
    for (uint32_t i = 0; i < size; i++)
        yard_submit(run->yard, (struct yard_order){.name = new_name(run),
                                                   .restraint = restraint,
                                                   .roles = {{"w", 1, 1 + roll(run, 3)}},
                                                   .gang = gang,
                                                   .size = size});
}

static void submit_anything(struct run *run)
{
    struct yard_order order = {.name = new_name(run),
                               .roles = {{"a", 1 + roll(run, 2), 1 + roll(run, 2)},
                                         {"b", 1, 1 + roll(run, 3), .later = roll(run, 2)}}};
    switch (roll(run, 5)) {
    case 0:
        submit_joined(run, RESTRAINT_BARE);
        return;
    case 1:
        submit_joined(run, RESTRAINT_SUSPEND);
        return;
    case 2:
        order.restraint = RESTRAINT_GATES;
        order.replicas = 1 + roll(run, 2);
        break;
    default:
        order.is_urgent = run->may_preempt && roll(run, 2);
    }
    yard_submit(run->yard, order);
}

static void end_work(struct yard *yard, struct yard_pod *pod)
{
    if (pod->object->order.restraint == RESTRAINT_BARE)
        yard_end_pod(pod, POD_SUCCEEDED);
    else if (pod->object->order.restraint == RESTRAINT_GATES)
        yard_delete(yard, pod->object);
    else
        yard_finish(yard, pod->object, OUTCOME_SUCCEEDED);
}

/* A bare pod's owner replaces it at once. */
static void lose_pod(struct run *run, struct yard_pod *pod)
{
    struct yard_order again = pod->object->order;
    yard_delete_pod(pod);
    again.name = new_name(run);
    if (again.restraint == RESTRAINT_BARE)
        yard_submit(run->yard, again);
}

static void act(struct run *run)
{
    struct yard *yard = run->yard;
    struct yard_pod *pod = yard->pods.count ? yard->pods.items[roll(run, yard->pods.count)] : NULL;
    bool runs = pod && yard_pod_is_active(pod) && pod->progress == POD_STARTED;
    uint32_t choice = roll(run, 10);
    if (choice < 3)
        submit_anything(run);
    else if (choice < 6 && runs)
        end_work(yard, pod);
    else if (choice < 8 && runs)
        lose_pod(run, pod);
    else if (choice == 8)
        yard_crash(yard, run->may_lose_database && roll(run, 2));
    else if (choice == 9 && run->may_lose_database)
        yard_stand_by(yard);
    for (uint32_t rounds = roll(run, 6); rounds; rounds--)
        yard_round(yard);
    yard->now += roll(run, 3) * SECOND / 2;
}

/* Ends whatever runs until nothing does. Only a gang that has lost members may be left: by
 * eviction, or because only the database knew that its last pod replaces another. */
static void drain(struct yard *yard, bool members_may_be_lost)
{
    for (bool any = true; any;) {
        yard_wait(yard, MINUTE);
        any = false;
        ARRAY_EACH (pod, &yard->pods) {
            bool runs = yard_pod_is_active(*pod) && (*pod)->node;
            if (runs)
                end_work(yard, *pod);
            any |= runs;
        }
    }
    struct queue_report report =
        engine_report(yard->engine, "team", &(struct report_limits){999, 999, 999});
    ARRAY_EACH (gang, &report.gangs) {
        if (!members_may_be_lost || gang->standing.reason != REASON_MISSING_MEMBERS)
            yard_fail(yard, "%s is left over: %s", gang->name, gang->standing.message);
    }
    queue_report_free(&report);
    if (engine_gpu_summary(yard->engine).in_use)
        yard_fail(yard, "GPUs are counted as in use in an empty cluster");
}

static void play_runs(bool may_preempt)
{
    uint64_t first = setting("MUSTER_SEED", 1);
    uint32_t evictions = 0;
    for (uint64_t seed = first; seed < first + setting("MUSTER_RUNS", 150); seed++) {
        struct run run = {yard_create(3, 4, seed % 4 ? HANDOFF_NOMINATE : HANDOFF_PIN), seed,
                          .may_preempt = may_preempt, .may_lose_database = seed % 3 == 0};
        text_printf(&run.yard->trace, "MUSTER_SEED=%llu\n", (unsigned long long)seed);
        for (int i = 0; i < ACTIONS; i++)
            act(&run);
        drain(run.yard, may_preempt || run.may_lose_database);
        if (!may_preempt && run.yard->evictions)
            yard_fail(run.yard, "pods were evicted, though nothing could preempt them");
        evictions += run.yard->evictions;
        yard_destroy(run.yard);
    }
    assert_true(evictions || !may_preempt || getenv("MUSTER_SEED"));
}

TEST(everything_runs_and_no_restart_evicts_a_pod)
{
    play_runs(false);
}

TEST(everything_that_survives_preemption_runs)
{
    play_runs(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everything_runs_and_no_restart_evicts_a_pod),
        cmocka_unit_test(everything_that_survives_preemption_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
