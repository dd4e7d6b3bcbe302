/* Bare pods, and gangs that are joined from several pods or workloads. */
#include "queue/config_events.h"
#include "tests/scenarios/yard/stories.h"
#include "tests/unit/shorthand.h"

static const char *const names[] = {"p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8"};

/* Pods of 2 GPUs, in the gang "g". */
static void submit_members(struct yard *yard, size_t first, size_t count, uint32_t size)
{
    for (size_t i = first; i < first + count; i++)
        yard_submit_pod(yard, names[i], 2, "g", size);
}

static void end_members(struct yard *yard, size_t first, size_t count, enum pod_progress how)
{
    for (size_t i = first; i < first + count; i++)
        yard_end_pod(yard_pod_named(yard, names[i]), how);
}

static struct yard_object *submit_job_member(struct yard *yard, const char *name, uint32_t pods,
                                             uint32_t size)
{
    return yard_submit(
        yard,
        (struct yard_order){.name = name, .roles = {{"w", pods, 2}}, .gang = "g", .size = size});
}

/* With the database, without it, and as a standby. */
static void expect_of_each_successor(struct yard *yard, const char *prefix, uint32_t pods,
                                     uint32_t bound)
{
    story_expect_pods(yard, prefix, pods, bound);
    uint32_t admissions = yard->admissions;
    for (int way = 0; way < 3; way++) {
        if (way < 2)
            yard_crash(yard, way == 1);
        else
            yard_stand_by(yard);
        yard_wait(yard, HOUR);
        yard_expect(yard, "g", "Running", NULL);
        story_expect_pods(yard, prefix, pods, bound);
    }
    assert_int_equal(yard->admissions, admissions);
}

static void a_lone_pod_waits_gated_for_its_turn(struct yard *yard)
{
    struct yard_object *first = story_job(yard, "first", 1, 4, false);
    struct yard_pod *pod = yard_submit_pod(yard, "p", 4, NULL, 0);
    yard_expect(yard, "p", "Waiting/Nodes", NULL);
    assert_true(pod->gated);
    yard_finish(yard, first, OUTCOME_SUCCEEDED);
    yard_expect(yard, "p", "Running", NULL);
    assert_true(pod->admitted);
    yard_end_pod(pod, POD_SUCCEEDED);
    yard_expect(yard, "p", "gone", NULL);
}

static void an_incomplete_gang_neither_reserves_nor_blocks(struct yard *yard)
{
    submit_members(yard, 0, 3, 4);
    yard_expect(yard, "g", "Held/MissingMembers", "3 of 4");
    struct yard_object *other = story_job(yard, "other", 2, 4, false);
    yard_expect(yard, "other", "Running", NULL);
    story_job(yard, "last", 1, 4, false);
    submit_members(yard, 3, 1, 4);
    yard_expect(yard, "last", "Waiting/Behind", "behind g");
    story_expect_pods(yard, "p", 4, 0);
    yard_finish(yard, other, OUTCOME_SUCCEEDED);
    yard_expect(yard, "g", "Running", NULL);
    end_members(yard, 0, 4, POD_SUCCEEDED);
    yard_expect(yard, "last", "Running", NULL);
}

static void a_surplus_pod_stays_gated_and_begins_the_next_gang(struct yard *yard)
{
    submit_members(yard, 0, 3, 2);
    yard_expect(yard, "g", "Running", "1 more beyond the gang's size of 2 waits");
    story_expect_pods(yard, "p", 3, 2);
    end_members(yard, 0, 2, POD_SUCCEEDED);
    yard_expect(yard, "g", "Held/MissingMembers", "1 of 2");
    submit_members(yard, 3, 1, 2);
    story_expect_pods(yard, "p", 2, 2);
}

static void members_that_disagree_on_the_size_are_named(struct yard *yard)
{
    submit_members(yard, 0, 1, 2);
    submit_members(yard, 1, 1, 3);
    yard_expect(yard, "g", "Blocked/Invalid", "p0 says 2, and p1 says 3");
    yard_delete_pod(yard_pod_named(yard, "p1"));
    submit_members(yard, 2, 1, 2);
    yard_expect(yard, "g", "Running", NULL);
}

