/* The manual's example of each kind, through its whole life, with the stand-in operators. */
#include <glob.h>

#include "tests/cluster/examples.h"

#define KUBEFLOW "training.kubeflow.org/"

struct label {
    const char *key, *value;
};

struct example {
    const char *file;
    const char *name; /* of the workload, or of the `gang` */
    int gpus;
    size_t pods;
    size_t later_pods;      /* those that are made only once others run */
    size_t replicas;        /* if it is that many gangs */
    bool is_cron_job;       /* its Job is what queues */
    bool waits_gated;       /* it has pods while it waits */
    bool is_bare;           /* evicted pods have to be submitted again */
    struct label decides;   /* the pods whose success ends it; else all */
    const char *deleted_as; /* its kind, if it never ends by itself */
};

static const char *first_gang_of(const struct example *example)
{
    return example->replicas ? formatted("%s-0", example->name) : example->name;
}

/* Of the last start: nothing was released before the rival ended, nor before all had a node. */
static void expect_start_after(const struct example *example, const char *rival)
{
    wait_for_pods(example->name, PODS_RUNNING, example->pods);
    int64_t room_freed = pod_history(rival).items[0]->ended.revision;
    struct pod_stories all = pod_history(example->name);
    int64_t first_release = INT64_MAX;
    ARRAY_EACH (story, &all) {
        const struct pod_story *pod = *story;
        if (pod->deleting.at)
            continue;
        require(pod->nominated_node);
        assert_string_equal(pod->node, pod->nominated_node);
        require(example->waits_gated || pod->created.revision > room_freed);
        first_release = MIN_OF(first_release, pod->ungated.revision);
    }
    require(room_freed && first_release > room_freed);
    size_t nominated_by_then = 0;
    ARRAY_EACH (story, &all)
        nominated_by_then += !(*story)->deleting.at && (*story)->nominated.revision < first_release;
    size_t at_once = (example->pods - example->later_pods) / MAX_OF(example->replicas, 1);
    assert_in_range(nominated_by_then, at_once, example->pods);
}

static size_t count_ever_bound(const char *name)
{
    struct pod_stories all = pod_history(name);
    size_t count = 0;
    ARRAY_EACH (story, &all)
        count += (*story)->node != NULL;
    return count;
}

static void expect_waiting(const struct example *example)
{
    wait_for_state(first_gang_of(example), "Waiting", NULL);
    assert_int_equal(count_pods(example->name, example->waits_gated ? PODS_BOUND : PODS_LIVE), 0);
}

static void expect_queued_once(const struct example *example)
{
    size_t gangs = MAX_OF(example->replicas, 1);
    const json_t *item = wait_for_state(first_gang_of(example), "Running", NULL);
    assert_int_equal(field_integer(item, "members", 0), example->pods / gangs);
    assert_int_equal(count_queued(), gangs);
    assert_child_jobs_untouched();
}

static const char *submit_rival(const char *ns, const char *name, int gpus, const char *priority)
{
    const char *rival = in_namespace(ns, name);
    make_job(rival, .gpus = gpus, .priority_class = priority);
    return rival;
}

static void preempt_and_restart(const struct example *example, const char *rivals)
{
    const char *urgent = submit_rival(rivals, "urgent", example->gpus, "urgent");
    wait_for_pods(urgent, PODS_RUNNING, 1);
    wait_for_pods(example->name, example->is_bare ? PODS_ALL : PODS_BOUND, 0);
    if (example->is_bare)
        apply_example(example->file);
    expect_waiting(example);
    finish_pods(urgent, 0);
    expect_start_after(example, urgent);
    assert_int_equal(count_ever_bound(example->name), 2 * example->pods);
}

static void end_and_free_room(const struct example *example, const char *rivals)
{
    const char *next = submit_rival(rivals, "next", example->gpus, NULL);
    wait_for_state(next, "Waiting", NULL);
    if (example->deleted_as)
        delete_object(example->deleted_as, example->name);
    else
        finish_labelled_pods(example->name, example->decides.key, example->decides.value, 0);
    wait_for_pods(next, PODS_RUNNING, 1);
    WAIT_UNTIL(count_queued() == 0);
}

