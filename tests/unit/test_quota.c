#include "quota/resource_quota.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

#define LARGEST "9223372036854775807"
#define TEN_NINES "9999999999"
#define FIFTY_NINES TEN_NINES TEN_NINES TEN_NINES TEN_NINES TEN_NINES
#define FORTY_ZEROS "0000000000000000000000000000000000000000"

static amount_t parsed(const char *text)
{
    amount_t amount;
    struct error error;
    if (!quantity_parse(text, &amount, &error))
        fail_now("%s", error.text);
    return amount;
}

TEST(quantities_are_exact_rounded_up_and_capped)
{
    static const char *const rows[][2] = {
        {"0", "0"},
        {"-0", "0"},
        {"+007", "7"},
        {" 8 ", "8"},
        {"0.5", "500m"},
        {".5", "500m"},
        {"5.", "5"},
        {"1.G", "1000000000"},
        {"1e3", "1000"},
        {"1E3", "1000"},
        {"15e-1", "1500m"},
        {"1e+2", "100"},
        {"1E", "1000000000000000000"},
        {"1Ei", "1152921504606846976"},
        {"2k", "2000"},
        {"1.5Ki", "1536"},
        {"1.1Gi", "1181116006400m"},
        {"0.1m", "1m"},
        {"1001u", "2m"},
        {"1n", "1m"},
        {"0.0000001Ki", "1m"},
        {"0.00048828125Ki", "500m"},
        {"1." FORTY_ZEROS "1", "1001m"},
        {"1." FORTY_ZEROS "1Ki", "1024001m"},
        {"0." FIFTY_NINES "Ei", "1152921504606846976"},
        {"1" FORTY_ZEROS "e-40", "1"},
        {"0." FORTY_ZEROS "1e41", "1"},
        {"1e-999999", "1m"},
        {"0e999999", "0"},
        {"9223372036854775806", "9223372036854775806"},
        {"9223372036854775808", LARGEST},
        {"8Ei", LARGEST},
        {"1e999999", LARGEST},
        {"1e" FIFTY_NINES, LARGEST},
        {FIFTY_NINES FIFTY_NINES, LARGEST},
        {FIFTY_NINES "Ei", LARGEST},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_text(rows[i][0], quantity_format(parsed(rows[i][0]), false).text, rows[i][1]);
}

TEST(malformed_and_negative_quantities_are_refused)
{
    static const char *const rows[] = {"",      ".",   "Gi",  "1K",    "1gi",   "1GB",
                                       "1 Gi",  "1e",  "1e+", "1e1.5", "1e3Ki", "0x10",
                                       "1.2.3", "--1", "-1",  "-1n",   "NaN"};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        amount_t amount;
        struct error error;
        expect_number(rows[i], quantity_parse(rows[i], &amount, &error), false);
        assert_contains(error.text, rows[i]);
    }
}

