/* Roles that are created in stages, members that may follow, and workloads of several gangs. */
#include "tests/scenarios/yard/stories.h"

/* Two workers of 2 GPUs, and then a launcher of 2. */
static struct yard_object *submit_staged(struct yard *yard)
{
    return yard_submit(
        yard, (struct yard_order){.name = "s",
                                  .roles = {{"worker", 2, 2}, {"launcher", 1, 2, .later = true}},
                                  .runtime = HOUR});
}

/* Each replica is a leader of 2 GPUs, and then a worker of 2. */
static struct yard_object *submit_replicated(struct yard *yard, uint32_t replicas)
{
    return yard_submit(
        yard, (struct yard_order){.name = "r",
                                  .restraint = RESTRAINT_GATES,
                                  .roles = {{"leader", 1, 2}, {"worker", 1, 2, .later = true}},
                                  .replicas = replicas});
}

static void a_later_role_is_booked_from_the_start(struct yard *yard)
{
    struct yard_object *first = story_job(yard, "first", 1, 4, false);
    submit_staged(yard);
    yard_expect(yard, "s", "Waiting/Nodes", NULL);
    yard->later_roles_are_paused = true;
    yard_finish(yard, first, OUTCOME_SUCCEEDED);
    story_job(yard, "next", 1, 4, false);
    yard_wait(yard, HOUR);
    yard_expect(yard, "s", "Starting/CreatingPods", "2 of 3 pods exist; room is kept");
    yard_expect(yard, "next", "Waiting", NULL);
    yard->later_roles_are_paused = false;
    yard_expect(yard, "s", "Running", NULL);
    story_expect_pods(yard, "s-", 3, 3);
}

static void a_staged_gang_is_preempted_and_starts_again(struct yard *yard)
{
    submit_staged(yard);
    yard_settle(yard);
    struct yard_object *urgent = story_job(yard, "urgent", 2, 4, true);
    story_expect_pods(yard, "s-", 0, 0);
    yard_finish(yard, urgent, OUTCOME_SUCCEEDED);
    story_expect_pods(yard, "s-", 3, 3);
}

static void an_intruder_on_a_later_slot_does_not_stop_the_others(struct yard *yard)
{
    yard->later_roles_are_paused = true;
    submit_staged(yard);
    yard_settle(yard);
    int taken = yard_pod_named(yard, "s-worker0")->node;
    assert_int_equal(yard_pod_named(yard, "s-worker1")->node, taken);
    struct yard_pod *intruder = yard_intrude(yard, 3 - taken, 4);
    story_job(yard, "next", 1, 4, false);
    yard_wait(yard, HOUR);
    story_expect_pods(yard, "s-", 2, 2);
    yard_delete_pod(intruder);
    yard_expect(yard, "next", "Waiting", NULL);
    yard->later_roles_are_paused = false;
    story_expect_pods(yard, "s-", 3, 3);
}

static void the_run_time_counts_from_the_first_stage(struct yard *yard)
{
    yard->later_roles_are_paused = true;
    submit_staged(yard);
    yard_wait(yard, 50 * MINUTE);
    story_job(yard, "big", 2, 4, false);
    yard_submit(
        yard, (struct yard_order){.name = "long", .roles = {{"w", 1, 2}}, .runtime = 30 * MINUTE});
    yard_expect(yard, "long", "Waiting", NULL);
    yard_submit(
        yard, (struct yard_order){.name = "short", .roles = {{"w", 1, 2}}, .runtime = 5 * MINUTE});
    yard_expect(yard, "short", "Running", NULL);
}

static void a_gang_whose_roles_all_come_later_starts(struct yard *yard)
{
    yard_submit(
        yard, (struct yard_order){
                  .name = "s", .roles = {{"a", 1, 2, .later = true}, {"b", 1, 2, .later = true}}});
    yard_expect(yard, "s", "Running", NULL);
}