static void gangs_that_use_up_a_quota_in_part_say_so(struct yard *yard)
{
    yard->quota_gpus = 4;
    yard_crash(yard, true);
    submit_members(yard, 0, 1, 2);
    yard_submit_pod(yard, "q0", 2, "h", 2);
    yard_expect(yard, "g", "Held/MissingMembers", "ResourceQuota gpus has 0 of 4 left");
    yard_delete_pod(yard_pod_named(yard, "q0"));
    submit_members(yard, 1, 1, 2);
    yard_expect(yard, "g", "Running", NULL);
}

static void a_replacement_waits_for_its_slot_and_runs_alone(struct yard *yard)
{
    submit_members(yard, 0, 4, 4);
    story_job(yard, "next", 1, 2, false);
    yard_settle(yard);
    struct yard_pod *old = yard_pod_named(yard, "p1");
    old->lingers = true;
    yard_delete_pod(old);
    submit_members(yard, 4, 1, 4);
    yard_wait(yard, MINUTE);
    assert_true(yard_pod_named(yard, "p4")->gated);
    old->lingers = false;
    story_expect_pods(yard, "p", 4, 4);
    yard_expect(yard, "g", "Running", NULL);
    yard_expect(yard, "next", "Waiting", NULL);
    assert_int_equal(yard->evictions, 0);
}

static void a_member_that_is_never_replaced_is_given_up(struct yard *yard)
{
    submit_members(yard, 0, 2, 2);
    story_job(yard, "next", 1, 2, false);
    yard_settle(yard);
    end_members(yard, 0, 1, POD_FAILED);
    yard_wait(yard, 5 * MINUTE);
    yard_expect(yard, "next", "Waiting", NULL);
    yard_wait(yard, HOUR);
    yard_expect(yard, "next", "Running", NULL);
    story_expect_pods(yard, "p", 1, 1);
    end_members(yard, 1, 1, POD_SUCCEEDED);
    yard_expect(yard, "g", "gone", NULL);
    assert_int_equal(yard->history.items[0].outcome, OUTCOME_FAILED);
}

static void after_an_eviction_a_whole_new_set_is_awaited(struct yard *yard)
{
    submit_members(yard, 0, 4, 4);
    yard_settle(yard);
    struct yard_object *urgent = story_job(yard, "urgent", 1, 4, true);
    yard_expect(yard, "urgent", "Running", NULL);
    assert_int_equal(yard->evictions, 4);
    submit_members(yard, 4, 3, 4);
    yard_finish(yard, urgent, OUTCOME_SUCCEEDED);
    yard_expect(yard, "g", "Held/MissingMembers", "3 of 4");
    submit_members(yard, 7, 1, 4);
    story_expect_pods(yard, "p", 4, 4);
}

static void a_name_is_used_again_beside_its_finished_pods(struct yard *yard)
{
    submit_members(yard, 0, 2, 2);
    yard_settle(yard);
    end_members(yard, 0, 1, POD_SUCCEEDED);
    yard_expect(yard, "g", "Running", NULL);
    end_members(yard, 1, 1, POD_SUCCEEDED);
    yard_expect(yard, "g", "gone", NULL);
    submit_members(yard, 2, 1, 2);
    yard_expect(yard, "g", "Held/MissingMembers", "1 of 2");
    submit_members(yard, 3, 1, 2);
    story_expect_pods(yard, "p", 2, 2);
}

static void members_of_different_shapes_all_get_nodes(struct yard *yard)
{
    yard_submit_pod(yard, "p0", 1, "g", 4);
    yard_submit_pod(yard, "p1", 3, "g", 4);
    yard_submit_pod(yard, "p2", 1, "g", 4);
    yard_submit_pod(yard, "p3", 3, "g", 4);
    story_expect_pods(yard, "p", 4, 4);
    yard_delete_pod(yard_pod_named(yard, "p1"));
    yard_settle(yard);
    yard_submit_pod(yard, "p4", 3, "g", 4);
    yard_wait(yard, HOUR);
    story_expect_pods(yard, "p", 4, 4);
}

static void a_bare_pod_that_loses_its_node_is_placed_again(struct yard *yard)
{
    yard->scheduler_is_paused = true;
    submit_members(yard, 0, 2, 2);
    yard_expect(yard, "g", "Starting/Binding", NULL);
    struct yard_pod *intruder = yard_intrude(yard, 1, 2);
    yard->scheduler_is_paused = false;
    yard_wait(yard, 10 * MINUTE);
    story_expect_pods(yard, "p", 2, 1);
    yard_delete_pod(intruder);
    yard_expect(yard, "g", "Running", NULL);
}