/* The node, the limit and the quota are each exactly its size, so a double charge would stop it. */
static void run_example(struct example example)
{
    const char *rivals = make_namespace("rivals", ADMIN);
    make_priority_class("urgent", 100);
    make_node("node", .gpus = example.gpus);
    const char *earlier = submit_rival(rivals, "earlier", example.gpus, NULL);
    make_quota("exact",
               formatted("{hard: {requests." GPU ": %d, pods: %zu}}", example.gpus, example.pods));
    limit_gpus(example.gpus);
    wait_for_pods(earlier, PODS_RUNNING, 1);

    apply_example(example.file);
    if (example.is_cron_job)
        example.name = trigger_cron_job(example.name);
    expect_waiting(&example);
    finish_pods(earlier, 0);
    expect_start_after(&example, earlier);
    expect_queued_once(&example);
    preempt_and_restart(&example, rivals);
    end_and_free_room(&example, rivals);
}

#define RUN_EXAMPLE(...) run_example((struct example){.file = __VA_ARGS__})

TEST(a_job_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("job.yaml", "train", .gpus = 4, .pods = 4);
}

TEST(a_cron_jobs_run_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("cronjob.yaml", "nightly", .gpus = 2, .pods = 2, .is_cron_job = true);
}

TEST(a_bare_pod_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("pod.yaml", "notebook", .gpus = 1, .pods = 1, .waits_gated = true, .is_bare = true);
}

TEST(a_gang_of_bare_pods_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("pod-group.yaml", "ring", .gpus = 3, .pods = 3, .waits_gated = true,
                .is_bare = true);
}

TEST(a_gang_of_jobs_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("job-group.yaml", "agent", .gpus = 4, .pods = 3);
}

TEST(a_jobset_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("jobset.yaml", "staged", .gpus = 4, .pods = 3, .later_pods = 2);
}

TEST(a_pytorchjob_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("pytorchjob.yaml", "pytorch-train", .gpus = 3, .pods = 3);
}

TEST(a_tfjob_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("tfjob.yaml", "tf-train", .gpus = 2, .pods = 3,
                .decides = {KUBEFLOW "replica-type", "worker"});
}

TEST(an_xgboostjob_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("xgboostjob.yaml", "xgboost-train", .gpus = 3, .pods = 3);
}

TEST(a_jaxjob_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("jaxjob.yaml", "jax-train", .gpus = 4, .pods = 2);
}

TEST(a_paddlejob_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("paddlejob.yaml", "paddle-train", .gpus = 4, .pods = 2);
}

TEST(an_mpijob_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("mpijob.yaml", "allreduce", .gpus = 4, .pods = 3, .later_pods = 1,
                .decides = {KUBEFLOW "job-role", "launcher"});
}

TEST(a_trainjob_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("trainjob.yaml", "finetune", .gpus = 4, .pods = 2);
}

TEST(a_rayjob_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("rayjob.yaml", "tune", .gpus = 4, .pods = 4, .later_pods = 1,
                .decides = {"job-name", "tune"});
}

TEST(a_raycluster_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("raycluster.yaml", "notebook", .gpus = 4, .pods = 3, .deleted_as = "RayCluster");
}

TEST(a_leaderworkerset_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("leaderworkerset.yaml", "serve", .gpus = 4, .pods = 4, .later_pods = 2,
                .replicas = 2, .waits_gated = true, .deleted_as = "LeaderWorkerSet");
}

TEST(a_sparkapplication_waits_starts_yields_and_ends)
{
    RUN_EXAMPLE("sparkapplication.yaml", "pi", .gpus = 4, .pods = 3, .later_pods = 2,
                .decides = {"spark-role", "driver"});
}

