#include "kube/decode/decode.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

#define NAMED "'metadata': {'name': 'x'}"
#define ASKS(cpu) "'resources': {'requests': {'cpu': " cpu "}}"
#define WAITING(reason) "{'state': {'waiting': {'reason': '" reason "', 'message': 'why\\u001b'}}}"
#define UNSCHEDULED(reason)                                                                        \
    "'conditions': [{'type': 'PodScheduled', 'status': 'False', 'reason': '" reason                \
    "', 'message': '0/2 nodes'}]"

/* Takes the JSON. `complaint` is "" if all must be readable. */
static struct pod_info pod_from(json_t *json, const char *complaint)
{
    struct pod_info pod;
    struct error error;
    bool whole = decode_pod(json, &pod, &error);
    assert_string_equal(error.text, complaint);
    assert_int_equal(whole, !*complaint);
    json_decref(json);
    return pod;
}

TEST(a_pod_from_the_server_is_read_whole)
{
    struct pod_info pod = pod_from(
        json_literal(
            "{'metadata': {'name': 'p', 'namespace': 'team', 'uid': 'u', 'labels': {'a.b/c': 'd'},"
            "  'deletionTimestamp': '2026-01-01T00:00:00Z'},"
            " 'spec': {'nodeName': 'n1', 'priority': -5, 'priorityClassName': 'low',"
            "  'runtimeClassName': 'kata', 'overhead': {'cpu': '250m'}, 'activeDeadlineSeconds': 9,"
            "  'schedulingGates': [{'name': 'muster.dev/gang'}, {'name': 'a.io/data'}],"
            "  'initContainers': [{'restartPolicy': 'Always', " ASKS(
                "'1'") "}],"
                       "  'containers': [{" ASKS("'2'") "}]},"
                                                        " 'status': {'qosClass': 'Burstable', "
                                                        "'nominatedNodeName': 'n2'}}"),
        "");
    assert_string_equal(pod.uid, "u");
    assert_string_equal(pod.ns, "team");
    assert_string_equal(labels_get(&pod.labels, "a.b/c"), "d");
    assert_string_equal(pod.node, "n1");
    assert_string_equal(pod.nominated_node, "n2");
    assert_string_equal(pod.foreign_gate, "a.io/data");
    assert_string_equal(pod.spec->priority_class, "low");
    assert_string_equal(pod.spec->runtime_class, "kata");
    expect_number("priority", pod.spec->priority, -5);
    assert_true(pod.gated && pod.deleting && pod.spec->has_deadline);
    assert_contains(instant_format(pod.gone_by).text, "2026-01-01T00:00:00");
    expect_total("requests", pod_requests(&pod.spec->resources), "cpu=3250m");
    pod_info_free(&pod);
}

TEST(a_pod_from_a_manifest_gets_what_the_server_would_add)
{
    struct pod_info pod = pod_from(
        json_literal("{'metadata': {'generateName': 'p-'}, 'spec': {'containers': [{'resources':"
                     " {'limits': {'cpu': 0.1, 'memory': 1e9, 'a.io/gpu': 8}}}]}}"),
        "");
    assert_string_equal(pod.uid, "default/p-");
    assert_string_equal(pod.ns, "default");
    expect_total("requests", pod_requests(&pod.spec->resources), "a.io/gpu=8 cpu=100m memory=1G");
    assert_false(pod.gated || pod.deleting || pod.node || pod.foreign_gate || pod.owner);
    pod_info_free(&pod);
}