static void half_a_gang_of_bare_pods_does_not_stay_for_ever(struct yard *yard)
{
    yard->scheduler_is_paused = true;
    submit_members(yard, 0, 2, 2);
    yard_settle(yard);
    yard_intrude(yard, 1, 2);
    yard->scheduler_is_paused = false;
    yard_wait(yard, 16 * MINUTE);
    story_expect_pods(yard, "p", 0, 0);
}

static void a_pod_that_is_bound_nowhere_is_never_evicted(struct yard *yard)
{
    yard->scheduler_is_paused = true;
    yard_submit_pod(yard, "p", 4, NULL, 0);
    yard_settle(yard);
    struct yard_pod *intruder = yard_intrude(yard, 1, 2);
    yard->scheduler_is_paused = false;
    yard_wait(yard, DAY);
    yard_delete_pod(intruder);
    yard_expect(yard, "p", "Running", NULL);
}

static void a_gate_that_comes_off_late_leaves_no_pod_loose(struct yard *yard)
{
    submit_members(yard, 0, 2, 2);
    while (!yard->on_the_way.count || yard->on_the_way.items[0].kind != WRITE_UNGATE)
        assert_true(yard_round(yard));
    yard->writes_are_paused = true;
    story_job(yard, "urgent", 1, 4, true);
    yard_settle(yard);
    yard->writes_are_paused = false;
    yard_expect(yard, "urgent", "Running", NULL);
    story_expect_pods(yard, "p", 0, 0);
}

static void pods_beyond_a_pod_groups_minimum_follow(struct yard *yard)
{
    submit_members(yard, 0, 1, 0);
    yard_expect(yard, "g", "Held/MissingMembers", "size is not known");
    yard->pod_group = 2;
    engine_put_pod_group(yard->engine, "team", "g", 2);
    yard_expect(yard, "g", "Held/MissingMembers", "1 of 2");
    submit_members(yard, 1, 2, 0);
    story_expect_pods(yard, "p", 3, 2);
    yard_submit_pod(yard, "p3", 1, "g", 0);
    end_members(yard, 0, 1, POD_SUCCEEDED);
    story_expect_pods(yard, "p", 3, 2);
    end_members(yard, 1, 1, POD_SUCCEEDED);
    story_expect_pods(yard, "p", 2, 2);
}

static void jobs_start_stop_and_start_again_together(struct yard *yard)
{
    struct yard_object *a = submit_job_member(yard, "ja", 1, 4);
    yard_expect(yard, "g", "Held/MissingMembers", "1 of 4");
    struct yard_object *b = submit_job_member(yard, "jb", 3, 4);
    story_expect_pods(yard, "j", 4, 4);
    struct yard_object *urgent = story_job(yard, "urgent", 1, 2, true);
    yard_expect(yard, "g", "Waiting", NULL);
    assert_true(a->suspended && b->suspended);
    yard_finish(yard, urgent, OUTCOME_SUCCEEDED);
    story_expect_pods(yard, "j", 4, 4);
    yard_finish(yard, a, OUTCOME_SUCCEEDED);
    yard_finish(yard, b, OUTCOME_SUCCEEDED);
    yard_expect(yard, "g", "gone", NULL);
    assert_int_equal(yard->evictions, 0);
}

static void a_job_that_is_done_still_counts_after_a_preemption(struct yard *yard)
{
    struct yard_object *a = submit_job_member(yard, "ja", 2, 4);
    submit_job_member(yard, "jb", 2, 4);
    yard_settle(yard);
    yard_finish(yard, a, OUTCOME_SUCCEEDED);
    story_job(yard, "beside", 2, 2, false);
    yard_expect(yard, "beside", "Running", NULL);
    struct yard_object *urgent = story_job(yard, "urgent", 2, 4, true);
    yard_expect(yard, "g", "Waiting", NULL);
    yard_finish(yard, urgent, OUTCOME_SUCCEEDED);
    story_expect_pods(yard, "j", 2, 2);
}

