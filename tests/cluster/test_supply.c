/* GPUs by attribute, and nodes that come on demand, with the real scheduler. */
#include "tests/cluster/autoscaler.h"
#include "tests/cluster/cluster.h"
#include "tests/cluster/gangs.h"

#define REQUEST "ProvisioningRequest"
#define MODEL "nvidia.com/gpu.product"
#define TOLERANT "{tolerations: [{key: gpu, operator: Exists}]}"
#define TERMS                                                                                      \
    "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"

static void assert_requires(const json_t *spec, const char *requirements)
{
    const json_t *found = field(json_array_get(field(spec, TERMS), 0), "matchExpressions");
    if (!json_equal(found, keep_json(manifest_parse(requirements))))
        fail_now("it requires %s", keep_text(json_dumps(spec, 0)));
}

TEST(a_gang_gets_one_model_and_its_pods_are_held_to_it)
{
    make_nodes(2, "a100", .gpus = 8,
               .labels = "{" MODEL ": NVIDIA-A100, nvidia.com/gpu.memory: '81920'}");
    make_node("h100", .gpus = 8,
              .labels = "{" MODEL ": NVIDIA-H100, nvidia.com/gpu.memory: '81559'}");
    make_job_as(ALICE, "train", .members = 2, .gpus = 8,
                .annotations = "{muster.dev/gpu-model: 'H100,A100', muster.dev/gpu-memory: 80GB}");
    expect_single_start("train", 2);
    assert_requires(field(json_array_get(pods_of("train"), 0), "spec"),
                    "[{key: " MODEL ", operator: In, values: [NVIDIA-A100]},"
                    " {key: nvidia.com/gpu.memory, operator: In, values: ['81920']}]");

    make_job_as(ALICE, "vast", .gpus = 1, .annotations = "{muster.dev/gpu-memory: 141GB}");
    assert_contains(field_text(wait_for_state("vast", "Blocked", "Nodes"), "message"),
                    "NVIDIA-H100 (79.6Gi)");
}

static void configure_group(const char *more)
{
    apply_yaml(formatted(
        "{apiVersion: muster.dev/v1alpha1, kind: QueueConfig, metadata: {name: default},\n"
        " spec: {nodeGroups: [{name: gpu, nodeSelector: {" AUTOSCALER_GROUP_LABEL
        ": gpu}, maxNodes: 4,\n"
        "  taints: [{key: gpu, effect: NoSchedule}], retryAfter: 1s,\n"
        "  allocatable: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8}, %s}]}}",
        more));
}

static size_t count_objects(const char *kind)
{
    return json_array_size(list_objects(kind));
}

static void wait_for_message(const char *name, const char *part)
{
    WAIT_UNTIL(strstr(status_text(name, "message"), part));
}

TEST(without_the_api_a_gang_is_told_so)
{
    configure_group("");
    make_job("train", .gpus = 8, .pod_spec = TOLERANT);
    expect_take_back("train", "does not serve autoscaling.x-k8s.io/v1");
}

TEST(an_empty_pool_grows_for_a_gang_within_its_quota_and_for_no_other)
{
    struct autoscaler autoscaler = {.max_nodes = 4};
    autoscaler_install();
    configure_group("");
    make_quota("gpus", "{hard: {requests.nvidia.com/gpu: 16}}");
    make_job_as(ALICE, "train", .members = 2, .gpus = 8, .pod_spec = TOLERANT);
    make_job_as(ALICE, "over-quota", .members = 2, .gpus = 8, .pod_spec = TOLERANT);
    WAIT_UNTIL(autoscaler_scale_up(&autoscaler) && autoscaler.ordered);
    wait_for_state("over-quota", "Waiting", "Quota");
    assert_requires(field(json_array_get(list_objects("PodTemplate"), 0), "template.spec"),
                    "[{key: " AUTOSCALER_GROUP_LABEL ", operator: In, values: [gpu]}]");

    autoscaler_deliver(&autoscaler, 1);
    wait_for_message("train", "waiting for 1 new node of gpu");
    stop_muster();
    wipe_muster_data();
    start_muster(NULL);
    autoscaler_scale_down();
    STAYS(autoscaler_scale_up(&autoscaler) && count_objects(REQUEST) == 1);
    assert_int_equal(muster_writes("jobs", "train"), 0);

    autoscaler_deliver(&autoscaler, 1);
    expect_single_start("train", 2);
    assert_string_equal(object_annotation(json_array_get(pods_of("train"), 0),
                                          "autoscaling.x-k8s.io/consume-provisioning-request"),
                        field_text(json_array_get(list_objects(REQUEST), 0), "metadata.name"));
    finish_pods("train", 0);
    expect_single_start("over-quota", 2);
    assert_int_equal(autoscaler.ever_ordered, 2);
    WAIT_UNTIL(count_objects(REQUEST) + count_objects("PodTemplate") == 0);
}