TEST(bytes_take_the_shortest_exact_spelling)
{
    static const char *const rows[][2] = {
        {"0", "0"},     {"17179869184", "16Gi"}, {"1.5Gi", "1536Mi"}, {"2G", "2G"},
        {"1000", "1k"}, {"1025", "1025"},        {"0.5", "500m"},     {"7Ei", "7Ei"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_text(rows[i][0], quantity_format(parsed(rows[i][0]), true).text, rows[i][1]);
    assert_string_equal(quantity_format(-parsed("2Gi"), true).text, "-2Gi");
    assert_string_equal(quantity_format(AMOUNT_LARGEST * INT32_MAX, false).text,
                        "19807040619342712359383728129");
}

TEST(amounts_are_described_for_people)
{
    static const char *const rows[][3] = {
        {"nvidia.com/gpu", "8", "8 GPUs"},
        {"amd.com/gpu", "1", "1 GPU"},
        {"gpu.intel.com/i915", "2", "2 GPUs"},
        {"gpu.intel.com/xe", "0", "0 GPUs"},
        {"cpu", "1", "1 CPU"},
        {"cpu", "250m", "0.25 CPUs"},
        {"cpu", "10001m", "10.001 CPUs"},
        {"memory", "1181116007", "1.1Gi memory"},
        {"memory", "512Mi", "512Mi memory"},
        {"memory", "100", "100 memory"},
        {"memory", "7Ei", "7Ei memory"},
        {"pods", "3", "3 pods"},
        {"vpc.amazonaws.com/efa", "32", "32 vpc.amazonaws.com/efa"},
        {"requests.cpu", "4", "4 requests.cpu"},
        {"limits.memory", "2G", "1.9Gi limits.memory"},
        {"requests.hugepages-2Mi", "1Gi", "1Gi requests.hugepages-2Mi"},
        {"requests.nvidia.com/gpu", "8", "8 requests.nvidia.com/gpu"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct text text = {0};
        resource_describe(&text, resource_named(rows[i][0]), parsed(rows[i][1]));
        expect_text(rows[i][0], text_string(&text), rows[i][2]);
        text_free(&text);
    }
}

TEST(adding_and_taking_back_returns_to_zero)
{
    struct resources pod = shorthand_resources("memory=1.1Gi cpu=1500m example.com/x=1e30");
    struct resources total = resources_copy(&pod);
    resources_round_up(&total);
    expect_resources("rounded", &total, "cpu=1500m example.com/x=" LARGEST " memory=1181116007");
    resources_free(&total);

    resources_add(&total, &pod, UINT32_MAX);
    assert_false(resources_equal(&total, &(struct resources){0}));
    assert_false(resources_equal(&(struct resources){0}, &total));
    resources_add(&total, &pod, -(int64_t)UINT32_MAX);
    assert_true(resources_equal(&total, &(struct resources){0}));
    expect_total("taken back", total, "cpu=0 example.com/x=0 memory=0");
    resources_free(&pod);
}

TEST(a_pods_totals_follow_kubernetes)
{
    static const struct {
        const char *name, *pod, *requests, *limits;
    } rows[] = {
        {"nothing", "app", "", ""},
        {"zero is kept", "app a.io/gpu=0", "a.io/gpu=0", ""},
        {"apps add up", "app cpu=1 | cpu=2; app cpu=2 memory=1Gi", "cpu=3 memory=1Gi", "cpu=2"},
        {"init containers run one at a time", "init cpu=4; init cpu=3 memory=2Gi; app memory=3Gi",
         "cpu=4 memory=3Gi", ""},
        {"a sidecar runs beside the apps", "sidecar cpu=1; app cpu=2", "cpu=3", ""},
        {"and beside later init containers", "sidecar cpu=1; init cpu=5; app cpu=2", "cpu=6", ""},
        {"but not earlier ones", "init cpu=5; sidecar cpu=1; app cpu=2", "cpu=5", ""},
        {"overhead joins only limits that are set",
         "app cpu=2 | cpu=2 memory=0; overhead cpu=250m memory=1Mi", "cpu=2250m memory=1Mi",
         "cpu=2250m memory=0"},
        {"the pod's own amounts replace its containers'",
         "pod cpu=6 | cpu=8; app cpu=1 memory=1Gi a.io/gpu=1 | cpu=1; overhead cpu=1",
         "a.io/gpu=1 cpu=7 memory=1Gi", "cpu=9"},
        {"a pod cannot ask for devices itself", "pod a.io/gpu=4; app a.io/gpu=1", "a.io/gpu=1", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pod_resources pod = shorthand_pod(rows[i].pod);
        expect_total(rows[i].name, pod_requests(&pod), rows[i].requests);
        expect_total(rows[i].name, pod_limits(&pod), rows[i].limits);
        pod_resources_free(&pod);
    }
}

TEST(defaults_are_applied_in_the_api_servers_order)
{
    static const struct {
        const char *name, *pod, *requests, *limits;
    } rows[] = {
        {"a limit beats the default request", "app | cpu=3", "cpu=3", "cpu=3"},
        {"each container is filled", "sidecar; app; app cpu=500m", "cpu=2500m", "cpu=6"},
        {"zero is not a gap", "app cpu=0", "cpu=0", "cpu=2"},
        {"devices", "app | a.io/gpu=8", "a.io/gpu=8 cpu=1", "a.io/gpu=8 cpu=2"},
        {"the pod's limit beats the default request", "pod | cpu=6; app", "cpu=6", "cpu=6"},
        {"containers' requests beat the pod's limit", "pod | cpu=6; app | cpu=3", "cpu=3", "cpu=6"},
        {"but not for huge pages", "pod | hugepages-1Gi=4Gi; app | hugepages-1Gi=1Gi",
         "cpu=1 hugepages-1Gi=4Gi", "cpu=2 hugepages-1Gi=4Gi"},
    };
    struct requests_and_limits defaults = {shorthand_resources("cpu=1"),
                                           shorthand_resources("cpu=2")};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pod_resources written = shorthand_pod(rows[i].pod);
        struct pod_resources pod = pod_resources_with_defaults(&written, &defaults, NULL);
        expect_total(rows[i].name, pod_requests(&pod), rows[i].requests);
        expect_total(rows[i].name, pod_limits(&pod), rows[i].limits);
        pod_resources_free(&pod);
        pod_resources_free(&written);
    }
    requests_and_limits_free(&defaults);
}

TEST(overhead_is_counted_once)
{
    struct resources overhead = shorthand_resources("cpu=250m");
    struct pod_resources written = shorthand_pod("app cpu=2; overhead cpu=250m");
    struct pod_resources pod =
        pod_resources_with_defaults(&written, &(struct requests_and_limits){0}, &overhead);
    expect_total("requests", pod_requests(&pod), "cpu=2250m");
    pod_resources_free(&pod);
    pod_resources_free(&written);
    resources_free(&overhead);
}

TEST(only_cpu_and_memory_lift_a_pod_above_best_effort)
{
    static const struct {
        const char *pod;
        bool best_effort;
    } rows[] = {
        {"app", true},
        {"app cpu=0 a.io/gpu=1; overhead cpu=1", true},
        {"app | memory=1", false},
        {"init cpu=1m; app", false},
        {"pod cpu=1; app", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pod_resources pod = shorthand_pod(rows[i].pod);
        expect_number(rows[i].pod, pod_is_best_effort(&pod), rows[i].best_effort);
        pod_resources_free(&pod);
    }
}

TEST(a_pod_is_charged_under_every_name_that_a_quota_knows)
{
    static const char *const rows[][2] = {
        {"app", "count/pods=1 pods=1"},
        {"app cpu=1 | cpu=2", "count/pods=1 cpu=1 limits.cpu=2 pods=1 requests.cpu=1"},
        {"app a.io/gpu=8 | a.io/gpu=8", "count/pods=1 pods=1 requests.a.io/gpu=8"},
        {"app hugepages-2Mi=4Mi | hugepages-2Mi=4Mi",
         "count/pods=1 hugepages-2Mi=4Mi pods=1 requests.hugepages-2Mi=4Mi"},
        {"app | ephemeral-storage=1Gi", "count/pods=1 limits.ephemeral-storage=1Gi pods=1"},
        {"app memory=0.5 kubernetes.io/x=1",
         "count/pods=1 memory=500m pods=1 requests.memory=500m"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pod_resources pod = shorthand_pod(rows[i][0]);
        expect_total(rows[i][0], pod_quota_cost(&pod), rows[i][1]);
        pod_resources_free(&pod);
    }
}

TEST(a_quota_on_cpu_or_memory_obliges_every_container)
{
    static const struct {
        const char *hard, *pod, *unstated;
    } rows[] = {
        {"cpu=4", "app cpu=0", NULL},
        {"requests.cpu=4", "init; app cpu=1", "requests.cpu"},
        {"limits.memory=1Gi", "app memory=1Mi", "limits.memory"},
        {"limits.memory=1Gi", "pod cpu=1; app", NULL},
        {"requests.a.io/gpu=1 ephemeral-storage=1Gi pods=1", "app", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct resource_quota quota = {.hard = shorthand_resources(rows[i].hard)};
        struct pod_resources pod = shorthand_pod(rows[i].pod);
        const struct resource *unstated = resource_quota_unstated(&quota, &pod);
        expect_text(rows[i].pod, unstated ? unstated->name : NULL, rows[i].unstated);
        pod_resources_free(&pod);
        resource_quota_free(&quota);
    }
}

TEST(scopes_pick_the_pods_that_a_quota_covers)
{
    static const struct quota_traits pods[] = {
        {.best_effort = true},
        {.priority_class = "high", .terminating = true},
        {.priority_class = "low", .cross_namespace_affinity = true},
    };
    static const struct {
        const char *name;
        enum quota_scope scope;
        enum scope_operator op;
        bool covers[COUNT_OF(pods)];
    } rows[] = {
        {"terminating", SCOPE_TERMINATING, SCOPE_EXISTS, {false, true, false}},
        {"not terminating", SCOPE_NOT_TERMINATING, SCOPE_EXISTS, {true, false, true}},
        {"best effort", SCOPE_BEST_EFFORT, SCOPE_EXISTS, {true, false, false}},
        {"not best effort", SCOPE_NOT_BEST_EFFORT, SCOPE_EXISTS, {false, true, true}},
        {"affinity", SCOPE_CROSS_NAMESPACE_AFFINITY, SCOPE_EXISTS, {false, false, true}},
        {"any class", SCOPE_PRIORITY_CLASS, SCOPE_EXISTS, {false, true, true}},
        {"no class", SCOPE_PRIORITY_CLASS, SCOPE_DOES_NOT_EXIST, {true, false, false}},
        {"class in", SCOPE_PRIORITY_CLASS, SCOPE_IN, {false, true, false}},
        {"class not in", SCOPE_PRIORITY_CLASS, SCOPE_NOT_IN, {true, false, true}},
        {"for volumes", SCOPE_NOT_FOR_PODS, SCOPE_EXISTS, {false, false, false}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct resource_quota quota = {0};
        ARRAY_PUSH(&quota.rules, {SCOPE_PRIORITY_CLASS, SCOPE_NOT_IN, {0}});
        ARRAY_PUSH(&quota.rules, {rows[i].scope, rows[i].op, {0}});
        strings_add(&quota.rules.items[1].values, "high");
        for (size_t pod = 0; pod < COUNT_OF(pods); pod++)
            expect_number(rows[i].name, resource_quota_covers(&quota, &pods[pod]),
                          rows[i].covers[pod]);
        resource_quota_free(&quota);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantities_are_exact_rounded_up_and_capped),
        cmocka_unit_test(malformed_and_negative_quantities_are_refused),
        cmocka_unit_test(bytes_take_the_shortest_exact_spelling),
        cmocka_unit_test(amounts_are_described_for_people),
        cmocka_unit_test(adding_and_taking_back_returns_to_zero),
        cmocka_unit_test(a_pods_totals_follow_kubernetes),
        cmocka_unit_test(defaults_are_applied_in_the_api_servers_order),
        cmocka_unit_test(overhead_is_counted_once),
        cmocka_unit_test(only_cpu_and_memory_lift_a_pod_above_best_effort),
        cmocka_unit_test(a_pod_is_charged_under_every_name_that_a_quota_knows),
        cmocka_unit_test(a_quota_on_cpu_or_memory_obliges_every_container),
        cmocka_unit_test(scopes_pick_the_pods_that_a_quota_covers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
