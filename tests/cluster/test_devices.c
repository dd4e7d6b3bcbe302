/* Dynamic Resource Allocation, with real ResourceSlices, claim controller and scheduler. No driver.
 */
#include "tests/cluster/device_api.h"
#include "tests/cluster/gangs.h"

#define DRIVER "gpu.example.com"
#define GPUS DRIVER ".deviceclass.resource.k8s.io/devices"
#define HEAD(kind) "apiVersion: resource.k8s.io/v1, kind: " kind
#define FROM(template) "{resourceClaims: [{name: gpus, resourceClaimTemplateName: " template "}]}"
#define BIG "device.capacity['" DRIVER "'].memory.compareTo(quantity('80Gi')) >= 0"
#define INDEX "device.attributes['" DRIVER "'].index"

static void create(const char *yaml)
{
    MUST(session_create(testbed_client(test_bed(), ADMIN), manifest_parse(yaml), &error));
}

static void make_class_or_skip(void)
{
    if (!serves_devices())
        skip();
    create(
        "{" HEAD("DeviceClass") ", metadata: {name: " DRIVER "},"
                                " spec: {selectors: [{cel: {expression: \"device.driver == '" DRIVER
                                "'\"}}]}}");
}

/* Each two of its GPUs make an island. */
static void make_gpu_node(const char *name, int gpus, const char *memory)
{
    struct text devices = {0};
    for (int i = 0; i < gpus; i++)
        text_printf(&devices,
                    "{name: gpu-%d, attributes: {index: {int: %d}, island: {int: %d}},"
                    " capacity: {memory: {value: %s}}},",
                    i, i, i / 2, memory);
    make_node(name);
    create(formatted("{" HEAD("ResourceSlice") ", metadata: {name: %s}, spec: {driver: " DRIVER
                                               ", nodeName: %s, pool: {name: %s, generation: 1, "
                                               "resourceSliceCount: 1},"
                                               " devices: [%s]}}",
                     name, name, name, keep_text(text_take(&devices))));
}

static const char *asking_for(int count, const char *selector)
{
    return formatted("{devices: {requests: [{name: gpus, exactly: {deviceClassName: " DRIVER
                     ", count: %d, selectors: [{cel: {expression: \"%s\"}}]}}]}}",
                     count, selector);
}

static void make_template(const char *name, int count, const char *selector)
{
    create(formatted("{" HEAD("ResourceClaimTemplate") ", metadata: {name: %s, namespace: %s},"
                                                       " spec: {spec: %s}}",
                     name, test_namespace(), asking_for(count, selector)));
}

/* A pod outside the queue. */
static void take_gpus(const char *name, int count, const char *selector)
{
    make_template(name, count, selector);
    make_pod(name, .pod_spec = formatted(FROM("%s"), name));
    wait_for_pods(name, PODS_RUNNING, 1);
}

static void expect_wait(const char *name, const char *state, const char *reason, const char *words)
{
    wait_for_state(name, state, reason);
    WAIT_UNTIL(strstr(status_text(name, "message"), words));
    assert_int_equal(pod_history(name).count, 0);
}

static void expect_all_on(const char *name, const char *node)
{
    const json_t *pods = pods_of(name);
    for (size_t i = 0; i < json_array_size(pods); i++)
        assert_string_equal(field_text(json_array_get(pods, i), "spec.nodeName"), node);
}

TEST(a_gang_waits_for_devices_with_enough_memory)
{
    make_class_or_skip();
    make_gpu_node("small", 4, "40Gi");
    make_job("train", .members = 2, .pod_spec = FROM("big"));
    expect_wait("train", "Blocked", "Nodes", "ResourceClaimTemplate \"big\" does not exist");
    make_template("big", 1, BIG);
    expect_wait("train", "Blocked", "Nodes", "1 without the devices for claim gpus");

    patch_object("Job", "train", "{metadata: {annotations: {muster.dev/hold: 'true'}}}");
    wait_for_state("train", "Held", NULL);
    make_gpu_node("large", 2, "80Gi");
    make_job("first", .pod_spec = FROM("big"));
    expect_single_start("first", 1);
    patch_object("Job", "train", "{metadata: {annotations: {muster.dev/hold: null}}}");
    expect_wait("train", "Waiting", "Nodes", "room for 1 of 2 pods");
    assert_string_equal(
        json_string_value(json_object_get(field(status_of("train"), "resources"), GPUS)), "2");
    assert_contains(output_of(muster(ADMIN, "capacity", "-f", "examples/devices/islands.yaml")),
                    "0 more gangs fit");
    WAIT_UNTIL(strstr(muster(ADMIN, "nodes").out, "6 GPUs: 1 in use, 4 free, 1 reserved"));

    finish_pods("first", 0);
    expect_single_start("train", 2);
    expect_all_on("train", "large");
}

