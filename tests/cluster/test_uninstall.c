/* It has a test bed of its own, since it leaves no webhook behind. */
#include "tests/cluster/gangs.h"

static void apply_example(const char *name)
{
    output_of(kubectl(ADMIN, "apply", "-f", keep_text(xasprintf("examples/kinds/%s.yaml", name))));
}

static void fill_the_queue(void)
{
    make_node("small", .gpus = 1);
    make_job("preempted", .gpus = 1);
    expect_single_start("preempted", 1);
    make_priority_class("high", 100);
    make_job("running", .gpus = 1, .priority_class = "high", .overlay = "{spec: {completions: 2}}");
    expect_single_start("running", 1);
    make_job("waiting", .members = 2, .gpus = 1);
    make_job("held", .annotations = "{muster.dev/hold: 'true'}");
    make_job("suspended");
    expect_single_start("suspended", 1);
    patch_object("Job", "suspended", "{spec: {suspend: true}}");
    make_pod("bare", .gpus = 1, .annotations = "{muster.dev/queued: 'true'}");
    apply_example("jobset");
    apply_example("pytorchjob");
    WAIT_UNTIL(text_equal(status_text("preempted", "state"), "Waiting"));
    WAIT_UNTIL(text_equal(status_text("suspended", "state"), "Held"));
}

static size_t count_pods_with(const char *key, bool gated)
{
    size_t count = 0;
    size_t index;
    json_t *pod;
    json_t *pods = list_objects("Pod");
    json_array_foreach (pods, index, pod)
        count += (!key || object_label(pod, key)) &&
                 (field(pod, "spec.schedulingGates") != NULL) == gated;
    return count;
}

static const char *line_for(const char *name, const char *done)
{
    return keep_text(xasprintf("%s in %s %s", name, test_namespace(), done));
}

TEST(all_that_waits_is_released_before_the_webhook_goes)
{
    fill_the_queue();
    assert_contains(muster(ALICE, "uninstall").err, "mutatingwebhookconfigurations");

    const char *rehearsal = output_of(muster(ADMIN, "uninstall", "--dry-run"));
    assert_contains(rehearsal, line_for("job/waiting", "would be released"));
    assert_contains(rehearsal, line_for("job/preempted", "would be released"));
    assert_true(job_is_suspended("waiting"));
    assert_non_null(get_object("MutatingWebhookConfiguration", "muster"));

    const char *said = output_of(muster(ADMIN, "uninstall"));
    assert_contains(said, "1 running workload will still create");
    assert_contains(said, "--backup");
    assert_contains(strstr(said, line_for("job/waiting", "released")),
                    "mutatingwebhookconfiguration");
    assert_null(get_object("MutatingWebhookConfiguration", "muster"));
    WAIT_UNTIL(count_pods("waiting", PODS_UNSCHEDULABLE) == 2 &&
               count_pods("preempted", PODS_UNSCHEDULABLE) == 1 &&
               count_pods("held", PODS_RUNNING) == 1);
    WAIT_UNTIL(count_pods_with("jobset.sigs.k8s.io/jobset-name", false) &&
               count_pods_with("training.kubeflow.org/job-name", false));
    assert_int_equal(count_pods_with(NULL, true), 0);
    assert_true(job_is_suspended("suspended"));

    make_job("afterwards");
    WAIT_UNTIL(count_pods("afterwards", PODS_RUNNING) == 1);

    stop_muster();
    finish_pods("running", 0);
    WAIT_UNTIL(count_pods("running", PODS_GATED) == 1);
    assert_contains(output_of(muster(ADMIN, "uninstall")), "pod/running-1");
    assert_int_equal(count_pods_with(NULL, true), 0);
    output_of(kubectl(ADMIN, "apply", "-k", "deploy"));
}

TEST(nothing_changes_while_a_kind_may_be_missed)
{
    make_job("held", .annotations = "{muster.dev/hold: 'true'}");
    output_of(kubectl(ADMIN, "-n", MUSTER_NAMESPACE, "create", "configmap", "muster-kinds",
                      "--from-literal=kinds.yaml=[{kind: Widget}]"));
    struct tool_run run = muster(ADMIN, "uninstall");
    output_of(kubectl(ADMIN, "-n", MUSTER_NAMESPACE, "delete", "configmap", "muster-kinds"));
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "muster-kinds");
    assert_true(job_is_suspended("held"));
    assert_non_null(get_object("MutatingWebhookConfiguration", "muster"));
}

/* The TrainJob's refusal is worded as Trainer's webhook words it. */
static void freeze_templates(void)
{
    apply_yaml(
        "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy,\n"
        " metadata: {name: frozen}, spec: {matchConstraints: {resourceRules: [\n"
        "  {operations: [UPDATE], apiGroups: ['*'], apiVersions: ['*'],\n"
        "   resources: [jobs, trainjobs]}]},\n"
        " validations: [\n"
        "  {expression: 'object.spec.?runtimePatches == oldObject.spec.?runtimePatches',\n"
        "   message: RuntimePatches can only be modified when the TrainJob is suspended,\n"
        "   reason: Forbidden},\n"
        "  {expression: \"object.metadata.name != 'stuck' || object.spec == oldObject.spec\",\n"
        "   message: field is immutable}]}}");
    apply_yaml("{apiVersion: admissionregistration.k8s.io/v1,\n"
               " kind: ValidatingAdmissionPolicyBinding, metadata: {name: frozen},\n"
               " spec: {policyName: frozen, validationActions: [Deny]}}");
    WAIT_UNTIL(strstr(muster(ADMIN, "uninstall", "--dry-run").out,
                      line_for("trainjob/finetune", "unchanged")));
}

static void expect_failure_over(const char *name)
{
    struct tool_run run = muster(ADMIN, "uninstall");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, name);
    assert_non_null(get_object("MutatingWebhookConfiguration", "muster"));
}

TEST(only_what_runs_may_keep_a_frozen_template)
{
    make_node("node", .gpus = 4);
    apply_example("trainjob");
    wait_for_pods("finetune", PODS_RUNNING, 2);
    make_job("stuck", .annotations = "{muster.dev/hold: 'true'}");
    freeze_templates();
    expect_failure_over("job/stuck");
    delete_object("Job", "stuck");

    obstruct_muster(OBSTACLE_REFUSAL, "jobs", "finetune");
    expect_failure_over("job/finetune");
    remove_obstacle(OBSTACLE_REFUSAL);
    WAIT_UNTIL(muster(ADMIN, "uninstall", "--dry-run").status == 0);
}

TEST(work_is_released_past_guards_that_have_outlived_the_webhook)
{
    make_job("held", .annotations = "{muster.dev/hold: 'true'}");
    output_of(kubectl(ADMIN, "delete", "mutatingwebhookconfiguration", "muster"));
    const char *resume = "{\"spec\": {\"suspend\": false}}";
    WAIT_UNTIL(strstr(kubectl(ADMIN, "patch", "job/held", "--dry-run=server", "-p", resume).err,
                      "ValidatingAdmissionPolicy"));
    assert_contains(output_of(muster(ADMIN, "uninstall")), "validatingadmissionpolicybinding/");
    assert_false(job_is_suspended("held"));
    output_of(kubectl(ADMIN, "apply", "-k", "deploy"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_changes_while_a_kind_may_be_missed),
        cmocka_unit_test(only_what_runs_may_keep_a_frozen_template),
        cmocka_unit_test(all_that_waits_is_released_before_the_webhook_goes),
        cmocka_unit_test(work_is_released_past_guards_that_have_outlived_the_webhook),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.with_operators = true});
}