TEST(a_failed_request_is_made_anew_and_one_that_is_not_needed_is_withdrawn)
{
    struct autoscaler autoscaler = {.max_nodes = 1};
    autoscaler_install();
    configure_group("");
    make_job("train", .members = 2, .gpus = 8, .cpu = "500m",
             .pod_spec =
                 "{tolerations: [{operator: Exists}], affinity: {podAntiAffinity: {"
                 "requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: "
                 "kubernetes.io/hostname, labelSelector: {matchLabels: {job-name: train}}}]}}}");
    WAIT_UNTIL(count_objects(REQUEST) && autoscaler_scale_up(&autoscaler));
    wait_for_message("train", "is pending: capacity is not found");
    const char *first = field_text(json_array_get(list_objects(REQUEST), 0), "metadata.name");
    patch_status(REQUEST, first,
                 "{status: {conditions: [{type: Failed, status: 'True', message: out of stock}]}}");
    expect_take_back("train", "its ProvisioningRequest failed: out of stock");
    WAIT_UNTIL(!get_object(REQUEST, first) && count_objects(REQUEST) == 1);

    make_nodes(2, "bought", .gpus = 8);
    expect_single_start("train", 2);
    WAIT_UNTIL(count_objects(REQUEST) + count_objects("PodTemplate") == 0);
}

TEST(a_gang_that_is_released_on_quota_alone_calls_for_its_nodes)
{
    struct autoscaler autoscaler = {.max_nodes = 4};
    configure_group("method: Release");
    make_quota("gpus", "{hard: {requests.nvidia.com/gpu: 16}}");
    make_job("train", .members = 2, .gpus = 8, .pod_spec = TOLERANT);
    make_job("over-quota", .members = 2, .gpus = 8, .pod_spec = TOLERANT);
    WAIT_UNTIL(autoscaler_scale_up(&autoscaler) && autoscaler.ordered == 2);
    wait_for_state("train", "Starting", "Provisioning");
    STAYS(autoscaler_scale_up(&autoscaler) && autoscaler.ordered == 2);
    autoscaler_deliver(&autoscaler, 2);
    wait_for_state("train", "Running", NULL);
    assert_int_equal(pod_history("train").count, 2);
    assert_int_equal(pod_history("over-quota").count, 0);
}

TEST(a_released_gang_is_taken_back_if_not_all_its_nodes_come)
{
    struct autoscaler autoscaler = {.max_nodes = 1};
    configure_group("method: Release, timeout: 4s");
    make_job("train", .members = 2, .gpus = 8, .pod_spec = TOLERANT);
    WAIT_UNTIL(autoscaler_scale_up(&autoscaler) && autoscaler.ordered);
    autoscaler_deliver(&autoscaler, 1);
    expect_take_back("train", "1 new node of gpu did not come in time");
    assert_no_pod_failed("train");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gang_gets_one_model_and_its_pods_are_held_to_it),
        cmocka_unit_test(without_the_api_a_gang_is_told_so),
        cmocka_unit_test(an_empty_pool_grows_for_a_gang_within_its_quota_and_for_no_other),
        cmocka_unit_test(a_failed_request_is_made_anew_and_one_that_is_not_needed_is_withdrawn),
        cmocka_unit_test(a_gang_that_is_released_on_quota_alone_calls_for_its_nodes),
        cmocka_unit_test(a_released_gang_is_taken_back_if_not_all_its_nodes_come),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