static void a_resubmitted_job_stays_out_under_a_successor(struct yard *yard)
{
    submit_job_member(yard, "ja", 2, 4);
    struct yard_object *b = submit_job_member(yard, "jb", 2, 4);
    yard_settle(yard);
    yard_finish(yard, b, OUTCOME_FAILED);
    yard_settle(yard);
    yard_delete(yard, b);
    struct yard_object *again = submit_job_member(yard, "jc", 2, 4);
    expect_of_each_successor(yard, "j", 2, 2);
    assert_true(again->suspended);
}

static void a_surplus_job_takes_no_failed_ones_place_under_a_successor(struct yard *yard)
{
    submit_job_member(yard, "ja", 2, 4);
    struct yard_object *b = submit_job_member(yard, "jb", 2, 4);
    submit_job_member(yard, "jc", 2, 4);
    yard_settle(yard);
    yard_finish(yard, b, OUTCOME_FAILED);
    expect_of_each_successor(yard, "j", 2, 2);
}

static void a_resubmitted_job_costs_no_bare_pod_under_a_successor(struct yard *yard)
{
    submit_members(yard, 0, 1, 2);
    struct yard_object *job = submit_job_member(yard, "ja", 1, 2);
    yard_settle(yard);
    yard_delete(yard, job);
    yard_settle(yard);
    submit_job_member(yard, "jb", 1, 2);
    expect_of_each_successor(yard, "p", 1, 1);
    assert_int_equal(yard->evictions, 0);
}

static void a_successor_grants_a_member_no_growth(struct yard *yard)
{
    submit_job_member(yard, "ja", 1, 3);
    struct yard_object *b = submit_job_member(yard, "jb", 2, 3);
    yard_settle(yard);
    b->order.roles[0].pods = 3;
    yard_edited(b);
    expect_of_each_successor(yard, "j", 4, 3);
    yard_delete_pod(yard_pod_named(yard, "jb-w0"));
    yard_crash(yard, true);
    story_expect_pods(yard, "j", 4, 3);
}

/* The engine hears of none of it before the restart. */
static void reuse_the_name_unseen(struct yard *yard, enum outcome of_second)
{
    struct yard_object *a = submit_job_member(yard, "ja", 2, 4);
    struct yard_object *b = submit_job_member(yard, "jb", 2, 4);
    yard_expect(yard, "g", "Running", NULL);
    yard_finish(yard, a, OUTCOME_SUCCEEDED);
    if (of_second == OUTCOME_DELETED)
        yard_delete(yard, b);
    else
        yard_finish(yard, b, of_second);
    struct yard_object *next = submit_job_member(yard, "ka", 2, 4);
    submit_job_member(yard, "kb", 2, 4);
    yard_crash(yard, false);
    story_expect_pods(yard, "k", 4, 4);
    assert_int_equal(yard->history.count, 1);
    assert_int_equal(yard->history.items[0].outcome, of_second);
    assert_int_equal(yard->records.items[0].progress.setback, SETBACK_NONE);
    assert_int_equal(yard->records.items[0].progress.submitted, next->submitted);
}

static void jobs_take_the_name_of_a_gang_that_succeeded_unseen(struct yard *yard)
{
    reuse_the_name_unseen(yard, OUTCOME_SUCCEEDED);
}

static void jobs_take_the_name_of_a_gang_that_failed_unseen(struct yard *yard)
{
    reuse_the_name_unseen(yard, OUTCOME_FAILED);
}

static void jobs_take_the_name_of_a_gang_that_was_deleted_unseen(struct yard *yard)
{
    reuse_the_name_unseen(yard, OUTCOME_DELETED);
}

static void suspending_one_member_holds_them_all(struct yard *yard)
{
    struct yard_object *a = submit_job_member(yard, "ja", 1, 2);
    submit_job_member(yard, "jb", 1, 2);
    yard_settle(yard);
    a->suspended = true;
    yard_edited(a);
    yard_expect(yard, "g", "Held/Suspended", NULL);
    story_expect_pods(yard, "j", 0, 0);
    a->state = GANG_WAITING;
    yard_edited(a);
    story_expect_pods(yard, "j", 2, 2);
}

