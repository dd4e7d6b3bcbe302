/*
 * What Muster relies on Kubernetes to do. No musterd runs here: if one of these fails on a new
 * release, the platform has changed under the design.
 */
#include "tests/cluster/cluster.h"

#define GATED "{schedulingGates: [{name: example.com/gate}]}"
#define GPU_QUOTA(count) "{hard: {requests.nvidia.com/gpu: " #count "}}"

static void nominate(const char *pod, const char *node)
{
    patch_status("Pod", pod, formatted("{status: {nominatedNodeName: %s}}", node));
}

static void ungate(const char *pod)
{
    patch_object("Pod", pod, "{spec: {schedulingGates: null}}");
}

static void set_suspend(const char *job, bool suspend)
{
    patch_object("Job", job, formatted("{spec: {suspend: %s}}", suspend ? "true" : "false"));
}

static const char *wait_for_node(const char *pod)
{
    wait_for_pods(pod, PODS_BOUND, 1);
    return node_of(pod);
}

/* Returns once the scheduler knows of the node, since it has used it. */
static void make_known_node(const char *node, int gpus_taken)
{
    make_node(node, .gpus = 8);
    const char *pod = formatted("on-%s", node);
    make_pod(pod, .gpus = gpus_taken,
             .pod_spec = formatted("{nodeSelector: {kubernetes.io/hostname: %s}}", node));
    wait_for_node(pod);
}

/* One node, all of which a gated pod named "member" is nominated to. */
static void hold_the_only_node(const char *priority_class)
{
    make_known_node("only", 0);
    make_pod("member", .gpus = 8, .priority_class = priority_class, .pod_spec = GATED);
    nominate("member", "only");
}

static bool gpus_charged(const char *count)
{
    const json_t *used = field(get_object("ResourceQuota", "gpus"), "status.used");
    return text_equal(json_string_value(json_object_get(used, "requests." GPU)), count);
}

static const char *refusal_of(enum kube_verb verb, struct target target, json_t *body)
{
    struct error error;
    if (session_write(testbed_client(test_bed(), ADMIN), verb, target, body, &error))
        fail_now("the write was accepted");
    return formatted("%s", error.text);
}

/* ---- Nominated nodes ---- */

TEST(the_scheduler_tries_the_nominated_node_first)
{
    make_known_node("idle", 0);
    make_known_node("busy", 0);
    make_pod("load", .cpu = "60", .pod_spec = "{nodeName: busy}");
    make_pod("member", .gpus = 1, .cpu = "1", .pod_spec = GATED);
    nominate("member", "busy");
    ungate("member");
    assert_string_equal(wait_for_node("member"), "busy");

    make_pod("unguided", .gpus = 1, .cpu = "1");
    assert_string_equal(wait_for_node("unguided"), "idle");
}

TEST(a_pod_nominated_to_a_full_node_binds_elsewhere)
{
    make_known_node("full", 8);
    make_known_node("free", 0);
    make_pod("member", .gpus = 8, .pod_spec = GATED);
    nominate("member", "full");
    ungate("member");
    assert_string_equal(wait_for_node("member"), "free");
}

TEST(a_nomination_is_erased_when_nothing_fits)
{
    make_known_node("full", 8);
    make_pod("member", .gpus = 8, .pod_spec = GATED);
    nominate("member", "full");
    ungate("member");
    wait_for_pods("member", PODS_UNSCHEDULABLE, 1);
    wait_for_pods("member", PODS_NOMINATED, 0);
}

TEST(a_gated_nomination_holds_room_against_equal_and_lower_priority)
{
    make_priority_class("normal", 100);
    hold_the_only_node("normal");
    make_pod("equal", .gpus = 1, .priority_class = "normal");
    make_pod("lower", .gpus = 1);
    wait_for_pods("equal", PODS_UNSCHEDULABLE, 1);
    wait_for_pods("lower", PODS_UNSCHEDULABLE, 1);
    ungate("member");
    assert_string_equal(wait_for_node("member"), "only");
}

TEST(a_nomination_holds_nothing_against_higher_priority)
{
    make_priority_class("high", 1000);
    hold_the_only_node(NULL);
    make_pod("rival", .gpus = 8, .priority_class = "high");
    assert_string_equal(wait_for_node("rival"), "only");
}

TEST(a_scheduler_restart_drops_the_hold_and_an_update_restores_it)
{
    hold_the_only_node(NULL);
    restart_component(SCHEDULER);
    make_pod("first-rival", .gpus = 1);
    wait_for_node("first-rival");

    patch_object("Pod", "member", "{metadata: {annotations: {touched: 'yes'}}}");
    make_pod("second-rival", .gpus = 1);
    wait_for_pods("second-rival", PODS_UNSCHEDULABLE, 1);
}

