/* Named checks, from the QueueConfig and a Job's annotations to the engine's verdict. */
#include "kube/annotations.h"
#include "kube/json.h"
#include "tests/unit/opinion_scene.h"
#include "tests/unit/yaml_literal.h"

#define ANNOTATED(annotations) "{metadata: {annotations: {" annotations "}}}"
#define ASKS(names) ANNOTATED("muster.dev/checks: '" names "'")
#define ANSWER(name, answer) ANNOTATED("checks.muster.dev/" name ": '" answer "'")
#define STARTING "Starting/CreatingPods"

static void define_checks(const char *checks)
{
    stage_put("QueueConfig", json_pack("{s{ss} s{so}}", "metadata", "name", "default", "spec",
                                       "checks", yaml_literal(checks)));
}

static void open_with(const char *checks)
{
    stage_open(NULL);
    stage_node("a", 8);
    stage_node("b", 8);
    define_checks(checks);
}

TEST(a_vetoed_gang_blocks_nobody_and_keeps_its_place)
{
    open_with("[{name: data}, {name: licence}]");
    stage_job("first", 2, ASKS("data, licence"));
    stage_job("second", 2, NULL);
    stage_job("third", 2, NULL);
    expect_standing("first", "Held/Check", "waits for check data; waits for check licence");
    expect_standing("second", STARTING, NULL);

    stage_job("first", 2, ANSWER("data", "Ready"));
    stage_job("first", 2, ANSWER("licence", "Pending: 0 of 4 seats are free"));
    expect_standing("first", "Held/Check", "waits for check licence: 0 of 4 seats are free");
    stage_job("first", 2, ANSWER("licence", "Ready: seat 3"));
    stage_delete_job("second");
    expect_standing("first", STARTING, NULL);
    expect_standing("third", "Waiting/Nodes", NULL);

    stage_job("first", 2, ANSWER("licence", "Rejected"));
    expect_standing("first", STARTING, NULL);
}

TEST(each_answer_has_its_standing_before_and_after_the_time_out)
{
    static const struct {
        const char *fallback, *answer, *before, *after, *message;
    } rows[] = {
        {"Hold", NULL, "Held/Check", "Held/CheckFailed", "check data was not ready within 10m"},
        {"Hold", ANSWER("data", "Pending: 3%"), "Held/Check", "Held/CheckFailed", "10m: 3%"},
        {"Proceed", NULL, "Held/Check", STARTING, NULL},
        {"Proceed", ANSWER("data", "Pending"), "Held/Check", STARTING, NULL},
        {"Proceed", ANSWER("data", "Rejected: no such set"), "Held/CheckFailed", "Held/CheckFailed",
         "check data rejected it: no such set"},
        {"Proceed", ANSWER("data", "Readyish"), "Held/CheckFailed", "Held/CheckFailed",
         "neither Ready, Pending nor Rejected: Readyish"},
        {"Hold", ANSWER("other", "Ready"), "Held/Check", "Held/CheckFailed", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *checks = xasprintf("[{name: data, timeout: 10m, onTimeout: %s}]", rows[i].fallback);
        open_with(checks);
        stage_job("job", 1, ASKS("data"));
        stage_job("job", 1, rows[i].answer);
        stage.now += 10 * MINUTE - SECOND;
        expect_standing("job", rows[i].before, NULL);
        stage.now += SECOND;
        expect_standing("job", rows[i].after, rows[i].message);
        stage_job("job", 1, ANSWER("data", "Ready"));
        expect_standing("job", STARTING, NULL);
        free(checks);
        stage_close(NULL);
    }
}

TEST(a_check_applies_unasked_where_all_that_it_lists_matches)
{
    static const char *const rows[][2] = {
        {"[{name: c}]", STARTING},
        {"[{name: c, namespaces: [team]}]", "Held/Check"},
        {"[{name: c, namespaces: ['*']}]", "Held/Check"},
        {"[{name: c, namespaces: [other]}]", STARTING},
        {"[{name: c, resources: [a.io/b, nvidia.com/gpu]}]", "Held/Check"},
        {"[{name: c, resources: [a.io/b]}]", STARTING},
        {"[{name: c, namespaces: [team], resources: [nvidia.com/gpu]}]", "Held/Check"},
        {"[{name: c, namespaces: [other], resources: [nvidia.com/gpu]}]", STARTING},
        {"[{name: c, namespaces: [team], resources: [a.io/b]}]", STARTING},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        open_with(rows[i][0]);
        stage_job("job", 1, NULL);
        expect_standing("job", rows[i][1], NULL);
        stage_close(NULL);
    }
}

TEST(a_check_by_device_class_applies_to_a_claim_that_pods_name)
{
    open_with("[{name: c, resources: [gpu.d.deviceclass.resource.k8s.io/devices]}]");
    stage_put("ResourceClaim",
              yaml_literal("{metadata: {name: shared, namespace: team}, spec: {devices:"
                           " {requests: [{name: r, exactly: {deviceClassName: gpu.d}}]}}}"));
    stage_job(
        "job", 1,
        "{spec: {template: {spec: {resourceClaims: [{name: c, resourceClaimName: shared}]}}}}");
    expect_standing("job", "Held/Check", "waits for check c");
}

TEST(a_check_that_is_unknown_or_unreadable_holds_until_it_is_put_right)
{
    static const char *const rows[][2] = {
        {"[]", "the QueueConfig has no check data"},
        {"[{name: Data}]", "spec.checks[0]: needs a name"},
        {"[{name: data}, {name: data}]", "\"data\" is there twice"},
        {"[{name: data, timeout: soon}]", "spec.checks[0].timeout: must be a duration"},
        {"[{name: data, onTimeout: Admit}]", "spec.checks[0].onTimeout"},
        {"{name: data}", "spec.checks: must be a list"},
    };
    open_with("[]");
    stage_job("job", 1, ASKS("data"));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        define_checks(rows[i][0]);
        expect_standing("job", "Held/CheckFailed", rows[i][1]);
    }
    define_checks("[{name: data}]");
    expect_standing("job", "Held/Check", NULL);
}

