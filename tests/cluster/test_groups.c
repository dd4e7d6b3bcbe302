/* Workloads that belong together: owners and children, gangs, sweeps and dependencies. */
#include "tests/cluster/examples.h"
#include "tests/cluster/gangs.h"

static const char *message_when(const char *name, const char *state, const char *reason)
{
    return field_text(wait_for_state(name, state, reason), "message");
}

/* The message may still change while the state stays, as members arrive. */
static void wait_for_message(const char *name, const char *state, const char *reason,
                             const char *part)
{
    WAIT_UNTIL(strstr(message_when(name, state, reason), part));
}

/* ---- Owners and children ---- */

TEST(a_job_that_a_cron_job_annotates_queues_like_any_other)
{
    json_t *cron = read_example("cronjob.yaml");
    manifest_merge(cron, "{metadata: {annotations: null}, spec: {jobTemplate: {metadata: "
                         "{annotations: {muster.dev/queued: 'true'}}}}}");
    output_of(try_apply_json(cron));
    const char *run = trigger_cron_job("nightly");
    wait_for_state(run, "Blocked", NULL);
    make_node("node", .gpus = 2);
    expect_single_start(run, 2);
    assert_int_equal(count_queued(), 1);
    assert_int_equal(muster_writes("cronjobs", "nightly"), 0);
}

TEST(where_everything_queues_a_jobsets_jobs_and_their_pods_are_left_to_their_owners)
{
    patch_object("Namespace", test_namespace(),
                 "{metadata: {labels: {" NAMESPACE_QUEUE_ALL ": 'true'}}}");
    json_t *set = read_example("jobset.yaml");
    manifest_merge(set, "{metadata: {annotations: null}}");
    manifest_merge(json_array_get(field(set, "spec.replicatedJobs"), 1), "{dependsOn: null}");
    output_of(try_apply_json(set));
    wait_for_state("staged", "Blocked", NULL);
    WAIT_UNTIL(json_array_size(list_objects("Job")) == 3);

    make_node("node", .gpus = 4);
    expect_single_start("staged", 3);
    wait_for_state("staged", "Running", NULL);
    assert_int_equal(count_queued(), 1);
    assert_child_jobs_untouched();
    const json_t *jobs = list_objects("Job");
    const json_t *pods = pods_of("staged");
    for (size_t i = 0; i < 3; i++) {
        /* Created suspended and resumed once, so nobody has fought over the flag. */
        assert_int_equal(field_integer(json_array_get(jobs, i), "metadata.generation", 0), 2);
        assert_null(object_annotation(json_array_get(pods, i), STAMP_SUBMITTED));
    }
}

/* ---- Gangs of bare pods ---- */

static const char *gang_annotations(int size)
{
    return formatted("{muster.dev/gang: ring, muster.dev/gang-size: '%d'}", size);
}

/* Pods "member-FIRST" and so on, of a gang of four. */
static void make_members(int first, int count)
{
    for (int i = first; i < first + count; i++)
        make_pod(formatted("member-%d", i), .gpus = 1, .annotations = gang_annotations(4));
}

TEST(an_incomplete_gang_says_so_and_neither_reserves_nor_blocks)
{
    make_node("node", .gpus = 4);
    make_members(0, 3);
    wait_for_message("ring", "Held", "MissingMembers", "3 of 4");
    make_job("later", .gpus = 4);
    wait_for_pods("later", PODS_RUNNING, 1);
    assert_int_equal(count_pods("ring", PODS_GATED), 3);

    make_members(3, 1);
    wait_for_state("ring", "Waiting", NULL);
    finish_pods("later", 0);
    expect_single_start("ring", 4);
}

TEST(a_surplus_pod_stays_gated_and_is_not_deleted)
{
    make_members(0, 5);
    make_node("node", .gpus = 8);
    wait_for_pods("ring", PODS_RUNNING, 4);
    wait_for_state("ring", "Running", NULL);
    STAYS(count_pods("member-4", PODS_GATED) == 1);
}

