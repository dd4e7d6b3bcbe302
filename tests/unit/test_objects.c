/* The objects are written as JSON, which is shorter than building them by hand. */
#include "kube/decode/decode.h"
#include "kube/decode/pod_spec.h"
#include "queue/objects/workload.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

#define TERMS(terms)                                                                               \
    ("'affinity': {'nodeAffinity': {'requiredDuringSchedulingIgnoredDuringExecution': "            \
     "{'nodeSelectorTerms': [" terms "]}}}")
#define RULE(key, op, values) "{'key': '" key "', 'operator': '" op "', 'values': [" values "]}"
#define LABELS(rules) "{'matchExpressions': [" rules "]}"
#define FIELDS(rules) "{'matchFields': [" rules "]}"

/* `fields` may replace the one container that it has otherwise. */
static struct pod_spec *spec_with(const char *fields)
{
    json_t *json = json_literal("{'containers': [{}], %s}", fields);
    struct error error;
    struct cursor root = cursor_root(json, &error);
    struct pod_spec *spec = decode_template_spec(&root);
    assert_string_equal(error.text, "");
    json_decref(json);
    return spec;
}

TEST(labels_stay_sorted_and_a_key_has_one_value)
{
    struct labels labels = {0};
    assert_null(labels_get(&labels, "a"));
    labels_set(&labels, "b", "a");
    labels_set(&labels, "c", "");
    labels_set(&labels, "ab", "old");
    struct labels before = labels_copy(&labels);
    assert_true(labels_equal(&before, &labels));
    labels_set(&labels, "ab", "new");
    assert_false(labels_equal(&before, &labels));

    struct text listed = {0};
    for (struct label label = {0}; labels_next(&labels, &label);)
        text_printf(&listed, "%s=%s;", label.key, label.value);
    assert_string_equal(text_string(&listed), "ab=new;b=a;c=;");
    assert_string_equal(labels_get(&labels, "c"), "");
    assert_null(labels_get(&labels, "a"));
    text_free(&listed);
    labels_free(&before);
    labels_free(&labels);
}

static const struct {
    const char *fields;
    bool matches;
} affinity_rows[] = {
    {"'affinity': {}", true},
    {TERMS("{}"), false},
    {TERMS("{}, " LABELS(RULE("zone", "Exists", ""))), true},
    {TERMS(LABELS(RULE("zone", "In", "'b', 'a'"))), true},
    {TERMS(LABELS(RULE("rack", "In", "''"))), false},
    {TERMS(LABELS(RULE("zone", "NotIn", "'a'"))), false},
    {TERMS(LABELS(RULE("rack", "NotIn", "'a'"))), true},
    {TERMS(LABELS(RULE("rack", "DoesNotExist", ""))), true},
    {TERMS(LABELS(RULE("zone", "Exists", "") "," RULE("rack", "Exists", ""))), false},
    {TERMS(LABELS(RULE("gpus", "Gt", "'-1'"))), true},
    {TERMS(LABELS(RULE("gpus", "Gt", "'8'"))), false},
    {TERMS(LABELS(RULE("gpus", "Lt", "'10'"))), true},
    {TERMS(LABELS(RULE("gpus", "Lt", "'8'"))), false},
    {TERMS(LABELS(RULE("gpus", "Lt", "'9.5'"))), false},
    {TERMS(LABELS(RULE("gpus", "Lt", "'99999999999999999999'"))), false},
    {TERMS(LABELS(RULE("gpus", "Lt", ""))), false},
    {TERMS(LABELS(RULE("zone", "Lt", "'1'"))), false},
    {TERMS(LABELS(RULE("rack", "Lt", "'1'"))), false},
    {TERMS(FIELDS(RULE("metadata.name", "In", "'n1'"))), true},
    {TERMS(FIELDS(RULE("metadata.name", "NotIn", "'n1'"))), false},
    {TERMS(FIELDS(RULE("zone", "In", "'n1'"))), false},
};

