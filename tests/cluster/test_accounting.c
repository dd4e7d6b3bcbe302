/*
 * Muster books a Job from its template, before any pod exists. Here the API server makes the pod,
 * and its defaults, QoS class and quota charge must be those that Muster worked out.
 */
#include "kube/decode/decode.h"
#include "kube/decode/pod_spec.h"
#include "tests/cluster/cluster.h"

#define EVERY_NAME                                                                                 \
    "{hard: {pods: 9, count/pods: 9, cpu: 99, requests.cpu: 99, limits.cpu: 99, memory: 1Ti,"      \
    " requests.memory: 1Ti, limits.memory: 1Ti, ephemeral-storage: 1Ti,"                           \
    " requests.ephemeral-storage: 1Ti, limits.ephemeral-storage: 1Ti, hugepages-2Mi: 1Ti,"         \
    " requests.hugepages-2Mi: 1Ti, requests.nvidia.com/gpu: 99, limits.nvidia.com/gpu: 99}}"
#define IMAGE "image: example.com/app"

static void expect_same(const struct resources *ours, const struct resources *theirs,
                        const struct resources *names)
{
    ARRAY_EACH (entry, names) {
        amount_t one = resources_get(ours, entry->resource);
        amount_t other = resources_get(theirs, entry->resource);
        if (one != other)
            fail_now("%s: we say %s, Kubernetes %s", entry->resource->name,
                     quantity_format(one, false).text, quantity_format(other, false).text);
    }
}

static struct pod_resources predict(const json_t *job)
{
    struct error complaint;
    struct cursor root = cursor_root(field(job, "spec.template.spec"), &complaint);
    struct pod_spec *spec = decode_template_spec(&root);
    assert_string_equal(complaint.text, "");
    struct limit_range range;
    MUST(decode_limit_range(get_object("LimitRange", "defaults"), &range, &error));
    struct runtime_class runtime = {0};
    if (spec->runtime_class)
        MUST(decode_runtime_class(get_object("RuntimeClass", spec->runtime_class), &runtime,
                                  &error));
    struct pod_resources pod = pod_resources_with_defaults(
        &spec->resources, &range.defaults, spec->runtime_class ? &runtime.overhead : NULL);
    runtime_class_free(&runtime);
    limit_range_free(&range);
    pod_spec_release(spec);
    return pod;
}

static void expect_charged(const struct pod_resources *pod)
{
    struct resource_quota quota;
    MUST(decode_resource_quota(get_object("ResourceQuota", "all"), &quota, &error));
    struct resources cost = pod_quota_cost(pod);
    expect_same(&cost, &quota.used, &quota.hard);
    assert_null(resource_quota_unstated(&quota, pod));
    resources_free(&cost);
    resource_quota_free(&quota);
}

static void check_pod_spec(const char *pod_spec)
{
    apply_yaml("apiVersion: v1\nkind: LimitRange\nmetadata: {name: defaults}\n"
               "spec: {limits: [{type: Container, defaultRequest: {cpu: 100m},"
               " default: {cpu: 2, memory: 1Gi}}]}");
    make_quota("all", EVERY_NAME);
    make_job("job", .unqueued = true, .pod_spec = pod_spec);
    wait_for_pods("job", PODS_LIVE, 1);

    struct pod_resources predicted = predict(get_object("Job", "job"));
    expect_charged(&predicted);
    const json_t *made = json_array_get(pods_of("job"), 0);
    assert_int_equal(pod_is_best_effort(&predicted),
                     field_is(made, "status.qosClass", "BestEffort"));
    struct pod_info pod;
    MUST(decode_pod(made, &pod, &error));
    expect_charged(&pod.spec->resources);
    pod_info_free(&pod);
    pod_resources_free(&predicted);
}

TEST(a_limit_becomes_the_request_before_the_defaults_apply)
{
    check_pod_spec("{containers: [{name: a, " IMAGE ", resources: {limits: {cpu: 3, " GPU ": 8}}},"
                   " {name: b, " IMAGE "}]}");
}

TEST(init_containers_run_beside_the_sidecars_before_them)
{
    check_pod_spec("{initContainers: [{name: first, " IMAGE ", resources: {limits: {memory: 9Gi}}},"
                   " {name: sidecar, " IMAGE ", restartPolicy: Always},"
                   " {name: last, " IMAGE ", resources: {limits: {cpu: 5}}}]}");
}

TEST(odd_quantities_round_the_same_way)
{
    check_pod_spec("{containers: [{name: a, " IMAGE ", resources: {limits: {cpu: 100001u,"
                   " memory: 1.1Gi, ephemeral-storage: '1e9', hugepages-2Mi: 8Mi}}}]}");
}

TEST(a_runtime_class_adds_its_overhead)
{
    apply_yaml("apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {name: sandbox}\n"
               "handler: sandbox\n"
               "overhead: {podFixed: {cpu: 250m, memory: 120Mi, ephemeral-storage: 1Mi}}");
    check_pod_spec("{runtimeClassName: sandbox}");
}

TEST(a_pods_own_limits_become_its_requests)
{
    /* The field came with Kubernetes 1.32. */
    if (!strstr(output_of(kubectl(ADMIN, "explain", "pod.spec")), "\n  resources\t"))
        skip();
    check_pod_spec("{resources: {limits: {cpu: 6, memory: 8Gi}}, containers: [{name: a, " IMAGE ","
                   " resources: {limits: {memory: 2Gi, hugepages-2Mi: 8Mi, " GPU ": 1}}}]}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_becomes_the_request_before_the_defaults_apply),
        cmocka_unit_test(init_containers_run_beside_the_sidecars_before_them),
        cmocka_unit_test(odd_quantities_round_the_same_way),
        cmocka_unit_test(a_runtime_class_adds_its_overhead),
        cmocka_unit_test(a_pods_own_limits_become_its_requests),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.without_muster = true});
}