TEST(a_hand_off_takes_two_writes)
{
    make_pod("member", .pod_spec = GATED, .overlay = "{status: {nominatedNodeName: early}}");
    assert_int_equal(count_pods("member", PODS_NOMINATED), 0);
    patch_status("Pod", "member",
                 "{spec: {schedulingGates: null}, status: {nominatedNodeName: a}}");
    assert_int_equal(count_pods("member", PODS_NOMINATED), 1);
    assert_int_equal(count_pods("member", PODS_GATED), 1);
}

TEST(the_ungating_patch_can_pin_a_pod)
{
    make_known_node("full", 8);
    make_known_node("free", 0);
    make_pod("member", .gpus = 8, .pod_spec = GATED);
    patch_object("Pod", "member",
                 "{spec: {schedulingGates: null, affinity: {nodeAffinity: {"
                 "requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{"
                 "matchFields: [{key: metadata.name, operator: In, values: [full]}]}]}}}}}");
    wait_for_pods("member", PODS_UNSCHEDULABLE, 1);
    finish_pods("on-full", 0);
    assert_string_equal(wait_for_node("member"), "full");
}

TEST(a_pending_pod_takes_freed_room_from_a_gated_pod_without_a_nomination)
{
    make_known_node("only", 8);
    make_pod("member", .gpus = 8, .pod_spec = GATED);
    make_pod("pending", .gpus = 8);
    wait_for_pods("pending", PODS_UNSCHEDULABLE, 1);
    finish_pods("on-only", 0);
    assert_string_equal(wait_for_node("pending"), "only");
}

TEST(a_gate_cannot_be_put_back_or_go_with_a_node_name)
{
    make_pod("member", .gpus = 1);
    struct target member = TARGET("Pod", .ns = test_namespace(), .name = "member");
    assert_contains(refusal_of(KUBE_MERGE_PATCH, member, manifest_parse("{spec: " GATED "}")),
                    "only deletion is allowed");

    struct work_plan placed = {.name = "placed",
                               .ns = test_namespace(),
                               .pod_spec = GATED,
                               .overlay = "{spec: {nodeName: a}}"};
    assert_contains(refusal_of(KUBE_CREATE, TARGET("Pod", .ns = placed.ns), manifest_pod(&placed)),
                    "spec.nodeName");
}

/* ---- Jobs ---- */

TEST(a_suspended_job_has_no_pods_and_its_deadline_does_not_run)
{
    make_job("train", .overlay = "{spec: {suspend: true, activeDeadlineSeconds: 1}}");
    WAIT_UNTIL(job_has_condition("train", "Suspended"));
    STAYS_FOR(3 * SECOND, !job_has_condition("train", "Failed"));
    assert_int_equal(pod_history("train").count, 0);
}

TEST(one_patch_can_resume_a_job_and_gate_its_pods)
{
    make_job("train", .members = 3, .overlay = "{spec: {suspend: true}}");
    patch_object("Job", "train", "{spec: {suspend: false, template: {spec: " GATED "}}}");
    wait_for_pods("train", PODS_GATED, 3);
}

TEST(suspending_a_job_counts_no_failures)
{
    make_node("only", .gpus = 8);
    make_job("train", .members = 2, .gpus = 4);
    wait_for_pods("train", PODS_RUNNING, 2);
    set_suspend("train", true);
    wait_for_pods("train", PODS_ALL, 0);
    set_suspend("train", false);
    wait_for_pods("train", PODS_RUNNING, 2);
    assert_int_equal(field_integer(get_object("Job", "train"), "status.failed", 0), 0);
    finish_pods("train", 0);
    WAIT_UNTIL(job_has_condition("train", "Complete"));
}

TEST(deleting_one_gated_pod_fails_a_job_that_allows_no_retries)
{
    make_job("train", .members = 2, .pod_spec = GATED);
    wait_for_pods("train", PODS_GATED, 2);
    delete_object("Pod", pod_name(json_array_get(pods_of("train"), 0)));
    WAIT_UNTIL(job_has_condition("train", "Failed"));
}

TEST(the_template_is_frozen_after_a_first_start)
{
    make_job("train", .gpus = 1);
    WAIT_UNTIL(field(get_object("Job", "train"), "status.startTime"));
    set_suspend("train", true);
    WAIT_UNTIL(job_has_condition("train", "Suspended"));
    struct target job = TARGET("Job", .ns = test_namespace(), .name = "train");
    json_t *gate = manifest_parse("{spec: {template: {spec: " GATED "}}}");
    assert_contains(refusal_of(KUBE_MERGE_PATCH, job, gate), "spec.template");
}

TEST(a_template_lacks_the_defaults_that_its_pods_get)
{
    apply_yaml("{apiVersion: v1, kind: LimitRange, metadata: {name: defaults},"
               " spec: {limits: [{type: Container, defaultRequest: {cpu: 250m}}]}}");
    make_job("train", .gpus = 2);
    wait_for_pods("train", PODS_ALL, 1);

    const json_t *template = field(get_object("Job", "train"), "spec.template.spec.containers");
    assert_null(field(json_array_get(template, 0), "resources.requests"));
    const json_t *real = field(json_array_get(pods_of("train"), 0), "spec.containers");
    assert_true(json_equal(field(json_array_get(real, 0), "resources.requests"),
                           keep_json(json_pack("{ss ss}", "cpu", "250m", GPU, "2"))));
}