static void a_role_that_goes_last_keeps_its_room_until_the_others_are_ready(struct yard *yard)
{
    yard->pods_are_unready = true;
    yard_submit(yard,
                (struct yard_order){.name = "s",
                                    .roles = {{"worker", 2, 2}, {"launcher", 1, 2, .last = true}}});
    story_job(yard, "next", 1, 4, false);
    yard_wait(yard, HOUR);
    story_expect_pods(yard, "s-", 3, 2);
    yard_expect(yard, "s", "Starting", "gated until the others are ready");
    yard_expect(yard, "next", "Waiting", NULL);
    yard->pods_are_unready = false;
    ARRAY_EACH (pod, &yard->pods)
        (*pod)->is_news = true;
    story_expect_pods(yard, "s-", 3, 3);
    yard_expect(yard, "s", "Running", NULL);
}

static void a_gang_that_reruns_what_it_was_admitted_without_queues_again(struct yard *yard)
{
    struct yard_object *staged = yard_submit(
        yard, (struct yard_order){.name = "s",
                                  .roles = {{"setup", 1, 4, .done = 1}, {"worker", 2, 2}},
                                  .reruns = true});
    struct yard_object *beside = story_job(yard, "beside", 1, 4, false);
    yard_expect(yard, "beside", "Running", NULL);
    staged->order.roles[0].done = 0;
    staged->is_news = true;
    yard_expect(yard, "s", "Waiting", NULL);
    story_expect_pods(yard, "s-", 0, 0);
    yard_finish(yard, beside, OUTCOME_SUCCEEDED);
    story_expect_pods(yard, "s-", 3, 3);
}

static void pods_are_evicted_while_their_operator_ignores_suspension(struct yard *yard)
{
    struct yard_object *deaf = story_job(yard, "s", 2, 2, false);
    yard_settle(yard);
    deaf->is_deaf = deaf->is_news = true;
    struct yard_object *urgent = story_job(yard, "urgent", 1, 4, true);
    yard_expect(yard, "urgent", "Running", NULL);
    yard_expect(yard, "s", "Waiting", NULL);
    story_expect_pods(yard, "s-", 2, 0);
    yard_finish(yard, urgent, OUTCOME_SUCCEEDED);
    story_expect_pods(yard, "s-", 2, 2);
}

static void spare_members_follow_as_they_appear_and_room_frees(struct yard *yard)
{
    struct yard_object *beside = story_job(yard, "beside", 1, 4, false);
    struct yard_object *scaled = yard_submit(
        yard, (struct yard_order){.name = "s",
                                  .roles = {{"head", 1, 2}, {"worker", 0, 2, .spare = 100}}});
    yard_expect(yard, "s", "Running", NULL);
    scaled->order.roles[1].wanted = 3;
    yard_expect(yard, "s", "Running/Growing", "2 more");
    yard_finish(yard, beside, OUTCOME_SUCCEEDED);
    story_expect_pods(yard, "s-", 4, 4);
    scaled->order.roles[1].wanted = 0;
    for (const char *const *name =
             (const char *const[]){"s-worker0", "s-worker1", "s-worker2", NULL};
         *name; name++)
        yard_delete_pod(yard_pod_named(yard, *name));
    story_job(yard, "next", 3, 2, false);
    yard_wait(yard, HOUR);
    yard_expect(yard, "next", "Running", NULL);
    story_expect_pods(yard, "s-", 1, 1);
}

static void each_replica_is_a_gang_of_its_own(struct yard *yard)
{
    struct yard_object *set = submit_replicated(yard, 3);
    yard_expect(yard, "r-1", "Running", NULL);
    yard_expect(yard, "r-2", "Waiting/Nodes", NULL);
    story_expect_pods(yard, "r-2", 1, 0);
    set->order.replicas = 1;
    yard_edited(set);
    yard_expect(yard, "r-1", "gone", NULL);
    set->order.replicas = 2;
    yard_edited(set);
    story_expect_pods(yard, "r-", 4, 4);
    yard_delete(yard, set);
    yard_expect(yard, "r-0", "gone", NULL);
    assert_int_equal(yard->evictions, 0);
}

