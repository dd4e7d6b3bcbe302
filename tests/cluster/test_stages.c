/* Workloads whose pods do not all come at once: none deadlocks, and none loses its room. */
#include "tests/cluster/examples.h"
#include "tests/cluster/gangs.h"

static void make_waiting_rival(int gpus)
{
    make_job("rival", .gpus = gpus);
    wait_for_state("rival", "Waiting", NULL);
}

/* ---- Roles that come later ---- */

/*
 * With the kubelet stopped, the first pods are bound and never ready, so the later ones do not
 * exist. The node has just the workload's size, and the rival would fit in what looks free.
 */
static void expect_room_kept(const char *name, size_t first_pods, size_t pods,
                             struct work_plan rival)
{
    wait_for_pods(name, PODS_BOUND, first_pods);
    rival.name = "rival";
    make_job_from(ADMIN, rival);
    wait_for_state("rival", "Waiting", NULL);
    assert_int_equal(count_pods(name, PODS_ALL), first_pods);

    restart_component(KUBELET);
    wait_for_pods(name, PODS_RUNNING, pods);
    assert_int_equal(pod_history(name).count, pods);
    assert_int_equal(pod_history("rival").count, 0);
}

TEST(room_is_kept_for_an_mpi_launcher_that_waits_for_its_workers)
{
    make_node("node", .gpus = 4, .cpu = "500m");
    kill_component(KUBELET);
    /* The launcher waits only if the operator first sees the MPIJob once it has been resumed. */
    kill_component(OPERATORS);
    apply_example("mpijob.yaml");
    WAIT_UNTIL(!field_true(get_object("MPIJob", "allreduce"), "spec.runPolicy.suspend"));
    restart_component(OPERATORS);
    expect_room_kept("allreduce", 2, 3, (struct work_plan){.cpu = "500m"});
}

TEST(an_mpi_launcher_that_is_resumed_with_its_workers_stays_gated_until_they_are_ready)
{
    kill_component(KUBELET);
    apply_example("mpijob.yaml");
    WAIT_UNTIL(get_object("Job", "allreduce-launcher"));
    make_node("node", .gpus = 4);
    wait_for_pods("allreduce", PODS_BOUND, 2);
    wait_for_pods("allreduce", PODS_ALL, 3);
    STAYS(count_pods("allreduce", PODS_GATED) == 1);
    restart_component(KUBELET);
    wait_for_pods("allreduce", PODS_RUNNING, 3);
}

TEST(room_is_kept_for_a_ray_submitter)
{
    make_node("node", .gpus = 4, .cpu = "3500m");
    kill_component(KUBELET);
    apply_example("rayjob.yaml");
    expect_room_kept("tune", 3, 4, (struct work_plan){.cpu = "500m"});
}

TEST(room_is_kept_for_workers_that_wait_for_their_leader)
{
    make_node("node", .gpus = 4);
    kill_component(KUBELET);
    apply_example("leaderworkerset.yaml");
    expect_room_kept("serve", 2, 4, (struct work_plan){.gpus = 1});
}

TEST(room_is_kept_for_the_executors_of_a_spark_driver)
{
    make_node("node", .gpus = 4);
    kill_component(KUBELET);
    apply_example("sparkapplication.yaml");
    expect_room_kept("pi", 1, 3, (struct work_plan){.gpus = 1});
}

TEST(room_is_kept_for_jobs_that_depend_on_a_ready_one)
{
    make_node("node", .gpus = 4);
    kill_component(KUBELET);
    apply_example("jobset.yaml");
    expect_room_kept("staged", 1, 3, (struct work_plan){.gpus = 1});
}

static void apply_jobset_with(const char *change, const char *change_to_workers)
{
    json_t *set = read_example("jobset.yaml");
    manifest_merge(set, change);
    manifest_merge(json_array_get(field(set, "spec.replicatedJobs"), 1), change_to_workers);
    output_of(try_apply_json(set));
}

TEST(room_is_kept_for_jobs_that_start_in_order)
{
    make_node("node", .gpus = 4);
    kill_component(KUBELET);
    apply_jobset_with("{spec: {startupPolicy: {startupPolicyOrder: InOrder}}}",
                      "{dependsOn: null}");
    expect_room_kept("staged", 1, 3, (struct work_plan){.gpus = 1});
}

TEST(room_is_kept_for_jobs_that_depend_on_a_complete_one_which_is_not_run_again)
{
    make_priority_class("urgent", 100);
    make_node("node", .gpus = 4);
    apply_jobset_with(NULL, "{dependsOn: [{name: coordinator, status: Complete}]}");
    wait_for_pods("staged", PODS_RUNNING, 1);
    make_waiting_rival(1);
    finish_pods("staged", 0);
    wait_for_pods("staged", PODS_RUNNING, 2);

    make_job("urgent", .gpus = 4, .priority_class = "urgent");
    wait_for_pods("urgent", PODS_RUNNING, 1);
    restart_without_database();
    finish_pods("urgent", 0);
    wait_for_pods("staged", PODS_RUNNING, 2);
    wait_for_state("staged", "Running", NULL);
    assert_int_equal(pod_history("staged").count, 5);
    assert_int_equal(pod_history("rival").count, 0);
}

