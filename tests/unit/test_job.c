#include "kube/decode/decode.h"
#include "kube/kinds/job.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

#define TEMPLATE "'template': {'spec': {'containers': [{}]}}"
#define INDEXED "'completionMode': 'Indexed', 'parallelism': 10, 'completions': 10,"
#define CONDITION(type, status) "'conditions': [{'type': '" type "', 'status': '" status "'}]"
#define DELETING "'deletionTimestamp': '2026-01-01T00:00:00Z',"

/* `metadata` and `spec` end with a comma unless they are empty. */
static struct workload job_with(const char *metadata, const char *spec, const char *status)
{
    json_t *json = json_literal("{'metadata': {%s 'name': 'train'}, 'spec': {%s " TEMPLATE
                                "}, 'status': {%s}}",
                                metadata, spec, status);
    struct workload job = workload_decode(&job_kind, json);
    json_decref(json);
    require(job.roles.count == 1);
    return job;
}

TEST(a_jobs_width_follows_what_is_left_to_do)
{
    static const struct {
        const char *name, *spec, *status;
        uint32_t members;
    } rows[] = {
        {"no defaults", "", "", 1},
        {"completions alone", "'completions': 5,", "'succeeded': 4", 1},
        {"no parallelism", "'parallelism': 0,", "", 0},
        {"work queue", "'parallelism': 4,", "'failed': 2", 4},
        {"drained work queue", "'parallelism': 4,", "'succeeded': 1", 0},
        {"wider than the work", "'parallelism': 10, 'completions': 3,", "", 3},
        {"successes not yet counted", "'parallelism': 4, 'completions': 6,",
         "'succeeded': 2, 'uncountedTerminatedPods': {'succeeded': ['a'], 'failed': ['b', 'c']}",
         3},
        {"indexes", INDEXED,
         "'completedIndexes': '0,2-4', 'succeeded': 4, 'uncountedTerminatedPods': {'succeeded': "
         "['a']}",
         6},
        {"indexes that failed for good", INDEXED,
         "'completedIndexes': '0-6', 'failedIndexes': '7,9'", 1},
        {"indexes beyond a shrunken Job", INDEXED, "'completedIndexes': '8-11,15'", 8},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct workload job = job_with("", rows[i].spec, rows[i].status);
        const struct role_info *role = job.roles.items;
        expect_text(rows[i].name, job.problem, NULL);
        expect_number(rows[i].name, role_members(role, role->succeeded), rows[i].members);
        workload_free(&job);
    }
}

TEST(a_jobs_outcome_is_known_as_soon_as_it_is_certain)
{
    static const struct {
        const char *metadata, *status;
        enum outcome outcome;
    } rows[] = {
        {"", CONDITION("Suspended", "True"), OUTCOME_NONE},
        {"", CONDITION("Complete", "False"), OUTCOME_NONE},
        {"", CONDITION("Complete", "True"), OUTCOME_SUCCEEDED},
        {"", CONDITION("SuccessCriteriaMet", "True"), OUTCOME_SUCCEEDED},
        {"", CONDITION("Failed", "True"), OUTCOME_FAILED},
        {"", CONDITION("FailureTarget", "True"), OUTCOME_FAILED},
        {DELETING, "", OUTCOME_DELETED},
        {DELETING, CONDITION("Complete", "True"), OUTCOME_SUCCEEDED},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct workload job = job_with(rows[i].metadata, "", rows[i].status);
        expect_number(rows[i].status, job.outcome, rows[i].outcome);
        workload_free(&job);
    }
}

TEST(stamps_and_options_are_read)
{
    struct workload job = job_with(
        "'uid': 'u', 'namespace': 'team', 'resourceVersion': '12', 'generation': 3,"
        "'creationTimestamp': '1970-01-01T00:00:01Z', 'annotations': {"
        "'muster.dev/submitted': '1970-01-01T00:00:01.000002Z', 'muster.dev/submitter': 'dev',"
        "'muster.dev/admitted': '1970-01-01T00:00:03Z', 'muster.dev/state': 'Running',"
        "'muster.dev/hold': 'true'},",
        "'suspend': true,", "");
    assert_null(job.problem);
    assert_string_equal(job.uid, "u");
    assert_string_equal(job.kind, "Job");
    assert_string_equal(job.version, "12");
    assert_string_equal(job.submitter, "dev");
    assert_int_equal(job.generation, 3);
    assert_int_equal(job.submitted, SECOND + 2);
    assert_int_equal(job.admitted, 3 * SECOND);
    assert_int_equal(job.stamped_state, GANG_RUNNING);
    assert_true(job.suspended && job.options.hold);
    workload_free(&job);
}