static void pods_and_jobs_may_share_a_gang(struct yard *yard)
{
    submit_members(yard, 0, 1, 3);
    struct yard_object *job = submit_job_member(yard, "j", 2, 3);
    yard_expect(yard, "g", "Running", NULL);
    story_job(yard, "urgent", 2, 4, true);
    yard_expect(yard, "g", "Held/MissingMembers", "2 of 3");
    assert_true(job->suspended);
    assert_int_equal(yard->evictions, 1);
}

static void a_joined_gang_can_be_a_predecessor(struct yard *yard)
{
    submit_members(yard, 0, 2, 2);
    yard_submit(yard, (struct yard_order){.name = "report",
                                          .restraint = RESTRAINT_BARE,
                                          .roles = {{"pod", 1, 1}},
                                          .after = "g"});
    yard_settle(yard);
    end_members(yard, 0, 1, POD_SUCCEEDED);
    yard_expect(yard, "report", "Held/Dependency", "after g");
    end_members(yard, 1, 1, POD_SUCCEEDED);
    yard_expect(yard, "report", "Running", NULL);
}

static void allow_new_nodes(struct yard *yard)
{
    struct queue_config config = {0};
    struct node_group *group = ARRAY_ADD(&config.node_groups);
    *group = (struct node_group){.name = xstrdup("new"), .max_nodes = 2, .timeout = HOUR};
    labels_set(&group->selector, "pool", "new");
    group->pattern =
        (struct node_info){.labels = labels_copy(&group->selector),
                           .allocatable = shorthand_resources("nvidia.com/gpu=4 pods=9"),
                           .ready = true};
    engine_put_config(yard->engine, &config);
    yard->releases_on_quota = true;
}

static void bare_pods_wait_on_for_a_node_that_is_to_come(struct yard *yard)
{
    allow_new_nodes(yard);
    yard_submit_pod(yard, "p0", 4, "g", 2);
    yard_submit_pod(yard, "p1", 4, "g", 2);
    yard_wait(yard, 2 * HOUR);
    story_expect_pods(yard, "p", 2, 1);
    assert_int_equal(yard->evictions, 0);
}

int main(void)
{
    static const struct story stories[] = {
        STORY(a_lone_pod_waits_gated_for_its_turn, 1, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(an_incomplete_gang_neither_reserves_nor_blocks, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_surplus_pod_stays_gated_and_begins_the_next_gang, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(members_that_disagree_on_the_size_are_named, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(gangs_that_use_up_a_quota_in_part_say_so, 2),
        STORY(a_replacement_waits_for_its_slot_and_runs_alone, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_member_that_is_never_replaced_is_given_up, 1, CRASHES_WITH_DATABASE),
        STORY(after_an_eviction_a_whole_new_set_is_awaited, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_name_is_used_again_beside_its_finished_pods, 1, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(members_of_different_shapes_all_get_nodes, 2, CRASHES_ALSO_WITHOUT_DATABASE,
              HANDOFF_PIN),
        STORY(a_bare_pod_that_loses_its_node_is_placed_again, 1, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(half_a_gang_of_bare_pods_does_not_stay_for_ever, 1, CRASHES_WITH_DATABASE),
        STORY(bare_pods_wait_on_for_a_node_that_is_to_come, 1),
        STORY(a_pod_that_is_bound_nowhere_is_never_evicted, 1),
        STORY(a_gate_that_comes_off_late_leaves_no_pod_loose, 1),
        STORY(pods_beyond_a_pod_groups_minimum_follow, 1, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(jobs_start_stop_and_start_again_together, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_job_that_is_done_still_counts_after_a_preemption, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_resubmitted_job_stays_out_under_a_successor, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_surplus_job_takes_no_failed_ones_place_under_a_successor, 2,
              CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_resubmitted_job_costs_no_bare_pod_under_a_successor, 2),
        STORY(a_successor_grants_a_member_no_growth, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(jobs_take_the_name_of_a_gang_that_succeeded_unseen, 2),
        STORY(jobs_take_the_name_of_a_gang_that_failed_unseen, 2),
        STORY(jobs_take_the_name_of_a_gang_that_was_deleted_unseen, 2),
        STORY(suspending_one_member_holds_them_all, 1, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(pods_and_jobs_may_share_a_gang, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_joined_gang_can_be_a_predecessor, 2, CRASHES_ALSO_WITHOUT_DATABASE),
    };
    return stories_run(stories, COUNT_OF(stories));
}