TEST(node_affinity_matches_as_in_the_scheduler)
{
    struct node_info node = {.name = xstrdup("n1")};
    labels_set(&node.labels, "zone", "a");
    labels_set(&node.labels, "gpus", "8");
    for (size_t i = 0; i < COUNT_OF(affinity_rows); i++) {
        struct pod_spec *spec = spec_with(affinity_rows[i].fields);
        expect_number(affinity_rows[i].fields, node_terms_match(&spec->required_nodes, &node),
                      affinity_rows[i].matches);
        pod_spec_release(spec);
    }
    node_info_free(&node);
}

TEST(tolerations_match_as_in_the_scheduler)
{
    static const struct {
        const char *fields;
        bool allows;
    } rows[] = {
        {"'tolerations': []", false},
        {"'tolerations': [{'operator': 'Exists'}]", true},
        {"'tolerations': [{'key': 'gpu', 'operator': 'Exists', 'effect': 'NoSchedule'}]", true},
        {"'tolerations': [{'key': 'gpu', 'operator': 'Exists', 'effect': 'NoExecute'}]", false},
        {"'tolerations': [{'key': 'tpu', 'operator': 'Exists'}]", false},
        {"'tolerations': [{'key': 'gpu'}]", false},
        {"'tolerations': [{'key': 'gpu', 'operator': 'Equal', 'value': 'no'}]", false},
        {"'tolerations': [{'key': 'tpu'}, {'key': 'gpu', 'value': 'yes'}]", true},
    };
    const struct taint hard = {"gpu", "yes", TAINT_NO_SCHEDULE};
    const struct taint soft = {"gpu", "yes", TAINT_PREFER_NO_SCHEDULE};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pod_spec *spec = spec_with(rows[i].fields);
        struct tolerations copy = {0};
        tolerations_append(&copy, &spec->tolerations);
        pod_spec_release(spec);
        expect_number(rows[i].fields, tolerations_allow(&copy, &hard), rows[i].allows);
        assert_true(tolerations_allow(&copy, &soft));
        tolerations_free(&copy);
    }
}

static const char *const distinct_specs[] = {
    "'containers': [{}]",
    "'containers': [{}, {}]",
    "'initContainers': [{}]",
    "'initContainers': [{'restartPolicy': 'Always'}]",
    "'containers': [{'resources': {'requests': {'cpu': 0}}}]",
    "'containers': [{'resources': {'requests': {'cpu': 1}}}]",
    "'containers': [{'resources': {'requests': {'cpu': '18446744073709552616m'}}}]",
    "'containers': [{'resources': {'limits': {'cpu': 1}}}]",
    "'resources': {'requests': {'cpu': 1}}",
    "'resources': {'limits': {'cpu': 1}}",
    "'overhead': {'cpu': 1}",
    "'nodeSelector': {'a': 'bc'}",
    "'nodeSelector': {'ab': 'c'}",
    "'nodeSelector': {'a': 'b', 'c': 'd'}",
    "'nodeSelector': {'a': 'b1,c1,d'}",
    "'tolerations': [{'key': 'a'}]",
    "'tolerations': [{'key': 'a', 'value': '~'}]",
    "'tolerations': [{'key': 'a', 'operator': 'Exists'}]",
    "'tolerations': [{'key': 'a', 'effect': 'NoExecute'}]",
    TERMS("{}"),
    TERMS("{}, {}"),
    TERMS(LABELS(RULE("a", "In", "'b'"))),
    TERMS(LABELS(RULE("a", "In", "'b', ''"))),
    TERMS(LABELS(RULE("a", "NotIn", "'b'"))),
    TERMS(FIELDS(RULE("a", "In", "'b'"))),
    "'priorityClassName': 'a'",
    "'runtimeClassName': 'a'",
    "'activeDeadlineSeconds': 5",
    "'schedulerName': 'a'",
    "'resourceClaims': [{'name': 'a', 'resourceClaimName': 'b'}]",
    "'resourceClaims': [{'name': 'a', 'resourceClaimTemplateName': 'b'}]",
    "'volumes': [{'persistentVolumeClaim': {'claimName': 'a'}}]",
    "'volumes': [{'ephemeral': {'volumeClaimTemplate': {}}}]",
    "'volumes': [{'iscsi': {}}]",
    ("'affinity': {'podAffinity': {'requiredDuringSchedulingIgnoredDuringExecution': "
     "[{'topologyKey': 'k', 'namespaces': ['a']}]}}"),
};

