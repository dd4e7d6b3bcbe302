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
    apply_example(example.file); /* as a GitOps tool would; it must not undo the gates */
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
        /* Last, since it changes a CRD. */
        cmocka_unit_test(the_training_operators_mpijob_waits_starts_yields_and_ends),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.with_operators = true});
}