TEST(a_pods_status_gives_its_progress_and_its_trouble)
{
    static const struct {
        const char *node, *status;
        enum pod_progress progress;
        bool rejected;
        const char *trouble;
    } rows[] = {
        {"", UNSCHEDULED("Unschedulable"), POD_PENDING, true, "0/2 nodes"},
        {"", UNSCHEDULED("SchedulingGated"), POD_PENDING, false, NULL},
        {"n1", UNSCHEDULED("Unschedulable"), POD_PENDING, false, NULL},
        {"n1", "'containerStatuses': [" WAITING("ContainerCreating") "]", POD_PENDING, false, NULL},
        {"n1", "'containerStatuses': [" WAITING("PodInitializing") ", " WAITING("ErrImagePull") "]",
         POD_PENDING, false, "ErrImagePull: why?"},
        {"n1", "'initContainerStatuses': [{'state': {'running': {}}}]", POD_STARTED, false, NULL},
        {"n1", "'initContainerStatuses': [{'state': {'terminated': {}}}]", POD_STARTED, false,
         NULL},
        {"n1",
         "'containerStatuses': [{'lastState': {'terminated': {}}, 'state': {'waiting': {'reason': "
         "'CrashLoopBackOff'}}}]",
         POD_STARTED, false, "CrashLoopBackOff"},
        {"n1", "'phase': 'Running'", POD_STARTED, false, NULL},
        {"n1", "'phase': 'Succeeded'", POD_SUCCEEDED, false, NULL},
        {"n1", "'phase': 'Failed'", POD_FAILED, false, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pod_info pod = pod_from(
            json_literal("{" NAMED
                         ", 'spec': {'nodeName': '%s', 'containers': [{}]}, 'status': {%s}}",
                         rows[i].node, rows[i].status),
            "");
        expect_number(rows[i].status, pod.progress, rows[i].progress);
        expect_number(rows[i].status, pod.rejected, rows[i].rejected);
        expect_text(rows[i].status, pod.trouble, rows[i].trouble);
        pod_info_free(&pod);
    }
}

#define APP "'containers': [{'name': 'a', " ASKS("4") "}]"
#define INIT(policy)                                                                               \
    "'containers': [{}], 'initContainers': [{'name': 'a', 'restartPolicy': " policy                \
    ", " ASKS("4") "}]"
#define GRANTED(allocated, running) "'allocatedResources': {'cpu': " allocated "}, " ASKS(running)
#define STATUS_OF_A(allocated, running) "[{'name': 'a', " GRANTED(allocated, running) "}]"
#define PENDING(reason) ", 'conditions': [{'type': 'PodResizePending', 'reason': '" reason "'}]"

TEST(a_resizing_pod_holds_the_most_that_it_may_be_using)
{
    static const struct {
        const char *name, *spec, *status, *requests;
    } rows[] = {
        {"growing", APP, "'containerStatuses': " STATUS_OF_A("2", "2") PENDING("Deferred"),
         "cpu=4"},
        {"shrinking", APP, "'containerStatuses': " STATUS_OF_A("4", "6"), "cpu=6"},
        {"changed twice", APP, "'containerStatuses': " STATUS_OF_A("7", "2"), "cpu=7"},
        {"infeasible", APP, "'containerStatuses': " STATUS_OF_A("2", "1") PENDING("Infeasible"),
         "cpu=2"},
        {"infeasible before 1.33", APP,
         "'containerStatuses': " STATUS_OF_A("2", "2") ", 'resize': 'Infeasible'", "cpu=2"},
        {"nothing reported", APP, "'containerStatuses': [{'name': 'a'}]" PENDING("Infeasible"),
         "cpu=4"},
        {"another container", APP, "'containerStatuses': [{'name': 'b', " ASKS("9") "}]", "cpu=4"},
        {"sidecar", INIT("'Always'"), "'initContainerStatuses': " STATUS_OF_A("6", "6"), "cpu=6"},
        {"init container", INIT("null"), "'initContainerStatuses': " STATUS_OF_A("6", "6"),
         "cpu=4"},
        {"whole pod shrinking", "'containers': [{}], 'overhead': {'cpu': 1}, " ASKS("4"),
         GRANTED("5", "7"), "cpu=7"},
        {"whole pod infeasible", "'containers': [{}], " ASKS("4"),
         GRANTED("2", "2") PENDING("Infeasible"), "cpu=2"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pod_info pod = pod_from(
            json_literal("{" NAMED ", 'spec': {%s}, 'status': {'qosClass': 'Burstable', %s}}",
                         rows[i].spec, rows[i].status),
            "");
        expect_total(rows[i].name, pod_requests(&pod.spec->resources), rows[i].requests);
        pod_info_free(&pod);
    }
}

TEST(a_bad_field_is_named_and_the_pod_keeps_its_charge)
{
    static const char *const rows[][2] = {
        {"'initContainers': [{}, {'resources': {'limits': {'a.io/gpu': 'two'}}}]",
         "spec.initContainers[1].resources.limits.a.io/gpu: \"two\" is not a quantity; write one "
         "like 8, 500m or 16Gi"},
        {"'overhead': {'cpu': -1}", "spec.overhead.cpu: \"-1\" is negative"},
        {"'overhead': {'cpu': []}", "spec.overhead.cpu: must be a string"},
        {"'resources': 'lots'", "spec.resources: must be a map"},
        {"'affinity': {'nodeAffinity': []}", "spec.affinity.nodeAffinity: must be a map"},
        {"'nodeSelector': {'spot': true}", "spec.nodeSelector.spot: must be a string"},
        {"'tolerations': {}", "spec.tolerations: must be a list"},
        {"'tolerations': [{'operator': 'exists'}]",
         "spec.tolerations[0].operator: \"exists\" is not one of Equal, Exists"},
        {"'priority': 1.5", "spec.priority: must be a whole number"},
        {"'priority': 4294967296", "spec.priority: must be from -2147483648 to 2147483647"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pod_info pod = pod_from(
            json_literal("{" NAMED ", 'spec': {%s, 'nodeName': 'n1', " APP "}}", rows[i][0]),
            rows[i][1]);
        struct resources requests = pod_requests(&pod.spec->resources);
        assert_true(resources_get(&requests, resource_named("cpu")) == 4 * AMOUNT_UNIT);
        assert_string_equal(pod.node, "n1");
        resources_free(&requests);
        pod_info_free(&pod);
    }
}

TEST(something_that_is_no_pod_still_yields_a_usable_one)
{
    static const char *const rows[][2] = {
        {"{}", "metadata.name: is missing"},
        {"[1]", "must be a map"},
        {"{" NAMED "}", "spec.containers: must have at least one container"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pod_info pod = pod_from(json_literal("%s", rows[i][0]), rows[i][1]);
        assert_true(pod.uid && pod.ns && pod.name && pod.spec->key);
        pod_info_free(&pod);
    }
}

TEST(affinity_crosses_namespaces_only_if_a_term_names_some)
{
    static const struct {
        const char *kind, *when, *term;
        bool crosses;
    } rows[] = {
        {"podAffinity", "required", "'topologyKey': 'k', 'namespaces': []", false},
        {"podAntiAffinity", "required", "'topologyKey': 'k', 'namespaceSelector': {}", true},
        {"podAffinity", "preferred", "'podAffinityTerm': {'namespaces': ['a']}", true},
        {"podAntiAffinity", "preferred", "'podAffinityTerm': {'namespaces': ['a']}", true},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pod_info pod = pod_from(
            json_literal(
                "{" NAMED ", 'spec': {" APP
                ", 'affinity': {'%s': {'%sDuringSchedulingIgnoredDuringExecution': [{%s}]}}}}",
                rows[i].kind, rows[i].when, rows[i].term),
            "");
        expect_number(rows[i].term, pod.spec->cross_namespace_affinity, rows[i].crosses);
        pod_info_free(&pod);
    }
}

TEST(a_node_that_cannot_be_read_offers_no_room)
{
    static const char *const rows[][3] = {
        {"{}", "", "cpu=8 pods=110"},
        {"{'taints': [{'key': 'a'}]}", "spec.taints[0]: has no effect", ""},
        {"{'unschedulable': 'yes'}", "spec.unschedulable: must be true or false", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *json = json_literal(
            "{" NAMED ", 'spec': %s, 'status': {'allocatable': {'pods': '110', 'cpu': '8'}}}",
            rows[i][0]);
        struct node_info node;
        struct error error;
        expect_number(rows[i][0], decode_node(json, &node, &error), !*rows[i][1]);
        expect_text(rows[i][0], error.text, rows[i][1]);
        expect_resources(rows[i][0], &node.allocatable, rows[i][2]);
        node_info_free(&node);
        json_decref(json);
    }
}

TEST(a_quota_is_the_stricter_of_what_is_wanted_and_what_is_enforced)
{
    json_t *json = json_literal(
        "{'metadata': {'name': 'q', 'namespace': 'team'},"
        " 'spec': {'hard': {'cpu': 8, 'pods': 2, 'memory': '1Gi'},"
        "  'scopes': ['NotTerminating', 'VolumeAttributesClass'], 'scopeSelector': "
        "{'matchExpressions':"
        "   [{'scopeName': 'PriorityClass', 'operator': 'NotIn', 'values': ['low']}]}},"
        " 'status': {'hard': {'cpu': 4, 'pods': 9, 'limits.cpu': 6}, 'used': {'cpu': '1500m'}}}");
    struct resource_quota quota;
    struct error error;
    assert_true(decode_resource_quota(json, &quota, &error));
    assert_string_equal(quota.ns, "team");
    expect_resources("hard", &quota.hard, "cpu=4 limits.cpu=6 memory=1Gi pods=2");
    expect_resources("used", &quota.used, "cpu=1500m");
    require(quota.rules.count == 3);
    assert_int_equal(quota.rules.items[0].scope, SCOPE_NOT_TERMINATING);
    assert_int_equal(quota.rules.items[1].scope, SCOPE_NOT_FOR_PODS);
    assert_int_equal(quota.rules.items[2].scope, SCOPE_PRIORITY_CLASS);
    assert_int_equal(quota.rules.items[2].op, SCOPE_NOT_IN);
    assert_true(strings_contain(&quota.rules.items[2].values, "low"));
    resource_quota_free(&quota);
    json_decref(json);
}

TEST(a_limit_ranges_gaps_are_filled_from_its_bounds)
{
    json_t *json = json_literal(
        "{" NAMED ", 'spec': {'limits': [{'type': 'Pod', 'max': {'a': 99}}, {'type': 'Container',"
        " 'defaultRequest': {'a': 2}, 'default': {'a': 3, 'b': 3}, 'max': {'a': 4, 'b': 4, 'c': 4},"
        " 'min': {'a': 1, 'b': 1, 'c': 1, 'd': 1}}]}}");
    struct limit_range range;
    struct error error;
    assert_true(decode_limit_range(json, &range, &error));
    expect_resources("requests", &range.defaults.requests, "a=2 b=3 c=4 d=1");
    expect_resources("limits", &range.defaults.limits, "a=3 b=3 c=4");
    limit_range_free(&range);
    json_decref(json);
}

TEST(a_priority_class_has_a_value_and_may_be_the_default)
{
    json_t *json = json_literal("{" NAMED ", 'value': -10, 'globalDefault': true}");
    struct priority_class priority;
    struct error error;
    assert_true(decode_priority_class(json, &priority, &error));
    expect_number("value", priority.value, -10);
    assert_true(priority.is_default);
    priority_class_free(&priority);
    json_decref(json);
}

TEST(a_runtime_class_adds_overhead_and_constraints)
{
    json_t *json =
        json_literal("{" NAMED ", 'overhead': {'podFixed': {'cpu': '250m'}}, 'scheduling':"
                     " {'nodeSelector': {'vm': 'yes'}, 'tolerations': [{'key': 'vm'}]}}");
    struct runtime_class runtime;
    struct error error;
    assert_true(decode_runtime_class(json, &runtime, &error));
    expect_resources("overhead", &runtime.overhead, "cpu=250m");
    assert_string_equal(labels_get(&runtime.node_selector, "vm"), "yes");
    assert_true(
        tolerations_allow(&runtime.tolerations, &(struct taint){"vm", "", TAINT_NO_EXECUTE}));
    runtime_class_free(&runtime);
    json_decref(json);
}

TEST(a_bad_maintenance_window_is_reported_and_costs_the_node_no_room)
{
    static const struct {
        const char *window;
        instant_t start, end;
    } rows[] = {
        {"1970-01-02T09:00:00Z/4h", DAY + 9 * HOUR, DAY + 13 * HOUR},
        {"1970-01-02T09:00:00+01:00/90m", DAY + 8 * HOUR, DAY + 570 * MINUTE},
        {"1970-01-02T09:00:00Z", 0, 0},
        {"1970-01-02T09:00:00Z/0s", 0, 0},
        {"tomorrow/4h", 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *json = json_literal("{'metadata': {'name': 'x', 'annotations': "
                                    "{'muster.dev/maintenance': '%s'}},"
                                    " 'status': {'allocatable': {'cpu': 8}}}",
                                    rows[i].window);
        struct node_info node;
        struct error error;
        expect_number(rows[i].window, decode_node(json, &node, &error), rows[i].start != 0);
        expect_number(rows[i].window, node.maintenance_start, rows[i].start);
        expect_number(rows[i].window, node.maintenance_end, rows[i].end);
        expect_resources(rows[i].window, &node.allocatable, "cpu=8");
        node_info_free(&node);
        json_decref(json);
    }
}

static struct pod_info daemon_pod(const char *node, bool is_bound)
{
    return pod_from(
        json_literal("{'metadata': {'name': 'p', 'ownerReferences': [{'apiVersion': 'apps/v1', "
                     "'kind': 'DaemonSet', 'name': 'agent', 'controller': true}]}, 'spec': {" APP
                     ", 'nodeName': '%s', 'affinity': {'nodeAffinity': {"
                     "'requiredDuringSchedulingIgnoredDuringExecution': {'nodeSelectorTerms': "
                     "[{'matchFields': [{'key': 'metadata.name', 'operator': 'In', "
                     "'values': ['%s']}]}]}}}}}",
                     is_bound ? node : "", node),
        "");
}

TEST(the_pods_of_a_daemon_set_are_alike_once_they_are_bound)
{
    for (int is_bound = 0; is_bound <= 1; is_bound++) {
        struct pod_info one = daemon_pod("n1", is_bound);
        struct pod_info other = daemon_pod("n2", is_bound);
        assert_string_equal(one.spec->daemon_set, "agent");
        assert_int_equal(text_equal(one.spec->key, other.spec->key), is_bound);
        pod_info_free(&one);
        pod_info_free(&other);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pod_from_the_server_is_read_whole),
        cmocka_unit_test(a_pod_from_a_manifest_gets_what_the_server_would_add),
        cmocka_unit_test(a_pods_status_gives_its_progress_and_its_trouble),
        cmocka_unit_test(a_resizing_pod_holds_the_most_that_it_may_be_using),
        cmocka_unit_test(a_bad_field_is_named_and_the_pod_keeps_its_charge),
        cmocka_unit_test(something_that_is_no_pod_still_yields_a_usable_one),
        cmocka_unit_test(the_pods_of_a_daemon_set_are_alike_once_they_are_bound),
        cmocka_unit_test(affinity_crosses_namespaces_only_if_a_term_names_some),
        cmocka_unit_test(a_node_that_cannot_be_read_offers_no_room),
        cmocka_unit_test(a_quota_is_the_stricter_of_what_is_wanted_and_what_is_enforced),
        cmocka_unit_test(a_limit_ranges_gaps_are_filled_from_its_bounds),
        cmocka_unit_test(a_priority_class_has_a_value_and_may_be_the_default),
        cmocka_unit_test(a_runtime_class_adds_overhead_and_constraints),
        cmocka_unit_test(a_bad_maintenance_window_is_reported_and_costs_the_node_no_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