/* The two MPI operators claim the same CRD, so a cluster has one or the other. */
static void serve_only_mpijob_v1(void)
{
    const char *rest = "subresources: {status: {}}, schema: {openAPIV3Schema: "
                       "{type: object, x-kubernetes-preserve-unknown-fields: true}}";
    patch_object("CustomResourceDefinition", "mpijobs.kubeflow.org",
                 formatted("{spec: {versions: [{name: v1, served: true, storage: true, %s},"
                           " {name: v2beta1, served: false, storage: false, %s}]}}",
                           rest, rest));
    WAIT_UNTIL(list_objects("MPIJob.v1"));
    restart_component(OPERATORS);
    restart_component(MUSTERD);
}

TEST(the_training_operators_mpijob_waits_starts_yields_and_ends)
{
    serve_only_mpijob_v1();
    RUN_EXAMPLE("mpijob-v1.yaml", "allreduce", .gpus = 4, .pods = 3,
                .decides = {KUBEFLOW "replica-type", "launcher"});
}

TEST(every_example_is_run_by_a_test)
{
    const char *tests = formatted("%s%s", keep_text(file_contents(__FILE__)),
                                  keep_text(file_contents("tests/cluster/test_groups.c")));
    glob_t files;
    assert_int_equal(glob(EXAMPLES "*", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        if (!strstr(tests, formatted("(\"%s\"", files.gl_pathv[i] + strlen(EXAMPLES))))
            fail_now("no test runs %s", files.gl_pathv[i]);
    globfree(&files);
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
    make_job("rival", .gpus = 1);
    wait_for_state("rival", "Waiting", NULL);
    finish_pods("staged", 0);
    wait_for_pods("staged", PODS_RUNNING, 2);

    make_job("urgent", .gpus = 4, .priority_class = "urgent");
    wait_for_pods("urgent", PODS_RUNNING, 1);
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
    make_job("rival", .gpus = 1);
    wait_for_state("rival", "Waiting", NULL);

    delete_object("Pod", "serve-1-1");
    WAIT_UNTIL(pod_history("serve-1").count == 2);
    wait_for_pods("serve", PODS_RUNNING, 4);
    assert_int_equal(pod_history("serve-0").count, 1);
    assert_int_equal(pod_history("rival").count, 0);

    patch_object("LeaderWorkerSet", "serve", "{spec: {replicas: 1}}");
    wait_for_pods("rival", PODS_RUNNING, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_waits_starts_yields_and_ends),
        cmocka_unit_test(a_cron_jobs_run_waits_starts_yields_and_ends),
        cmocka_unit_test(a_bare_pod_waits_starts_yields_and_ends),
        cmocka_unit_test(a_gang_of_bare_pods_waits_starts_yields_and_ends),
        cmocka_unit_test(a_gang_of_jobs_waits_starts_yields_and_ends),
        cmocka_unit_test(a_jobset_waits_starts_yields_and_ends),
        cmocka_unit_test(a_pytorchjob_waits_starts_yields_and_ends),
        cmocka_unit_test(a_tfjob_waits_starts_yields_and_ends),
        cmocka_unit_test(an_xgboostjob_waits_starts_yields_and_ends),
        cmocka_unit_test(a_jaxjob_waits_starts_yields_and_ends),
        cmocka_unit_test(a_paddlejob_waits_starts_yields_and_ends),
        cmocka_unit_test(an_mpijob_waits_starts_yields_and_ends),
        cmocka_unit_test(a_trainjob_waits_starts_yields_and_ends),
        cmocka_unit_test(a_rayjob_waits_starts_yields_and_ends),
        cmocka_unit_test(a_raycluster_waits_starts_yields_and_ends),
        cmocka_unit_test(a_leaderworkerset_waits_starts_yields_and_ends),
        cmocka_unit_test(a_sparkapplication_waits_starts_yields_and_ends),
        cmocka_unit_test(every_example_is_run_by_a_test),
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
        /* Last, since it changes a CRD. */
        cmocka_unit_test(the_training_operators_mpijob_waits_starts_yields_and_ends),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.with_operators = true});
}
