/* What a real API server makes of each of the engine's writes. */
#include "kube/writes.h"

#include "kube/decode/decode.h"
#include "kube/decode/pod_spec.h"
#include "tests/cluster/cluster.h"

#define GATES "schedulingGates: [{name: " MUSTER_GATE "}]"

struct answer {
    bool came;
    enum write_result result;
    const char *message;
};

static void on_done(const struct write *write, enum write_result result, const char *message,
                    void *context)
{
    (void)write;
    struct answer *answer = context;
    *answer = (struct answer){true, result, message ? formatted("%s", message) : NULL};
}

/* Addresses the write to the object as it was when it was read. */
static struct answer write_to(const json_t *object, struct write write)
{
    write.uid = xstrdup(field_text(object, "metadata.uid"));
    write.ns = xstrdup(test_namespace());
    write.name = xstrdup(field_text(object, "metadata.name"));
    write.version = xstrdup(field_text(object, "metadata.resourceVersion"));
    write.workload_kind = "Job";
    write.node = xstrdup(write.node);
    struct answer answer = {0};
    write_send(testbed_client(test_bed(), ADMIN), &write, on_done, &answer);
    WAIT_UNTIL(answer.came);
    return answer;
}

/* Once the Job controller has finished writing to it. */
static json_t *make_suspended_job(const char *name)
{
    make_job(name, .overlay = "{spec: {suspend: true}}");
    WAIT_UNTIL(job_has_condition(name, "Suspended"));
    return get_object("Job", name);
}

TEST(a_workload_is_written_only_at_the_version_that_was_seen)
{
    const json_t *seen = make_suspended_job("train");
    const struct write resume = {WRITE_RESUME, .admitted = DAY, .state = GANG_STARTING};
    const struct write suspend = {WRITE_SUSPEND, .state = GANG_WAITING};
    assert_int_equal(write_to(seen, resume).result, WRITE_DONE);
    assert_int_equal(write_to(seen, suspend).result, WRITE_OUTDATED);
    assert_false(job_is_suspended("train"));
    assert_string_equal(object_annotation(get_object("Job", "train"), STAMP_STATE), "Starting");
    WAIT_UNTIL(write_to(get_object("Job", "train"), suspend).result == WRITE_DONE);
    assert_true(job_is_suspended("train"));
    assert_null(object_annotation(get_object("Job", "train"), STAMP_STATE));
    assert_null(object_annotation(get_object("Job", "train"), STAMP_ADMITTED));
}

TEST(a_pod_is_nominated_and_loses_our_gate_alone)
{
    make_pod("member", .pod_spec = "{schedulingGates: [{name: " MUSTER_GATE "}, {name: a.io/b}]}");
    const json_t *pod = get_object("Pod", "member");
    assert_int_equal(write_to(pod, (struct write){WRITE_NOMINATE, .node = "n"}).result, WRITE_DONE);
    assert_true(field_is(get_object("Pod", "member"), "status.nominatedNodeName", "n"));
    for (int repeat = 0; repeat < 2; repeat++)
        assert_int_equal(write_to(pod, (struct write){.kind = WRITE_UNGATE}).result, WRITE_DONE);
    assert_int_equal(write_to(pod, (struct write){.kind = WRITE_NOMINATE}).result, WRITE_DONE);
    pod = get_object("Pod", "member");
    assert_false(spec_has_our_gate(field(pod, "spec")));
    assert_string_equal(spec_foreign_gate(field(pod, "spec")), "a.io/b");
    assert_null(field(pod, "status.nominatedNodeName"));
}

TEST(a_new_pod_of_the_same_name_is_left_alone)
{
    make_pod("member", .pod_spec = "{" GATES "}");
    const json_t *old = get_object("Pod", "member");
    delete_object("Pod", "member");
    WAIT_UNTIL(!get_object("Pod", "member"));
    make_pod("member", .pod_spec = "{" GATES "}");
    assert_int_equal(write_to(old, (struct write){WRITE_NOMINATE, .node = "n"}).result,
                     WRITE_OUTDATED);
    assert_int_equal(write_to(old, (struct write){.kind = WRITE_UNGATE}).result, WRITE_OUTDATED);
    assert_int_equal(count_pods("member", PODS_GATED), 1);
    assert_int_equal(count_pods("member", PODS_NOMINATED), 0);
}

static void pin(const char *name, const char *node)
{
    const json_t *pod = get_object("Pod", name);
    struct pod_info info;
    MUST(decode_pod(pod, &info, &error));
    struct write write = {WRITE_UNGATE, .node = keep_text(xstrdup(node)),
                          .spec = pod_spec_retain(info.spec)};
    pod_info_free(&info);
    struct answer answer = write_to(pod, write);
    if (answer.result != WRITE_DONE)
        fail_now("%s", answer.message);
}

TEST(a_pinned_pod_lands_on_its_node_whatever_affinity_it_had)
{
    make_nodes(4, "node", .labels = "{rack: b}");
    make_pod("free", .pod_spec = "{" GATES "}");
    make_pod("choosy", .pod_spec =
                           "{" GATES ", affinity: {nodeAffinity: {"
                           "requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["
                           "{matchExpressions: [{key: rack, operator: In, values: [c, b, c]}, "
                           "{key: old, operator: DoesNotExist}]}, {}, {matchFields: ["
                           "{key: metadata.name, operator: NotIn, values: [node-0]}]}]}}}}");
    pin("free", "node-2");
    pin("choosy", "node-2");
    WAIT_UNTIL(node_of("free") && node_of("choosy"));
    assert_string_equal(node_of("free"), "node-2");
    assert_string_equal(node_of("choosy"), "node-2");
}

TEST(an_inquiry_tells_why_pods_were_not_created)
{
    const struct write inquiry = {.kind = WRITE_INQUIRE};
    const json_t *idle = make_suspended_job("idle");
    make_job("train", .priority_class = "missing");
    WAIT_UNTIL(*events_of("train", "FailedCreate"));
    assert_contains(write_to(get_object("Job", "train"), inquiry).message, "no PriorityClass");
    struct answer answer = write_to(idle, inquiry);
    assert_int_equal(answer.result, WRITE_DONE);
    assert_null(answer.message);
}

TEST(kubectl_describe_shows_a_notice)
{
    char *uid = keep_text(xstrdup(field_text(make_suspended_job("train"), "metadata.uid")));
    char *ns = keep_text(xstrdup(test_namespace()));
    const struct notice notice = {.kind = NOTICE_ADMITTED,
                                  .uid = uid,
                                  .ns = ns,
                                  .name = "train",
                                  .workload_kind = "Job",
                                  .api_version = "batch/v1",
                                  .message = "booked on 2 nodes"};
    notice_post(testbed_client(test_bed(), ADMIN), &notice, clock_now());
    WAIT_UNTIL(*events_of("train", "Admitted"));
    assert_contains(output_of(kubectl(ALICE, "describe", "job", "train")), "booked on 2 nodes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_workload_is_written_only_at_the_version_that_was_seen),
        cmocka_unit_test(a_pod_is_nominated_and_loses_our_gate_alone),
        cmocka_unit_test(a_new_pod_of_the_same_name_is_left_alone),
        cmocka_unit_test(a_pinned_pod_lands_on_its_node_whatever_affinity_it_had),
        cmocka_unit_test(an_inquiry_tells_why_pods_were_not_created),
        cmocka_unit_test(kubectl_describe_shows_a_notice),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.without_muster = true});
}