TEST(pairs_wait_while_only_scattered_gpus_are_free)
{
    make_class_or_skip();
    make_gpu_node("node", 8, "80Gi");
    take_gpus("left", 2, INDEX " in [0, 2]");
    take_gpus("right", 1, INDEX " == 4");
    output_of(kubectl(ADMIN, "apply", "-f", "examples/devices/islands.yaml"));
    expect_wait("islands", "Blocked", "Nodes", "room for 1 of 2 pods");
    take_gpus("last", 1, INDEX " == 6");
    expect_wait("islands", "Blocked", "Nodes", "1 without a free set of devices that would do");

    finish_pods("left", 0);
    expect_single_start("islands", 2);
}

static void make_gang_of_all_gpus(void)
{
    make_gpu_node("node", 2, "80Gi");
    make_template("one", 1, "true");
    make_job("train", .members = 2, .pod_spec = FROM("one"));
}

TEST(a_rival_that_takes_a_device_before_the_release_keeps_the_gates_on)
{
    make_class_or_skip();
    obstruct_muster(OBSTACLE_OUTAGE, "pods/status", "train-1");
    make_gang_of_all_gpus();
    wait_for_pods("train", PODS_GATED, 2);
    take_gpus("rival", 1, "true");
    remove_obstacle(OBSTACLE_OUTAGE);
    expect_take_back("train", "left without room");
    struct pod_stories pods = pod_history("train");
    ARRAY_EACH (pod, &pods)
        assert_int_equal((*pod)->ungated.revision, 0);
}

TEST(a_rival_that_takes_a_device_after_the_release_leaves_no_gang_partly_bound)
{
    make_class_or_skip();
    obstruct_muster(OBSTACLE_OUTAGE, "pods", "train-1");
    make_gang_of_all_gpus();
    wait_for_pods("train", PODS_BOUND, 1);
    /* The member that is still gated is nominated, and that does not keep its GPU. */
    take_gpus("rival", 1, "true");
    expect_take_back("train", "1 of 2 pods was left without room");
    wait_for_pods("train", PODS_ALL, 0);
    remove_obstacle(OBSTACLE_OUTAGE);

    finish_pods("rival", 0);
    expect_whole_start("train", 2);
    assert_no_pod_failed("train");
}

TEST(a_resource_quota_and_a_limit_count_devices)
{
    make_class_or_skip();
    make_gpu_node("node", 8, "80Gi");
    make_template("two", 2, "true");
    make_quota("gpus", "{hard: {" GPUS ": 5}}");
    make_job("first", .pod_spec = FROM("two"));
    expect_single_start("first", 1);
    make_job("second", .members = 2, .pod_spec = FROM("two"));
    expect_wait("second", "Waiting", "Quota", "ResourceQuota gpus has 3 of 5 left");

    apply_yaml("{apiVersion: muster.dev/v1alpha1, kind: JobQueue, metadata: {name: default},"
               " spec: {limit: {" GPUS ": 4}}}");
    WAIT_UNTIL(strstr(
        output_of(kubectl(ADMIN, "get", "jobqueue", "default", "-ojsonpath={.status..limit}")),
        "4"));
    delete_object("ResourceQuota", "gpus");
    expect_wait("second", "Waiting", "Limit", "4 GPUs");
    finish_pods("first", 0);
    expect_single_start("second", 2);
}

TEST(pods_that_share_a_claim_go_where_its_devices_are)
{
    make_class_or_skip();
    make_gpu_node("a", 2, "80Gi");
    make_gpu_node("b", 2, "80Gi");
    create(formatted("{" HEAD("ResourceClaim") ", metadata: {name: ours, namespace: %s}, spec: %s}",
                     test_namespace(), asking_for(2, "true")));
    make_job("shared", .members = 3, .cpu = "20",
             .pod_spec = "{resourceClaims: [{name: gpus, resourceClaimName: ours}]}");
    expect_single_start("shared", 3);
    expect_all_on("shared", "a");

    make_template("two", 2, "true");
    make_job("own", .members = 2, .pod_spec = FROM("two"));
    expect_wait("own", "Waiting", "Nodes", "room for 1 of 2 pods");
    finish_pods("shared", 0);
    expect_single_start("own", 2);
}

TEST(without_the_api_a_gang_starts_unverified)
{
    if (serves_devices())
        skip();
    make_node("node", .gpus = 1);
    make_job("plain", .gpus = 1);
    expect_single_start("plain", 1);
    assert_contains(muster(ADMIN, "fit", "-f", "examples/devices/islands.yaml").out,
                    "resource.k8s.io/v1 were not read");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gang_waits_for_devices_with_enough_memory),
        cmocka_unit_test(pairs_wait_while_only_scattered_gpus_are_free),
        cmocka_unit_test(a_rival_that_takes_a_device_before_the_release_keeps_the_gates_on),
        cmocka_unit_test(a_rival_that_takes_a_device_after_the_release_leaves_no_gang_partly_bound),
        cmocka_unit_test(a_resource_quota_and_a_limit_count_devices),
        cmocka_unit_test(pods_that_share_a_claim_go_where_its_devices_are),
        cmocka_unit_test(without_the_api_a_gang_starts_unverified),
    };
    struct testbed_options options = {.muster_flags = WORDS("--repair-timeout=3s")};
    return RUN_CLUSTER_TESTS(tests, &options);
}