TEST(members_that_disagree_on_the_size_are_named_and_do_not_start)
{
    make_node("node", .gpus = 8);
    make_members(0, 3);
    make_pod("dissenter", .gpus = 1, .annotations = gang_annotations(5));
    const char *message = message_when("ring", "Blocked", NULL);
    assert_contains(message, "member-0 says 4");
    assert_contains(message, "dissenter says 5");
    assert_int_equal(count_pods("ring", PODS_GATED), 4);

    delete_object("Pod", "dissenter");
    make_members(3, 1);
    wait_for_pods("ring", PODS_RUNNING, 4);
}

TEST(members_that_differ_only_in_image_and_labels_are_one_gang)
{
    make_node("node", .gpus = 4);
    make_members(0, 3);
    make_pod("odd", .annotations = gang_annotations(4), .overlay = "{metadata: {labels: {a: b}}}",
             .pod_spec = "{containers: [{name: other, image: example.com/other:2, "
                         "resources: {limits: {" GPU ": 1}}}]}");
    expect_single_start("ring", 4);
}

TEST(a_replacement_waits_for_the_slot_of_the_pod_that_is_stopping_and_then_runs_alone)
{
    make_node("node", .gpus = 4);
    make_members(0, 3);
    make_pod("slow", .gpus = 1, .annotations = gang_annotations(4), .stop_after = "never");
    wait_for_pods("ring", PODS_RUNNING, 4);
    make_job("rival", .gpus = 1);

    delete_object("Pod", "slow");
    make_members(3, 1);
    STAYS(count_pods("member-3", PODS_GATED) == 1);
    assert_int_equal(count_queued(), 2);
    patch_object("Pod", "slow", "{metadata: {annotations: {" KUBELET_STOP_AFTER ": 0s}}}");
    wait_for_pods("member-3", PODS_RUNNING, 1);
    wait_for_state("ring", "Running", NULL);
    assert_int_equal(count_pods("ring", PODS_RUNNING), 4);
    assert_int_equal(pod_history("rival").count, 0);
}

TEST(an_evicted_gang_waits_for_a_full_new_set)
{
    make_priority_class("urgent", 100);
    make_node("node", .gpus = 4);
    make_members(0, 4);
    wait_for_pods("ring", PODS_RUNNING, 4);
    make_job("urgent", .gpus = 1, .priority_class = "urgent");
    wait_for_pods("urgent", PODS_RUNNING, 1);
    wait_for_pods("ring", PODS_ALL, 0);
    finish_pods("urgent", 0);

    make_members(4, 3);
    wait_for_message("ring", "Held", "MissingMembers", "3 of 4");
    assert_int_equal(count_pods("ring", PODS_GATED), 3);
    make_members(7, 1);
    expect_whole_start("ring", 4);
}

/* ---- Sweeps ---- */

TEST(a_group_runs_no_more_than_its_limit_and_blocks_nobody)
{
    make_node("node", .gpus = 8);
    apply_example("sweep.yaml");
    wait_for_pods("trial-0", PODS_RUNNING, 1);
    wait_for_pods("trial-1", PODS_RUNNING, 1);
    WAIT_UNTIL(text_equal(status_text("trial-2", "reason"), "GroupLimit"));
    restart_without_database();
    make_job("other", .gpus = 6);
    wait_for_pods("other", PODS_RUNNING, 1);
    finish_pods("other", 0);
    WAIT_UNTIL(job_has_condition("other", "Complete"));
    assert_int_equal(pod_history("trial-2").count, 0);

    finish_pods("trial-1", 0);
    wait_for_pods("trial-2", PODS_RUNNING, 1);
}

TEST(an_indexed_job_that_needs_one_member_works_through_its_tasks_as_room_allows)
{
    make_node("node", .gpus = 2);
    make_job("tasks", .members = 5, .gpus = 1, .annotations = "{muster.dev/min-members: '1'}");
    for (size_t done = 0; done < 5; done += 2) {
        wait_for_pods("tasks", PODS_SUCCEEDED, done);
        wait_for_pods("tasks", PODS_RUNNING, MIN_OF(2, 5 - done));
        assert_int_equal(count_pods("tasks", PODS_UNSCHEDULABLE), 0);
        finish_pods("tasks", 0);
    }
    WAIT_UNTIL(job_has_condition("tasks", "Complete"));
    assert_int_equal(pod_history("tasks").count, 5);
}