TEST(a_leaderworkerset_group_that_loses_a_pod_is_made_anew_in_its_own_room)
{
    make_node("node", .gpus = 4);
    apply_example("leaderworkerset.yaml");
    wait_for_pods("serve", PODS_RUNNING, 4);
    make_waiting_rival(1);

    delete_object("Pod", "serve-1-1");
    WAIT_UNTIL(pod_history("serve-1").count == 2);
    wait_for_pods("serve", PODS_RUNNING, 4);
    assert_int_equal(pod_history("serve-0").count, 1);
    assert_int_equal(pod_history("rival").count, 0);

    patch_object("LeaderWorkerSet", "serve", "{spec: {replicas: 1}}");
    wait_for_pods("rival", PODS_RUNNING, 1);
}

/* ---- Pods that are made again, or left behind ---- */

TEST(a_lost_spark_executor_is_replaced_in_its_own_room)
{
    make_node("node", .gpus = 4);
    apply_example("sparkapplication.yaml");
    wait_for_pods("pi", PODS_RUNNING, 3);
    make_waiting_rival(1);
    finish_labelled_pods("pi", "spark-exec-id", "1", 1);
    WAIT_UNTIL(pod_history("pi").count == 4);
    wait_for_pods("pi", PODS_RUNNING, 3);
    assert_int_equal(pod_history("rival").count, 0);
}

TEST(a_jobset_that_restarts_runs_a_job_again_that_had_completed)
{
    make_node("node", .gpus = 4);
    json_t *set = read_example("jobset.yaml");
    manifest_merge(set, "{spec: {failurePolicy: {maxRestarts: 1}}}");
    manifest_merge(json_array_get(field(set, "spec.replicatedJobs"), 1),
                   "{dependsOn: [{name: coordinator, status: Complete}],"
                   " template: {spec: {backoffLimit: 0}}}");
    output_of(try_apply_json(set));
    wait_for_pods("staged", PODS_RUNNING, 1);
    finish_pods("staged", 0);
    wait_for_pods("staged", PODS_RUNNING, 2);

    finish_pods("staged-workers-0", 1);
    WAIT_UNTIL(pod_history("staged-coordinator-0").count >= 2);
    wait_for_pods("staged-coordinator-0", PODS_RUNNING, 1);
    finish_pods("staged-coordinator-0", 0);
    WAIT_UNTIL(pod_history("staged-workers-1").count >= 2);
    wait_for_pods("staged", PODS_RUNNING, 2);
}

TEST(a_worker_that_had_succeeded_gets_room_again_when_its_job_is_resumed)
{
    make_priority_class("urgent", 100);
    make_node("node", .gpus = 3);
    apply_example("pytorchjob.yaml");
    wait_for_pods("pytorch-train", PODS_RUNNING, 3);
    finish_pods("pytorch-train-worker-1", 0);
    make_job("urgent", .gpus = 3, .priority_class = "urgent");
    wait_for_pods("urgent", PODS_RUNNING, 1);
    finish_pods("urgent", 0);
    expect_whole_start("pytorch-train", 3);
}

TEST(workers_that_outlive_their_mpijob_keep_their_room_until_they_go)
{
    make_node("node", .gpus = 4);
    json_t *job = read_example("mpijob.yaml");
    manifest_merge(job, "{spec: {runPolicy: null}}");
    output_of(try_apply_json(job));
    wait_for_pods("allreduce", PODS_RUNNING, 3);
    make_waiting_rival(4);
    finish_pods("allreduce-launcher", 0);
    WAIT_UNTIL(!status_of("allreduce"));
    STAYS(pod_history("rival").count == 0);
    delete_object("MPIJob", "allreduce");
    wait_for_pods("rival", PODS_RUNNING, 1);
}

TEST(one_group_of_a_leaderworkerset_yields_alone_and_all_survive_loss_of_the_database)
{
    make_priority_class("urgent", 100);
    make_node("node", .gpus = 4);
    apply_example("leaderworkerset.yaml");
    wait_for_pods("serve", PODS_RUNNING, 4);
    make_job("urgent", .gpus = 1, .priority_class = "urgent");
    wait_for_pods("urgent", PODS_RUNNING, 1);
    wait_for_pods("serve", PODS_GATED, 1);
    restart_without_database();
    STAYS(count_pods("serve", PODS_RUNNING) == 2);
    finish_pods("urgent", 0);
    wait_for_pods("serve", PODS_RUNNING, 4);
    assert_int_equal(count_ever_bound("serve"), 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(room_is_kept_for_an_mpi_launcher_that_waits_for_its_workers),
        cmocka_unit_test(
            an_mpi_launcher_that_is_resumed_with_its_workers_stays_gated_until_they_are_ready),
        cmocka_unit_test(room_is_kept_for_a_ray_submitter),
        cmocka_unit_test(room_is_kept_for_workers_that_wait_for_their_leader),
        cmocka_unit_test(room_is_kept_for_the_executors_of_a_spark_driver),
        cmocka_unit_test(room_is_kept_for_jobs_that_depend_on_a_ready_one),
        cmocka_unit_test(room_is_kept_for_jobs_that_start_in_order),
        cmocka_unit_test(
            room_is_kept_for_jobs_that_depend_on_a_complete_one_which_is_not_run_again),
        cmocka_unit_test(a_leaderworkerset_group_that_loses_a_pod_is_made_anew_in_its_own_room),
        cmocka_unit_test(a_lost_spark_executor_is_replaced_in_its_own_room),
        cmocka_unit_test(a_jobset_that_restarts_runs_a_job_again_that_had_completed),
        cmocka_unit_test(a_worker_that_had_succeeded_gets_room_again_when_its_job_is_resumed),
        cmocka_unit_test(workers_that_outlive_their_mpijob_keep_their_room_until_they_go),
        cmocka_unit_test(
            one_group_of_a_leaderworkerset_yields_alone_and_all_survive_loss_of_the_database),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.with_operators = true});
}