static void a_replica_is_evicted_whole_and_starts_again(struct yard *yard)
{
    submit_replicated(yard, 2);
    yard_settle(yard);
    struct yard_object *urgent = story_job(yard, "urgent", 1, 2, true);
    yard_expect(yard, "r-1", "Waiting", NULL);
    story_expect_pods(yard, "r-0", 2, 2);
    story_expect_pods(yard, "r-1", 1, 0);
    yard_finish(yard, urgent, OUTCOME_SUCCEEDED);
    story_expect_pods(yard, "r-", 4, 4);
    assert_int_equal(yard->evictions, 2);
}

static void a_replica_is_not_evicted_for_quota_that_it_would_keep(struct yard *yard)
{
    yard->quota_gpus = 4;
    yard_crash(yard, true);
    yard_submit(yard, (struct yard_order){.name = "r",
                                          .restraint = RESTRAINT_GATES,
                                          .roles = {{"w", 2, 2}},
                                          .replicas = 1});
    yard_expect(yard, "r-0", "Running", NULL);
    story_job(yard, "urgent", 1, 4, true);
    yard_expect(yard, "urgent", "Waiting/Quota", NULL);
    assert_int_equal(yard->evictions, 0);
}

static void a_replica_that_is_rolled_to_larger_pods_queues_again(struct yard *yard)
{
    struct yard_object *set = submit_replicated(yard, 1);
    story_job(yard, "beside", 1, 4, false);
    yard_settle(yard);
    set->order.roles[0].gpus = 4;
    yard_edited(set);
    story_expect_pods(yard, "r-", 2, 2);
    yard_delete_pod(yard_pod_named(yard, "r-0-leader0"));
    yard_expect(yard, "r-0", "Waiting/Nodes", NULL);
    story_expect_pods(yard, "r-", 1, 0);
}

static void replicas_share_their_parents_dependency(struct yard *yard)
{
    struct yard_object *first = story_job(yard, "first", 1, 1, false);
    struct yard_object *set = submit_replicated(yard, 3);
    set->order.after = "first";
    yard_expect(yard, "r-1", "Held/Dependency", NULL);
    yard_finish(yard, first, OUTCOME_SUCCEEDED);
    yard_settle(yard);
    yard_delete(yard, first);
    yard_expect(yard, "r-2", "Waiting", NULL);
    assert_string_equal(set->met, "first");
}

int main(void)
{
    static const struct story stories[] = {
        STORY(a_later_role_is_booked_from_the_start, 2, CRASHES_WITH_DATABASE),
        STORY(a_staged_gang_is_preempted_and_starts_again, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(an_intruder_on_a_later_slot_does_not_stop_the_others, 2,
              CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(the_run_time_counts_from_the_first_stage, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_gang_whose_roles_all_come_later_starts, 1, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_role_that_goes_last_keeps_its_room_until_the_others_are_ready, 2,
              CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_gang_that_reruns_what_it_was_admitted_without_queues_again, 2,
              CRASHES_WITH_DATABASE),
        STORY(pods_are_evicted_while_their_operator_ignores_suspension, 1,
              CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(spare_members_follow_as_they_appear_and_room_frees, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(each_replica_is_a_gang_of_its_own, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_replica_is_evicted_whole_and_starts_again, 2, CRASHES_ALSO_WITHOUT_DATABASE),
        STORY(a_replica_is_not_evicted_for_quota_that_it_would_keep, 2),
        STORY(a_replica_that_is_rolled_to_larger_pods_queues_again, 2),
        STORY(replicas_share_their_parents_dependency, 2, CRASHES_ALSO_WITHOUT_DATABASE),
    };
    return stories_run(stories, COUNT_OF(stories));
}