/* ---- Dependencies ---- */

static void make_dependant(const char *name, const char *after)
{
    make_job(name, .gpus = 1, .annotations = formatted("{muster.dev/after: '%s'}", after));
}

TEST(each_step_of_a_pipeline_waits_for_the_one_before_and_uses_no_quota)
{
    make_node("node", .gpus = 2);
    make_quota("gpus", "{hard: {requests." GPU ": 2}}");
    apply_example("pipeline.yaml");
    wait_for_message("fit", "Held", "Dependency", "prepare");
    make_job("other", .gpus = 2);
    wait_for_pods("other", PODS_RUNNING, 1);
    finish_pods("other", 0);

    wait_for_pods("prepare", PODS_RUNNING, 1);
    assert_int_equal(pod_history("fit").count, 0);
    finish_pods("prepare", 0);
    expect_single_start("fit", 2);
    wait_for_message("evaluate", "Held", "Dependency", "fit");
    finish_pods("fit", 0);
    expect_single_start("evaluate", 1);
}

TEST(a_missing_or_failed_predecessor_and_a_cycle_are_named)
{
    make_node("node", .gpus = 8);
    make_job("broken", .run_for = "0s", .exit_code = "1");
    make_dependant("orphan", "absent");
    make_dependant("let-down", "broken");
    make_dependant("hen", "egg");
    make_dependant("egg", "hen");
    wait_for_message("orphan", "Held", NULL, "absent, which does not exist");
    wait_for_message("let-down", "Held", "DependencyFailed", "broken, which failed");
    wait_for_message("hen", "Held", "DependencyFailed", "hen after egg after hen");

    make_job("absent", .run_for = "0s");
    wait_for_pods("orphan", PODS_RUNNING, 1);
    assert_int_equal(pod_history("let-down").count + pod_history("hen").count, 0);
}

TEST(a_workload_may_wait_for_one_of_another_kind)
{
    make_node("node", .gpus = 8);
    make_dependant("report", "pytorchjob/pytorch-train");
    apply_example("pytorchjob.yaml");
    wait_for_pods("pytorch-train", PODS_RUNNING, 3);
    wait_for_state("report", "Held", "Dependency");
    finish_pods("pytorch-train", 0);
    wait_for_pods("report", PODS_RUNNING, 1);
}

TEST(a_predecessor_that_succeeded_and_was_deleted_counts_after_a_restart_and_a_wipe)
{
    make_job("early", .gpus = 1,
             .annotations = "{muster.dev/after: first, muster.dev/hold: 'true'}");
    make_node("node", .gpus = 8);
    make_job("first", .run_for = "0s");
    WAIT_UNTIL(object_annotation(get_object("Job", "early"), STAMP_MET));
    delete_object("Job", "first");

    /* The database remembers it for a newcomer, and the stamp for one that was already waiting. */
    restart_component(MUSTERD);
    make_dependant("late", "first");
    wait_for_pods("late", PODS_RUNNING, 1);
    restart_without_database();
    patch_object("Job", "early", "{metadata: {annotations: {muster.dev/hold: null}}}");
    wait_for_pods("early", PODS_RUNNING, 1);
}

/* ---- Restarts ---- */

static void expect_undisturbed(const char *name, size_t pods)
{
    wait_for_pods(name, PODS_RUNNING, pods);
    wait_for_state(name, "Running", NULL);
    assert_int_equal(pod_history(name).count, pods);
}