TEST(specs_that_differ_have_different_keys)
{
    struct strings keys = {0};
    for (size_t i = 0; i < COUNT_OF(distinct_specs); i++) {
        struct pod_spec *spec = spec_with(distinct_specs[i]);
        expect_number(distinct_specs[i], strings_contain(&keys, spec->key), false);
        strings_add(&keys, spec->key);
        pod_spec_release(spec);
    }
    strings_free(&keys);
}

TEST(spelling_and_order_do_not_change_a_key)
{
    struct pod_spec *one = spec_with("'overhead': {'cpu': 0.5, 'memory': '1Ki'},"
                                     "'nodeSelector': {'a': '1', 'b': '2'}");
    struct pod_spec *other = spec_with("'overhead': {'memory': 1024, 'cpu': '500m'},"
                                       "'nodeSelector': {'b': '2', 'a': '1'}, 'hostname': 'x'");
    assert_string_equal(one->key, other->key);
    pod_spec_release(one);
    pod_spec_release(other);
}

TEST(a_role_narrows_as_completions_run_out)
{
    static const struct {
        const char *name;
        struct role_info role;
        uint32_t succeeded, members;
    } rows[] = {
        {"first wave", {.width = 2, .counts_down = true, .completions = 6}, 0, 2},
        {"tail", {.width = 2, .counts_down = true, .completions = 6}, 5, 1},
        {"wider than the work", {.width = 10, .counts_down = true, .completions = 3}, 0, 3},
        {"more done than asked", {.width = 2, .counts_down = true, .completions = 3}, 4, 0},
        {"no width", {.width = 0, .counts_down = true, .completions = 3}, 0, 0},
        {"work queue", {.width = 4}, 0, 4},
        {"drained work queue", {.width = 4}, 1, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_number(rows[i].name, role_members(&rows[i].role, rows[i].succeeded),
                      rows[i].members);
}

TEST(only_a_suspension_after_admission_is_the_users)
{
    assert_false(workload_is_suspended_by_user(&(struct workload){.suspended = true}));
    assert_false(workload_is_suspended_by_user(&(struct workload){.admitted = 1}));
    assert_true(
        workload_is_suspended_by_user(&(struct workload){.suspended = true, .admitted = 1}));
    assert_true(workload_is_suspended_by_user(
        &(struct workload){.suspended = true, .stamped_state = GANG_HELD}));
}

TEST(likeness_sees_what_is_asked_for_and_not_who_asks)
{
    struct role_info roles[] = {
        {.spec = spec_with("'overhead': {'cpu': 1}"), .width = 2},
        {.spec = spec_with("'overhead': {'cpu': 2}"), .width = 2},
        {.spec = spec_with("'overhead': {'cpu': 1}"), .width = 3},
        {.spec = spec_with("'overhead': {'cpu': 1}"),
         .width = 9,
         .counts_down = true,
         .completions = 2},
    };
    const struct workload distinct[] = {
        {.roles = {&roles[0], 1, 1}},
        {.roles = {&roles[1], 1, 1}},
        {.roles = {&roles[2], 1, 1}},
        {.roles = {&roles[0], 2, 2}},
        {.roles = {&roles[0], 1, 1}, .problem = "x"},
        {.roles = {&roles[0], 1, 1}, .options.priority_class = "x"},
        {.roles = {&roles[0], 1, 1}, .options.start_timeout = 1},
        {.roles = {&roles[0], 1, 1}, .options.hold = true},
        {.roles = {&roles[0], 1, 1}, .suspended = true, .admitted = 1},
    };
    for (size_t i = 0; i < COUNT_OF(distinct); i++) {
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(workload_likeness(&distinct[i]), workload_likeness(&distinct[j]));
    }
    labels_set(&roles[3].labels, "job-name", "other");
    const struct workload twin = {.roles = {&roles[3], 1, 1}, .name = "other", .submitted = 5};
    assert_int_equal(workload_likeness(&twin), workload_likeness(&distinct[0]));
    labels_free(&roles[3].labels);
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        pod_spec_release(roles[i].spec);
}

TEST(ranks_are_totally_ordered)
{
    static const struct rank line[] = {
        {INT32_MAX, 9, "z", "z"}, {0, 1, "z", "z"}, {0, 2, "a", "z"},
        {0, 2, "b", "a"},         {0, 2, "b", "b"}, {0, INT64_MAX, "a", "a"},
        {INT32_MIN, 0, "a", "a"},
    };
    for (size_t i = 0; i < COUNT_OF(line); i++) {
        for (size_t j = 0; j < COUNT_OF(line); j++) {
            assert_int_equal(rank_compare(&line[i], &line[j]) < 0, i < j);
            assert_int_equal(rank_compare(&line[i], &line[j]) > 0, i > j);
        }
    }
}

static struct node_info node_with(const char *fields)
{
    json_t *json = json_literal("{'metadata': {'name': 'n1'}, %s}", fields);
    struct node_info node;
    struct error error;
    assert_true(decode_node(json, &node, &error));
    json_decref(json);
    return node;
}

TEST(every_change_to_a_node_counts_but_a_heartbeat)
{
    static const char *const versions[][2] = {
        {"'spec': {}", "'status': {'conditions': [{'type': 'Ready', 'status': 'True'}]}"},
        {"'status': {'conditions': [{'type': 'Ready', 'status': 'False', 'lastHeartbeatTime': "
         "'1'}]}",
         "'status': {'conditions': [{'type': 'Ready', 'status': 'Unknown', 'lastHeartbeatTime': "
         "'2'}]}"},
        {"'status': {'capacity': {'cpu': 1}}",
         "'status': {'capacity': {'cpu': 2}, 'allocatable': {'cpu': 1}}"},
        {"'spec': {'unschedulable': true}", "'spec': {'unschedulable': true, 'taints': null}"},
        {"'spec': {'taints': [{'key': 'a', 'effect': 'NoExecute'}]}",
         "'spec': {'taints': [{'key': 'a', 'value': '', 'effect': 'NoExecute', 'timeAdded': "
         "'1'}]}"},
        {"'spec': {'taints': [{'key': 'a', 'value': 'b', 'effect': 'NoExecute'}]}",
         "'spec': {'taints': [{'effect': 'NoExecute', 'value': 'b', 'key': 'a'}]}"},
        {"'metadata': {'name': 'n1', 'labels': {'a': ''}}",
         "'metadata': {'name': 'n1', 'labels': {'a': null}}"},
    };
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        for (size_t j = 0; j < COUNT_OF(versions); j++) {
            struct node_info one = node_with(versions[i][0]);
            struct node_info other = node_with(versions[j][1]);
            expect_number(versions[i][0], node_info_equal(&one, &other), i == j);
            node_info_free(&one);
            node_info_free(&other);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_stay_sorted_and_a_key_has_one_value),
        cmocka_unit_test(node_affinity_matches_as_in_the_scheduler),
        cmocka_unit_test(tolerations_match_as_in_the_scheduler),
        cmocka_unit_test(specs_that_differ_have_different_keys),
        cmocka_unit_test(spelling_and_order_do_not_change_a_key),
        cmocka_unit_test(a_role_narrows_as_completions_run_out),
        cmocka_unit_test(only_a_suspension_after_admission_is_the_users),
        cmocka_unit_test(likeness_sees_what_is_asked_for_and_not_who_asks),
        cmocka_unit_test(ranks_are_totally_ordered),
        cmocka_unit_test(every_change_to_a_node_counts_but_a_heartbeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