TEST(in_a_joined_gang_the_worst_answer_of_any_member_counts)
{
    static const char member[] =
        "{metadata: {annotations: {muster.dev/gang: g, muster.dev/gang-size: '2', muster.dev/id: "
        "%s}}, spec: {template: {metadata: {annotations: {muster.dev/member-of: 'gang:g', "
        "muster.dev/role: %s}}}}}";
    static const char *const names[] = {"x", "w"};
    open_with("[{name: data}]");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *overlay = xasprintf(member, names[i], names[i]);
        stage_job(names[i], 1, overlay);
        free(overlay);
    }
    stage_job("w", 1, ASKS("data"));
    expect_standing("g", "Held/Check", NULL);
    stage_job("x", 1, ANSWER("data", "Pending: mine"));
    stage_job("w", 1, ANSWER("data", "Ready"));
    expect_standing("g", "Held/Check", "mine");
    stage_job("x", 1, ANSWER("data", "Ready"));
    expect_standing("g", STARTING, NULL);
}

TEST(an_answer_on_a_job_without_the_stamp_is_not_believed)
{
    open_with("[{name: data, namespaces: [team], timeout: 999d}]");
    stage_job("job", 1, ANSWER("data", "Ready"));
    json_t *job = json_object_get(stage.jobs, "job");
    field_set(job, "metadata.creationTimestamp", json_string(instant_format(stage.now).text));
    object_annotate(job, STAMP_SUBMITTED, NULL);
    stage_job("job", 1, NULL);
    expect_standing("job", "Held/Check", NULL);
}

TEST(a_bad_list_of_names_is_refused)
{
    static const char *const rows[] = {"", "a,,b", "Data", "a b", "-a", "a/b"};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct error error;
        assert_false(annotation_check("muster.dev/checks", rows[i], &error));
        assert_contains(error.text, "names of checks");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_vetoed_gang_blocks_nobody_and_keeps_its_place),
        STAGE_TEST(each_answer_has_its_standing_before_and_after_the_time_out),
        STAGE_TEST(a_check_applies_unasked_where_all_that_it_lists_matches),
        STAGE_TEST(a_check_by_device_class_applies_to_a_claim_that_pods_name),
        STAGE_TEST(a_check_that_is_unknown_or_unreadable_holds_until_it_is_put_right),
        STAGE_TEST(in_a_joined_gang_the_worst_answer_of_any_member_counts),
        STAGE_TEST(an_answer_on_a_job_without_the_stamp_is_not_believed),
        STAGE_TEST(a_bad_list_of_names_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