TEST(without_a_readable_stamp_a_job_arrived_when_it_was_created)
{
    struct workload job = job_with("'creationTimestamp': '1970-01-01T00:00:01Z', 'annotations': {"
                                   "'muster.dev/submitted': 'soon', 'muster.dev/state': 'Odd'},",
                                   "", "");
    assert_int_equal(job.submitted, SECOND);
    assert_int_equal(job.stamped_state, GANG_WAITING);
    workload_free(&job);
}

TEST(only_the_pods_own_deadline_makes_it_terminating)
{
    static const char *const specs[] = {
        "'activeDeadlineSeconds': 60, " TEMPLATE,
        "'template': {'spec': {'activeDeadlineSeconds': 60, 'containers': [{}]}}",
    };
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        json_t *json = json_literal("{'metadata': {'name': 'a'}, 'spec': {%s}}", specs[i]);
        struct workload job = workload_decode(&job_kind, json);
        expect_number(specs[i], job.roles.items[0].spec->has_deadline, i == 1);
        workload_free(&job);
        json_decref(json);
    }
}

TEST(what_cannot_be_read_becomes_the_jobs_problem)
{
    static const char *const rows[][2] = {
        {"'spec': {'parallelism': -1}", "spec.parallelism: must be from 0 to 2147483647"},
        {"'spec': {'completions': '4'}", "spec.completions: must be a whole number"},
        {"'spec': {'completionMode': 'indexed'}", "spec.completionMode: \"indexed\" is not one of"},
        {"'spec': {" INDEXED TEMPLATE "}, 'status': {'failedIndexes': '0-9,0-9'}",
         "status.failedIndexes: must be a rising list"},
        {"'spec': {" INDEXED TEMPLATE "}, 'status': {'completedIndexes': '1-99999999999999999999'}",
         "status.completedIndexes: "},
        {"'spec': {" INDEXED TEMPLATE "}, 'status': {'completedIndexes': '1,x'}",
         "status.completedIndexes: "},
        {"'spec': {}", "spec.template.spec.containers: must have at least one container"},
        {"'spec': {'template': {'spec': {'containers': [{'resources': {'limits': {'cpu': "
         "'$N'}}}]}}}",
         "spec.template.spec.containers[0].resources.limits.cpu: \"$N\""},
        {"'apiVersion': 'batch.example.com/v1'", "apiVersion: must be batch/v1 for a Job"},
        {"'metadata': {'name': 'a', 'annotations': {'muster.dev/hold': 'maybe'}}",
         "muster.dev/hold"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *json = json_literal("{'metadata': {'name': 'a'}, %s}", rows[i][0]);
        struct workload job = workload_decode(&job_kind, json);
        assert_contains(job.problem, rows[i][1]);
        assert_non_null(job.roles.items[0].spec->key);
        workload_free(&job);
        json_decref(json);
    }
}

TEST(a_job_is_queued_once_it_has_the_stamp_or_the_gate)
{
    static const struct {
        const char *annotation, *gate;
        bool queued;
    } rows[] = {
        {"muster.dev/queued", "a.io/data", false},
        {"muster.dev/submitted", "a.io/data", true},
        {"note", "muster.dev/gang", true},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *json =
            json_literal("{'metadata': {'annotations': {'%s': 'true'}}, 'spec': {'template':"
                         " {'spec': {'schedulingGates': [{'name': '%s'}]}}}}",
                         rows[i].annotation, rows[i].gate);
        expect_number(rows[i].annotation, workload_is_queued(&job_kind, json), rows[i].queued);
        json_decref(json);
    }
}

TEST(a_pod_belongs_to_the_job_that_controls_it)
{
    static const struct {
        const char *reference, *index, *owner;
        int32_t rank;
    } rows[] = {
        {"'apiVersion': 'batch/v1', 'kind': 'Job', 'controller': true", "'12'", "u", 12},
        {"'apiVersion': 'batch/v1', 'kind': 'Job', 'controller': true", "null", "u", -1},
        {"'apiVersion': 'batch/v1', 'kind': 'Job', 'controller': true", "'4294967297'", "u", -1},
        {"'apiVersion': 'batch/v1', 'kind': 'Job'", "'1'", NULL, -1},
        {"'apiVersion': 'batch.example.com/v1', 'kind': 'Job', 'controller': true", "'1'", NULL,
         -1},
        {"'apiVersion': 'batch/v1', 'kind': 'CronJob', 'controller': true", "'1'", NULL, -1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *json = json_literal(
            "{'metadata': {'name': 'p', 'ownerReferences': [{'uid': 'other'}, {'uid': 'u', %s}],"
            " 'annotations': {'batch.kubernetes.io/job-completion-index': %s}},"
            " 'spec': {'containers': [{}]}}",
            rows[i].reference, rows[i].index);
        struct pod_info pod;
        struct error error;
        assert_true(decode_pod(json, &pod, &error));
        expect_text(rows[i].reference, pod.owner, rows[i].owner);
        expect_number(rows[i].index, pod.rank, rows[i].rank);
        pod_info_free(&pod);
        json_decref(json);
    }
}

TEST(names_in_a_path_are_escaped)
{
    static const char *const rows[][3] = {
        {NULL, NULL, "/apis/batch/v1/jobs"},
        {"team", NULL, "/apis/batch/v1/namespaces/team/jobs"},
        {"a/b", "c?d", "/apis/batch/v1/namespaces/a%2Fb/jobs/c%3Fd"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *path = workload_kind_path(workload_kind_find("Job", NULL), rows[i][0], rows[i][1]);
        assert_string_equal(path, rows[i][2]);
        free(path);
    }
    assert_null(workload_kind_find("Service", NULL));
}

TEST(the_deadline_stands_in_for_a_missing_run_time)
{
    static const struct {
        const char *metadata, *spec;
        duration_t runtime;
    } rows[] = {
        {"", "", 0},
        {"", "'activeDeadlineSeconds': 90,", 90 * SECOND},
        {"'annotations': {'muster.dev/runtime': '1m'},", "'activeDeadlineSeconds': 90,", MINUTE},
        {"", "'activeDeadlineSeconds': 9223372036854775807,", 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct workload job = job_with(rows[i].metadata, rows[i].spec, "");
        expect_text(rows[i].spec, job.problem, NULL);
        expect_number(rows[i].spec, job.options.runtime, rows[i].runtime);
        workload_free(&job);
    }
}

#define RULES(list) "'podFailurePolicy': {'rules': [" list "]},"
#define ON_EVICTION(action, more)                                                                  \
    "{'action': '" action "', 'onPodConditions': [{'type': 'DisruptionTarget'" more "}]}"

TEST(a_job_sheds_members_only_if_its_first_rule_ignores_evictions)
{
    static const struct {
        const char *spec;
        bool sheds;
    } rows[] = {
        {"", false},
        {RULES(ON_EVICTION("Ignore", "")), true},
        {RULES(ON_EVICTION("Ignore", ", 'status': 'True'")), true},
        {RULES(ON_EVICTION("Ignore", ", 'status': 'False'")), false},
        {RULES(ON_EVICTION("Count", "") "," ON_EVICTION("Ignore", "")), false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct workload job = job_with("", rows[i].spec, "");
        expect_number(rows[i].spec, job.sheds_members, rows[i].sheds);
        workload_free(&job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jobs_width_follows_what_is_left_to_do),
        cmocka_unit_test(a_jobs_outcome_is_known_as_soon_as_it_is_certain),
        cmocka_unit_test(stamps_and_options_are_read),
        cmocka_unit_test(without_a_readable_stamp_a_job_arrived_when_it_was_created),
        cmocka_unit_test(only_the_pods_own_deadline_makes_it_terminating),
        cmocka_unit_test(what_cannot_be_read_becomes_the_jobs_problem),
        cmocka_unit_test(a_job_is_queued_once_it_has_the_stamp_or_the_gate),
        cmocka_unit_test(a_pod_belongs_to_the_job_that_controls_it),
        cmocka_unit_test(names_in_a_path_are_escaped),
        cmocka_unit_test(the_deadline_stands_in_for_a_missing_run_time),
        cmocka_unit_test(a_job_sheds_members_only_if_its_first_rule_ignores_evictions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