TEST(the_annotations_of_a_job_do_not_reach_its_pods)
{
    make_job("train", .annotations = "{of-job: a}",
             .overlay = "{spec: {template: {metadata: {annotations: {of-template: b}}}}}");
    wait_for_pods("train", PODS_ALL, 1);
    const json_t *pod = json_array_get(pods_of("train"), 0);
    assert_null(object_annotation(pod, "of-job"));
    assert_non_null(object_annotation(pod, "of-template"));
}

/* ---- ResourceQuota ---- */

TEST(gated_pods_are_charged_so_a_gang_over_quota_is_created_in_part)
{
    make_quota("gpus", GPU_QUOTA(2));
    make_job("train", .members = 3, .gpus = 1, .pod_spec = GATED);
    WAIT_UNTIL(strstr(events_of("train", "FailedCreate"), "exceeded quota"));
    wait_for_pods("train", PODS_GATED, 2);
    assert_true(gpus_charged("2"));
}

TEST(a_terminating_pod_is_charged_until_it_is_gone)
{
    make_node("only", .gpus = 8);
    make_quota("gpus", GPU_QUOTA(8));
    make_pod("slow", .gpus = 8, .stop_after = "never");
    wait_for_pods("slow", PODS_RUNNING, 1);
    delete_object("Pod", "slow");
    STAYS(gpus_charged("8"));
    patch_object("Pod", "slow", "{metadata: {annotations: {" KUBELET_STOP_AFTER ": 0s}}}");
    wait_for_pods("slow", PODS_ALL, 0);
    WAIT_UNTIL(gpus_charged("0"));
}

TEST(a_pod_that_has_succeeded_is_not_charged)
{
    make_node("only", .gpus = 8);
    make_quota("gpus", GPU_QUOTA(8));
    make_pod("short", .gpus = 8);
    wait_for_pods("short", PODS_RUNNING, 1);
    assert_true(gpus_charged("8"));
    finish_pods("short", 0);
    WAIT_UNTIL(gpus_charged("0"));
    assert_int_equal(count_pods("short", PODS_SUCCEEDED), 1);
}

/* ---- Tenants ---- */

TEST(a_tenant_can_resize_a_job_but_cannot_nominate)
{
    make_job_as(ALICE, "train", .members = 2, .pod_spec = GATED);
    wait_for_pods("train", PODS_GATED, 2);
    const char *pod = name_part(pod_name(json_array_get(pods_of("train"), 0)));
    struct tool_run nomination = kubectl(ALICE, "patch", "pod", pod, "--subresource=status", "-p",
                                         "{\"status\": {\"nominatedNodeName\": \"a\"}}");
    assert_contains(nomination.err, "cannot patch resource \"pods/status\"");
    output_of(kubectl(ALICE, "patch", "job", "train", "-p", "{\"spec\": {\"parallelism\": 1}}"));
    wait_for_pods("train", PODS_LIVE, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scheduler_tries_the_nominated_node_first),
        cmocka_unit_test(a_pod_nominated_to_a_full_node_binds_elsewhere),
        cmocka_unit_test(a_nomination_is_erased_when_nothing_fits),
        cmocka_unit_test(a_gated_nomination_holds_room_against_equal_and_lower_priority),
        cmocka_unit_test(a_nomination_holds_nothing_against_higher_priority),
        cmocka_unit_test(a_scheduler_restart_drops_the_hold_and_an_update_restores_it),
        cmocka_unit_test(a_hand_off_takes_two_writes),
        cmocka_unit_test(the_ungating_patch_can_pin_a_pod),
        cmocka_unit_test(a_pending_pod_takes_freed_room_from_a_gated_pod_without_a_nomination),
        cmocka_unit_test(a_gate_cannot_be_put_back_or_go_with_a_node_name),
        cmocka_unit_test(a_suspended_job_has_no_pods_and_its_deadline_does_not_run),
        cmocka_unit_test(one_patch_can_resume_a_job_and_gate_its_pods),
        cmocka_unit_test(suspending_a_job_counts_no_failures),
        cmocka_unit_test(deleting_one_gated_pod_fails_a_job_that_allows_no_retries),
        cmocka_unit_test(the_template_is_frozen_after_a_first_start),
        cmocka_unit_test(a_template_lacks_the_defaults_that_its_pods_get),
        cmocka_unit_test(the_annotations_of_a_job_do_not_reach_its_pods),
        cmocka_unit_test(gated_pods_are_charged_so_a_gang_over_quota_is_created_in_part),
        cmocka_unit_test(a_terminating_pod_is_charged_until_it_is_gone),
        cmocka_unit_test(a_pod_that_has_succeeded_is_not_charged),
        cmocka_unit_test(a_tenant_can_resize_a_job_but_cannot_nominate),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.without_muster = true});
}
