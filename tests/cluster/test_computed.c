/* What is particular to Ray and Trainer, with their stand-in operators. */
#include "tests/cluster/cluster.h"

#define TEMPLATE(gpus)                                                                             \
    "{spec: {containers: [{name: node, image: i, resources: {limits: {nvidia.com/gpu: " #gpus      \
    "}}}]}}"
#define QUEUED(name) "metadata: {name: " name ", annotations: {muster.dev/queued: 'true'}}"
#define TRAINER "apiVersion: trainer.kubeflow.org/v1alpha1"
#define HEAD "headGroupSpec: {template: " TEMPLATE(0) "}"

TEST(a_train_job_is_blocked_until_its_runtime_appears)
{
    make_nodes(2, "node", .gpus = 8);
    apply_yaml("{" TRAINER
               ", kind: TrainJob, " QUEUED("train") ", spec: {runtimeRef: {kind: TrainingRuntime, "
                                                    "name: late}, trainer: {numNodes: 2}}}");
    wait_for_state("train", "Blocked", NULL);
    assert_contains(status_text("train", "message"), "TrainingRuntime late was not found");

    apply_yaml(
        "{" TRAINER ", kind: TrainingRuntime, metadata: {name: late}, spec: {mlPolicy: {}, "
        "template: {spec: {replicatedJobs: [{name: node, template: {metadata: {labels: "
        "{trainer.kubeflow.org/trainjob-ancestor-step: trainer}}, spec: {template: " TEMPLATE(
            8) "}}}]}}}}");
    wait_for_state("train", "Running", NULL);
    wait_for_pods("train", PODS_BOUND, 2);
    const json_t *job =
        json_array_get(field(get_object("JobSet", "train"), "spec.replicatedJobs"), 0);
    assert_non_null(field(job, "template.spec.template.spec.schedulingGates"));
}

static const char *workers(int replicas)
{
    return formatted(
        "workerGroupSpecs: [{groupName: w, replicas: %d, minReplicas: 1, maxReplicas: 9, "
        "template: " TEMPLATE(8) "}]",
        replicas);
}

TEST(an_autoscaled_ray_cluster_grows_into_free_room_and_gives_it_back)
{
    make_nodes(3, "node", .gpus = 8);
    apply_yaml(formatted("{apiVersion: ray.io/v1, kind: RayCluster, " QUEUED(
                             "ray") ", spec: {enableInTreeAutoscaling: true, " HEAD ", %s}}",
                         workers(2)));
    wait_for_state("ray", "Running", NULL);
    WAIT_UNTIL(
        text_equal(object_annotation(get_object("RayCluster", "ray"), STAMP_STATE), "Running"));
    /* Until the first report, the state is the stamp's, and that report may be older. */
    WAIT_UNTIL(field_integer(status_of("ray"), "bound", 0) == 3);

    patch_object("RayCluster", "ray", formatted("{spec: {%s}}", workers(4)));
    wait_for_pods("ray", PODS_BOUND, 4);
    wait_for_pods("ray", PODS_GATED, 1);
    assert_string_equal(status_text("ray", "state"), "Running");

    patch_object("RayCluster", "ray", formatted("{spec: {%s}}", workers(1)));
    make_job("other", .members = 2, .gpus = 8);
    wait_for_state("other", "Running", NULL);
    assert_string_equal(status_text("ray", "state"), "Running");
    assert_int_equal(count_pods("ray", PODS_BOUND), 2);
}

#define RAY_JOB(more)                                                                              \
    "{apiVersion: ray.io/v1, kind: RayJob, " QUEUED("tune") ", spec: {" more                       \
                                                            "rayClusterSpec: {" HEAD "}}}"

TEST(a_ray_job_that_cannot_be_suspended_is_refused_or_left_alone)
{
    struct tool_run refused = try_apply(ALICE, RAY_JOB(""));
    assert_int_not_equal(refused.status, 0);
    assert_contains(refused.err, "spec.shutdownAfterJobFinishes");

    struct tool_run allowed = try_apply(ALICE, RAY_JOB("clusterSelector: {ray.io/cluster: c}, "));
    assert_int_equal(allowed.status, 0);
    assert_contains(allowed.err, "Queue that RayCluster instead");
    assert_false(field_true(get_object("RayJob", "tune"), "spec.suspend"));
}

TEST(the_redis_cleanup_job_runs_though_its_cluster_never_did)
{
    make_node("only", .gpus = 8);
    apply_yaml("{apiVersion: ray.io/v1, kind: RayCluster, " QUEUED(
        "ray") ", spec: {headGroupSpec: {template: " TEMPLATE(9) "}}}");
    const json_t *cluster = get_object("RayCluster", "ray");
    json_t *head = field(cluster, "spec.headGroupSpec.template");
    assert_non_null(field(head, "spec.schedulingGates"));
    field_set(head, "spec.restartPolicy", json_string("Never"));
    json_object_del(json_array_get(field(head, "spec.containers"), 0), "resources");
    apply_yaml(formatted(
        "{apiVersion: batch/v1, kind: Job, metadata: {name: cleanup, labels: {ray.io/node-type: "
        "redis-cleanup}, annotations: %s, ownerReferences: [{controller: true, apiVersion: "
        "ray.io/v1, kind: RayCluster, name: ray, uid: '%s'}]}, spec: {template: %s}}",
        keep_text(json_dumps(field(head, "metadata.annotations"), 0)),
        field_text(cluster, "metadata.uid"), keep_text(json_dumps(head, 0))));
    wait_for_pods("cleanup", PODS_BOUND, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_train_job_is_blocked_until_its_runtime_appears),
        cmocka_unit_test(an_autoscaled_ray_cluster_grows_into_free_room_and_gives_it_back),
        cmocka_unit_test(a_ray_job_that_cannot_be_suspended_is_refused_or_left_alone),
        cmocka_unit_test(the_redis_cleanup_job_runs_though_its_cluster_never_did),
    };
    struct testbed_options options = {.with_operators = true};
    return RUN_CLUSTER_TESTS(tests, &options);
}