/* The Spark driver is bound and not ready, so only Muster knows of its executors. */
static void restart_amid_gangs(bool wipe)
{
    make_node("node", .gpus = 11);
    apply_example("pod-group.yaml");
    apply_example("job-group.yaml");
    wait_for_pods("ring", PODS_RUNNING, 3);
    wait_for_pods("agent", PODS_RUNNING, 3);
    kill_component(KUBELET);
    apply_example("sparkapplication.yaml");
    wait_for_pods("pi", PODS_BOUND, 1);
    make_job("rival", .gpus = 4);

    if (wipe)
        restart_without_database();
    else
        restart_component(MUSTERD);
    make_job("sign-of-life", .cpu = "1");
    wait_for_pods("sign-of-life", PODS_BOUND, 1);
    restart_component(KUBELET);
    expect_undisturbed("pi", 3);
    expect_undisturbed("ring", 3);
    expect_undisturbed("agent", 3);
    assert_int_equal(pod_history("rival").count, 0);

    finish_pods("agent", 0);
    wait_for_pods("rival", PODS_RUNNING, 1);
}

TEST(joined_gangs_and_a_staged_workload_keep_their_room_through_a_restart)
{
    restart_amid_gangs(false);
}

TEST(joined_gangs_and_a_staged_workload_keep_their_room_through_loss_of_the_database)
{
    restart_amid_gangs(true);
}

/* ---- What cannot be sized ---- */

TEST(a_manifest_that_cannot_be_sized_is_refused_or_blocked_with_the_field_named)
{
    static const struct {
        const char *file, *change, *field;
    } rows[] = {
        {"pytorchjob.yaml", "{spec: {pytorchReplicaSpecs: {Worker: {replicas: $WORKERS}}}}",
         "spec.pytorchReplicaSpecs.Worker.replicas"},
        {"jaxjob.yaml",
         "{spec: {jaxReplicaSpecs: {Worker: {template: {spec: {containers: "
         "[{name: jax, image: jax, resources: {limits: {" GPU ": $GPUS}}}]}}}}}}",
         "spec.jaxReplicaSpecs.Worker.template.spec.containers[0].resources.limits"},
        {"sparkapplication.yaml", "{spec: {executor: {memory: plenty}}}", "spec.executor.memory"},
        {"trainjob.yaml", "{spec: {runtimeRef: {name: absent}}}", "spec.runtimeRef"},
    };
    make_node("node", .gpus = 8);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *object = read_example(rows[i].file);
        manifest_merge(object, rows[i].change);
        struct tool_run applied = try_apply_json(object);
        const char *name = field_text(object, "metadata.name");
        assert_contains(applied.status ? applied.err : message_when(name, "Blocked", "Invalid"),
                        rows[i].field);
    }
    assert_int_equal(json_array_size(list_objects("Pod")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_that_a_cron_job_annotates_queues_like_any_other),
        cmocka_unit_test(
            where_everything_queues_a_jobsets_jobs_and_their_pods_are_left_to_their_owners),
        cmocka_unit_test(an_incomplete_gang_says_so_and_neither_reserves_nor_blocks),
        cmocka_unit_test(a_surplus_pod_stays_gated_and_is_not_deleted),
        cmocka_unit_test(members_that_disagree_on_the_size_are_named_and_do_not_start),
        cmocka_unit_test(members_that_differ_only_in_image_and_labels_are_one_gang),
        cmocka_unit_test(
            a_replacement_waits_for_the_slot_of_the_pod_that_is_stopping_and_then_runs_alone),
        cmocka_unit_test(an_evicted_gang_waits_for_a_full_new_set),
        cmocka_unit_test(a_group_runs_no_more_than_its_limit_and_blocks_nobody),
        cmocka_unit_test(
            an_indexed_job_that_needs_one_member_works_through_its_tasks_as_room_allows),
        cmocka_unit_test(each_step_of_a_pipeline_waits_for_the_one_before_and_uses_no_quota),
        cmocka_unit_test(a_missing_or_failed_predecessor_and_a_cycle_are_named),
        cmocka_unit_test(a_workload_may_wait_for_one_of_another_kind),
        cmocka_unit_test(
            a_predecessor_that_succeeded_and_was_deleted_counts_after_a_restart_and_a_wipe),
        cmocka_unit_test(joined_gangs_and_a_staged_workload_keep_their_room_through_a_restart),
        cmocka_unit_test(
            joined_gangs_and_a_staged_workload_keep_their_room_through_loss_of_the_database),
        cmocka_unit_test(
            a_manifest_that_cannot_be_sized_is_refused_or_blocked_with_the_field_named),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.with_operators = true});
}
